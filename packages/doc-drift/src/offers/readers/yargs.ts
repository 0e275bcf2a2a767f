import { entriesOf, type Nodes, propertiesOf, rangeOver, split, type Spot, stringsIn, valueOf } from '../code.js'
import { camel, commandIn, dashed, kebab, type Offer, type Reader } from '../offer.js'

/** The names of the command that these brackets declare, as a call of `command` or as a command module. */
function namesAt({ node, list, at }: Spot): string[] {
  const isCall = node.text === '(' && list[at - 1]?.text === 'command'
  if (!isCall && node.text !== '{') return []
  const parts = split(node)
  const entries = entriesOf(parts)
  if (!isCall && !entries.has('describe') && !parts.some(([key]) => /^(?:builder|handler)$/.test(key?.text ?? '')))
    return []
  const usages = isCall
    ? parts[0]?.[0]?.text === '{'
      ? []
      : [parts[0]]
    : [entries.get('command'), entries.get('aliases')]
  return usages.flatMap(stringsIn).flatMap(commandIn)
}

function ownerAt(spot: Spot): string | undefined {
  for (let up = spot.parent; up; up = up.parent) {
    const [name] = namesAt(up)
    if (name !== undefined) return name
  }
  return undefined
}

function flagOf(name: string, settings: Nodes, spot: Spot): Offer {
  const properties = propertiesOf(settings)
  const names = [name, ...stringsIn(properties.get('alias'))].flatMap((one) =>
    one.length === 1 ? one : [one, kebab(one), camel(one), `no-${kebab(one)}`],
  )
  return {
    kind: 'flag',
    names: [...new Set(names.map(dashed))],
    owner: ownerAt(spot),
    default: valueOf(properties.get('default')),
    ...rangeOver(settings),
  }
}

/** An object of options is the argument of `options`, a `builder`, or the third argument of `command`. */
function holdsOptions({ node, list, at, parent }: Spot): boolean {
  if (node.text !== '{') return false
  const callee = parent?.node.text === '(' ? parent.list[parent.at - 1]?.text : undefined
  if (callee === 'command') return split(parent?.node)[2]?.[0] === node
  return (at === 0 && /^options?$/.test(callee ?? '')) || list[at - 2]?.text === 'builder'
}

export const yargs: Reader = {
  languages: ['script'],
  clue: /yargs/,
  read: (code) => [
    ...code
      .calls(/^(?:options?|boolean|string|number|array|count|alias)$/)
      .flatMap(({ name, args, spot }) =>
        stringsIn(name === 'alias' ? args.flat() : args[0]?.filter(({ text }) => text !== '{')).map((flag) =>
          flagOf(flag, args.flat(), spot),
        ),
      ),
    ...code.spots
      .filter(holdsOptions)
      .flatMap((spot) => [...propertiesOf([spot.node])].map(([name, settings]) => flagOf(name, settings, spot))),
    ...code.spots.flatMap((spot): Offer | [] => {
      const names = namesAt(spot)
      if (names.length === 0) return []
      return { kind: 'command', names, owner: ownerAt(spot), ...rangeOver(split(spot.node).slice(0, 2).flat()) }
    }),
  ],
}
