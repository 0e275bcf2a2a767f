// Tokens nested by their brackets. Calls and lists look alike in every language, so this is all that a reader needs.
import { once } from '@jidoka/core'
import type { Token } from '../code/lex.js'
import type { Source } from '../code/source.js'
import type { Range } from '../docs/place.js'
import type { Value } from './offer.js'

/** A token, or a pair of brackets with the opening one as its text. */
export interface Node extends Token {
  children?: Node[]
}

export type Nodes = readonly Node[]

/** A node among its siblings. */
export interface Spot {
  node: Node
  list: Nodes
  at: number
  parent: Spot | undefined
}

export interface Call extends Range {
  name: string
  /** The word before the name, as in `receiver.name()` or `Receiver::name()`. */
  receiver: string | undefined
  args: Nodes[]
  /** The call whose result this one is made on, in a chain or through a variable. */
  previous: Call | undefined
  /** The next call of its chain. */
  next?: Call
  /** The call in whose arguments it stands. */
  outer: Call | undefined
  spot: Spot
}

export interface Code {
  text: string
  /** Every node, in order. */
  spots: readonly Spot[]
  calls(name: RegExp): Call[]
}

/** Brackets that lie deeper stay plain tokens, which bounds the recursion. */
const MAX_DEPTH = 100

export function codeOf(source: Source): Code {
  const spots: Spot[] = []
  const visit = (list: Nodes, parent?: Spot): void =>
    list.forEach((node, at) => {
      const spot = { node, list, at, parent }
      spots.push(spot)
      if (node.children) visit(node.children, spot)
    })
  visit(nested(source.tokens()))
  const calls = once(() => callsAmong(spots))
  return { text: source.text, spots, calls: (name) => calls().filter((call) => name.test(call.name)) }
}

function nested(tokens: readonly Token[]): Node[] {
  const top: Node[] = []
  const open: Node[] = []
  for (const token of tokens) {
    const [group, isSign] = [open.at(-1), token.kind === 'sign']
    if (group && isSign && ')]}'.includes(token.text)) {
      group.end = token.end
      open.pop()
      continue
    }
    const opens = isSign && '([{'.includes(token.text) && open.length < MAX_DEPTH
    const node = opens ? { ...token, children: [] } : token
    ;(group?.children ?? top).push(node)
    if (opens) open.push(node)
  }
  return top
}

function callsAmong(spots: readonly Spot[]): Call[] {
  const byBrackets = new Map<Node | undefined, Call>()
  const [bound, targets] = [new Map<string | undefined, Call>(), new Map<Call, string | undefined>()]
  for (const spot of spots) {
    const { node, list, at } = spot
    const brackets = list[at + 1]
    if (node.kind !== 'word' || brackets?.text !== '(') continue
    const before = list[at - 1]?.text === '.' ? list[at - 2] : list[at - 2]?.text === ':' ? list[at - 3] : undefined
    const [chained, receiver] = [byBrackets.get(before), before?.kind === 'word' ? before.text : undefined]
    let outer: Call | undefined
    for (let up = spot.parent; up && !outer; up = up.parent) outer = byBrackets.get(up.node)
    const call: Call = {
      ...{ name: node.text, receiver, args: split(brackets), previous: chained ?? bound.get(receiver), outer, spot },
      ...{ start: node.start, end: brackets.end },
    }
    if (chained) chained.next = call
    const target = chained ? targets.get(chained) : targetOf(spot)
    if (target !== undefined) bound.set(target, call)
    targets.set(call, target)
    byBrackets.set(brackets, call)
  }
  return [...byBrackets.values()]
}

/** The name to which the expression at a spot is assigned, as in `name = new a.B()`, `name := &b` or `name: T = b`. */
export function targetOf({ list, at }: Pick<Spot, 'list' | 'at'>): string | undefined {
  let index = at - 1
  while (list[index]?.text === '.') index -= 2
  if (/^(?:new|&|await)$/.test(list[index]?.text ?? '')) index -= 1
  if (list[index]?.text !== '=') return undefined
  const isTyped = list[index - 2]?.text === ':' && list[index - 1]?.indent === undefined
  const target = list[index - (isTyped ? 3 : list[index - 1]?.text === ':' ? 2 : 1)]
  return target?.kind === 'word' ? target.text : undefined
}

/** What stands between the commas of a pair of brackets. */
export function split(group: Node | undefined): Nodes[] {
  const parts: Node[][] = [[]]
  for (const node of group?.children ?? []) {
    if (node.text === ',') parts.push([])
    else parts.at(-1)?.push(node)
  }
  return parts.filter((part) => part.length > 0)
}

export function rangeOver(nodes: Nodes): Range {
  return { start: nodes[0]?.start ?? 0, end: nodes.at(-1)?.end ?? 0 }
}

export function stringOf(node: Node | undefined): string | undefined {
  return node?.kind === 'string' ? /^[ru]?(["'`])(.*)\1$/s.exec(node.text)?.[2] : undefined
}

/** The strings among some nodes, and in the lists among them. */
export function stringsIn(nodes: Nodes | undefined): string[] {
  return (nodes ?? []).flatMap((node) => node.children ?? node).flatMap((node) => stringOf(node) ?? [])
}

/** The arguments that are one string each. */
export function stringArgs({ args }: Call): string[] {
  return args.flatMap((arg) => (arg.length === 1 && stringOf(arg[0])) || [])
}

/** The parts that read `key: value` or `key = value`. */
export function entriesOf(parts: readonly Nodes[]): Map<string, Nodes> {
  return new Map(
    parts.flatMap(([key, sign, ...value]) =>
      key && (sign?.text === ':' || sign?.text === '=') ? [[stringOf(key) ?? key.text, value] as const] : [],
    ),
  )
}

export const propertiesOf = (nodes: Nodes | undefined): Map<string, Nodes> =>
  entriesOf(split(nodes?.find(({ text }) => text === '{')))

/** A call and the rest of its chain. */
export function chainFrom(call: Call): Call[] {
  const chain = [call]
  for (let next = call.next; next; next = next.next) chain.push(next)
  return chain
}

/** The nearest call that this one is made on and that `nameOf` knows as a command. */
export function commandBehind(call: Call | undefined, nameOf: (call: Call) => string | undefined): string | undefined {
  for (let earlier = call?.previous; earlier; earlier = earlier.previous) {
    const name = nameOf(earlier)
    if (name !== undefined) return name
  }
  return undefined
}

const UNITS = new Map(Object.entries({ Millisecond: 'ms', Second: 's', Minute: 'm', Hour: 'h' }))

/** Undefined for anything that is computed. */
export function valueOf(nodes: Nodes | undefined): Value | undefined {
  const [first, second] = nodes ?? []
  if (!nodes || !first) return undefined
  if (first.text === 'Some' && nodes.length === 2) return valueOf(second?.children)
  const text = nodes.map((node) => node.text).join('')
  const string = stringOf(first)
  if (string !== undefined)
    return /^(?:\.(?:to_string|to_owned|into)\()?$/.test(text.slice(first.text.length))
      ? { literal: string }
      : undefined
  if (/^(?:-?\d[\d_]*(?:\.\d+)?|true|false)$/i.test(text)) return { literal: text.replaceAll('_', '').toLowerCase() }
  const [, amount, unit = ''] = /^(\d+)\*time\.(\w+)$/.exec(text) ?? []
  if (UNITS.has(unit)) return { literal: `${amount}${UNITS.get(unit)}` }
  const constant = /^(?:\w+(?:\.|::))*([A-Za-z_]\w*)$/.exec(text)?.[1]
  return constant === undefined ? undefined : { constant }
}

/** What follows a read, as in `?? 3000`, `or "info"` and `.unwrap_or("a")`. */
export function fallbackAfter(list: Nodes, at: number): Value | undefined {
  const [first, second, third] = list.slice(at + 1, at + 4)
  if (/^(?:\?\?|\|\|)$/.test(`${first?.text}${second?.text}`)) return valueOf(expressionAt(list, at + 3))
  if (first?.text === 'or') return valueOf(expressionAt(list, at + 2))
  if (!second?.text.startsWith('unwrap_or')) return undefined
  return valueOf(third?.children?.slice(third.children.findLastIndex(({ text }) => text === '|') + 1))
}

/** The nodes from `from` up to the end of their statement or argument. */
export function expressionAt(list: Nodes, from: number): Nodes {
  let end = from
  for (let node; (node = list[end]) && (end === from || node.indent === undefined); end += 1) {
    if (/^(?:[,;]|as)$/.test(node.text)) break
  }
  return list.slice(from, end)
}
