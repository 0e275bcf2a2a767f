import { expressionAt, fallbackAfter, split, type Spot, stringOf, targetOf, valueOf } from '../code.js'
import { type Offer, type Reader, type Value, wordsOf } from '../offer.js'

const NAME = /^[A-Z][A-Z\d_]{2,}$/
const ENVIRONMENT = /^(?:(?:get|lookup|bind)?env(?:var)?s?|environ(?:ment)?)$/
/** The `env` of anything else is mostly meant for another program. */
const HAS_ENVIRONMENT = /^(?:process|meta|Bun|c|ctx|context|this)$/
/** These give a variable to another program. */
const WRITES = /^(?:set|unset|remove|put|stub|with|pop|delete|append)/i

const speaksOfEnvironment = (name = ''): boolean =>
  !WRITES.test(name) && wordsOf(name).some((word) => ENVIRONMENT.test(word))

/** Whether the name at a spot is read from the environment, and with what default. */
function readAt(spot: Spot): { default?: Value } | undefined {
  const { node, list, at, parent } = spot
  const isAssigned = ({ list, at }: Spot): boolean => list[at + 1]?.text === '=' && list[at + 2]?.text !== '='
  const around = (offset: number): string => parent?.list[parent.at + offset]?.text ?? ''
  const after = (): Value | undefined => parent && fallbackAfter(parent.list, parent.at)
  if (node.kind === 'word') {
    const holder = list[at - 3]?.text === '.' ? (list[at - 4]?.text ?? '') : 'process'
    if (list[at - 1]?.text === '.' && list[at - 2]?.text === 'env' && HAS_ENVIRONMENT.test(holder) && !isAssigned(spot))
      return { default: fallbackAfter(list, at) ?? (parent?.node.text === '(' ? after() : undefined) }
    const isDestructured = parent?.node.text === '{' && around(1) === '=' && [around(2), around(4)].includes('env')
    return isDestructured ? { default: isAssigned(spot) ? valueOf(expressionAt(list, at + 2)) : undefined } : undefined
  }
  // A constant or a keyword argument that holds the name.
  const holder = list[at - 1]?.text === ':' ? list[at - 2]?.text : targetOf(spot)
  if (holder !== undefined) return speaksOfEnvironment(holder) ? {} : undefined
  if (
    !parent ||
    parent.node.text === '{' ||
    isAssigned(parent) ||
    (around(-1) === 'env' && around(-2) === '.' && list.length > 1)
  )
    return undefined
  const isMethod = /^(?:get|var|var_os)$/.test(around(-1))
  if (!speaksOfEnvironment(around(isMethod ? (around(-2) === ':' ? -4 : -3) : -1))) return undefined
  const second = split(parent.node)[1]
  const given = second?.[0]?.text === 'default' ? second.slice(2) : second
  return { default: (at === 0 ? valueOf(given) : undefined) ?? after() }
}

export const environment: Reader = {
  languages: ['script', 'python', 'go', 'rust', 'java'],
  clue: /env/i,
  read: ({ spots }) =>
    spots.flatMap((spot): Offer | [] => {
      const { kind, text, start, end } = spot.node
      if (kind === 'sign') return []
      const tagged = text.startsWith('`') ? /\benv(?:config)?:"(\w+)/.exec(text)?.[1] : undefined
      const name = tagged ?? stringOf(spot.node) ?? text
      const read = NAME.test(name) && (tagged ? {} : readAt(spot))
      return read ? { kind: 'variable', names: [name], start, end, ...read } : []
    }),
}
