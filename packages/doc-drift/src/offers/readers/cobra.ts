import { type Call, propertiesOf, rangeOver, stringOf, stringsIn, targetOf, valueOf } from '../code.js'
import { commandIn, type Offer, type Reader } from '../offer.js'

const DEFINES =
  /^(?:(?:Bool|String|U?[Ii]nt\d*|Float\d+|Duration|Count|IP|Bytes\w+?)(?:Slice|Array|To[A-Z][a-z]+\d*)?(?:Var)?|Var)P?$/

/** Cobra, with pflag and the standard library's `flag`, which declare flags in the same way. */
export const cobra: Reader = {
  languages: ['go'],
  clue: /cobra\.Command|Flags\(\)|\bp?flag\.[A-Z]/,
  read(code) {
    const commands = code.spots.flatMap(({ node, list, at }) => {
      if (node.text !== '{' || list[at - 1]?.text !== 'Command' || list[at - 3]?.text !== 'cobra') return []
      const fields = propertiesOf([node])
      const names = [...commandIn(stringOf(fields.get('Use')?.[0])), ...stringsIn(fields.get('Aliases'))]
      const range = rangeOver([...(fields.get('Use') ?? []), ...(fields.get('Short') ?? [])])
      return names.length > 0 ? { names, variable: targetOf({ list, at: at - 1 }), ...range } : []
    })
    const heldBy = (variable: string | undefined, { start }: Call): (typeof commands)[number] | undefined => {
      const held = commands.filter((one) => variable !== undefined && one.variable === variable)
      return held.findLast((one) => one.start < start) ?? held[0]
    }
    const parents = new Map(
      code
        .calls(/^AddCommand$/)
        .flatMap((call) => call.args.map(([child]) => [heldBy(child?.text, call), heldBy(call.receiver, call)])),
    )
    const flags = code.calls(DEFINES).flatMap((call): Offer | [] => {
      const { name, receiver = '', previous, start, end } = call
      if (!/flag|^fs$/i.test(`${previous?.name ?? receiver}`)) return []
      const [long, ...rest] = call.args.slice(name.includes('Var') ? 1 : 0)
      const flag = stringOf(long?.[0])
      if (flag === undefined || rest.length === 0) return []
      const short = name.endsWith('P') && !name.endsWith('IP') ? stringOf(rest.shift()?.[0]) : undefined
      const isStandard = code.text.includes('"flag"') && !previous?.name.endsWith('Flags')
      return {
        kind: 'flag',
        names: [`--${flag}`, ...(short ? [`-${short}`] : []), ...(isStandard ? [`-${flag}`] : [])],
        owner: previous && heldBy(previous.receiver, call)?.names[0],
        default: rest.length > 1 ? valueOf(rest[0]) : undefined,
        start,
        end,
      }
    })
    return [
      ...commands.map((one): Offer => {
        return { kind: 'command', names: one.names, owner: parents.get(one)?.names[0], start: one.start, end: one.end }
      }),
      ...flags,
    ]
  },
}
