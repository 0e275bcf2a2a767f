import { type Call, chainFrom, type Code, stringOf, stringsIn, valueOf } from '../code.js'
import { commandIn, dashed, flagsIn, kebab, type Offer, type Reader } from '../offer.js'
import { inStyle, type Item, typesIn } from './rust-items.js'

const CLAP = /^(?:arg|clap|command|structopt)$/

const styleOf = (item: Item): string => stringsIn(item.settings(CLAP).get('rename_all'))[0] ?? 'kebab-case'

/** A type is mostly named after its command, as `InstallArgs` is. */
const commandOfType = ({ name }: Item): string =>
  kebab(name).replace(/-(?:args|opts|options|cmd|(?:sub)?commands?)$/, '')

function flagsOf(holder: Item, owner: string): Offer[] {
  return holder.members().flatMap((field): Offer | [] => {
    const settings = field.settings(CLAP)
    const [long, short] = [settings.get('long'), settings.get('short')]
    if (!long && !short) return []
    const derived = inStyle(field.name, styleOf(holder))
    return {
      kind: 'flag',
      names: [
        ...(long ? [`--${stringsIn(long)[0] ?? derived}`] : []),
        ...(short ? [`-${stringsIn(short)[0] ?? derived.charAt(0)}`] : []),
        ...field.aliases(CLAP).map(dashed),
      ],
      owner: settings.has('global') ? undefined : owner,
      default: valueOf(settings.get('default_value') ?? settings.get('default_value_t')),
      start: field.start,
      end: field.end,
    }
  })
}

function derived(code: Code): Offer[] {
  return typesIn(code).flatMap((type): Offer[] => {
    const derives = type.settings(/^derive$/)
    const isClap =
      derives.has('clap') || ['Parser', 'Subcommand', 'Args', 'StructOpt'].some((name) => derives.has(name))
    const owner = commandOfType(type)
    if (!isClap || /ValueEnum/.test(code.text.slice(type.start, type.end).split('enum ', 1)[0] ?? '')) return []
    if (!type.isEnum) {
      const aliases: Offer = { kind: 'command', names: type.aliases(CLAP), start: type.start, end: type.start }
      return [aliases, ...flagsOf(type, owner)]
    }
    return type.members().flatMap((variant) => {
      const settings = variant.settings(CLAP)
      if (settings.has('flatten') || settings.has('external_subcommand')) return []
      const name = stringsIn(settings.get('name'))[0] ?? inStyle(variant.name, styleOf(type))
      const { start, end } = variant
      return [
        { kind: 'command', names: [name, ...variant.aliases(CLAP)], owner, start, end },
        ...flagsOf(variant, name),
      ]
    })
  })
}

function commandAround({ outer }: Call): string | undefined {
  let first = outer
  while (first?.previous) first = first.previous
  return first?.name === 'new' ? stringOf(first.args[0]?.[0]) : undefined
}

function built(code: Code): Offer[] {
  return code.calls(/^new$/).flatMap((call): Offer | [] => {
    const chain = chainFrom(call)
    const given = (method: RegExp): string[] =>
      chain.flatMap(({ name, args }) => (method.test(name) ? stringsIn(args[0]) : []))
    const common = { owner: commandAround(call), start: call.start, end: chain.at(-1)?.end ?? call.end }
    // `std::process::Command` is built in the same way.
    if (call.receiver === 'Command' && call.outer?.name.startsWith('subcommand'))
      return { kind: 'command', names: given(/^new$|alias/).flatMap(commandIn), ...common }
    if (call.receiver !== 'Arg') return []
    const fallback = valueOf(chain.find(({ name }) => name === 'default_value')?.args[0])
    return { kind: 'flag', names: flagsIn(...given(/^long$|^short$|alias/).map(dashed)), default: fallback, ...common }
  })
}

export const clap: Reader = {
  languages: ['rust'],
  clue: /\b(?:clap|structopt|Subcommand)\b|#\[(?:arg|command)\(/,
  read: (code) => [...derived(code), ...built(code)],
}
