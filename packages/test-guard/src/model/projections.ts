// A list that is mapped or joined before it is compared still says what each of its items is.
import type { Claim } from './claims.js'
import { member } from './fold.js'
import {
  argOf,
  calleeName,
  isOperation,
  itemsOf,
  list,
  literal,
  operation,
  rewriter,
  type Term,
  textOf,
} from './term.js'

const MAX_ITEMS = 50

/** The receiver of a call of one of these methods. */
export function receiverOf(value: Term, ...methods: string[]): Term | undefined {
  const callee = argOf(value)
  return value.kind === 'call' && callee.kind === 'member' && methods.includes(callee.name) ? argOf(callee) : undefined
}

/** What the callback of `items.map(…)` and its kin gives for any one item, if it does nothing else. */
export function resultOfCallback(call: Term): Term | undefined {
  const callback = argOf(call, 1)
  return isOperation(callback, 'function') && callback.args.length === 1 ? argOf(callback) : undefined
}

/** Claims on a list and its items that say as much as a claim on its projection; undefined if it is none. */
export function unprojected({ subject, constraint }: Claim): Claim[] | undefined {
  const [joined, glue, text] = [receiverOf(subject, 'join'), textOf(subject.args[1]), textOf(constraint)]
  if (joined && glue && text) return [{ subject: joined, constraint: list(text.split(glue).map(literal)) }]

  const [mapped, result, expected] = [receiverOf(subject, 'map'), resultOfCallback(subject), itemsOf(constraint)]
  if (!mapped || !result || !expected || expected.length > MAX_ITEMS) return undefined
  const item = operation('each', mapped)
  return [
    { subject: member(mapped, 'length'), constraint: literal(expected.length) },
    ...expected.map((value, at) => ({
      subject: rewriter((part) => (part.id === item.id ? member(mapped, String(at)) : part))(result),
      constraint: value,
    })),
  ]
}

/** The record whose keys a value lists, in whatever order. In some languages, to walk a record is to walk its keys. */
export function keyedBy(value: Term): Term | undefined {
  const name = calleeName(value) ?? ''
  if (!/^(keys|sort|sorted|toSorted|[sS]et|list)$/.test(name)) return undefined
  const inner = name === 'keys' || argOf(value).kind === 'name' ? value.args[1] : undefined
  const source = inner ?? argOf(argOf(value))
  return name === 'keys' ? source : (keyedBy(source) ?? inner)
}
