// The methods that tests use to build tables and walk them.
import { fold, isUnstable, listOf, member, truthOf } from '../model/fold.js'
import {
  argOf,
  call,
  isConstant,
  tagged,
  itemsOf,
  list,
  literal,
  numberOf,
  operation,
  type Term,
  textOf,
  UNDEFINED,
} from '../model/term.js'
import type { Expression } from '../program/form.js'
import { replace } from './bindings.js'
import { apply, runCallback } from './calls.js'
import type { Evaluator } from './evaluator.js'
import { unroll } from './loops.js'
import { chainPromise, type PromiseCall } from './promises.js'
import type { Scope } from './scope.js'

export interface MethodCall extends PromiseCall {
  /** The expression that gave the receiver. */
  readonly holder: Expression
  readonly scope: Scope
}

const APPENDS = new Set(['push', 'append', 'add'])
const MUTATES = new Set([
  ...APPENDS,
  'pop',
  'shift',
  'unshift',
  'splice',
  'extend',
  'insert',
  'update',
  'clear',
  'remove',
  'set',
])
const WALKS = new Set([
  'forEach',
  'map',
  'flatMap',
  'filter',
  'every',
  'some',
  'find',
  'findIndex',
  'findLast',
  'for_each',
])
const MAX_REPEATED = 10_000

/** Undefined where the method is unknown. */
export function applyMethod(evaluator: Evaluator, method: MethodCall): Term | undefined {
  const { receiver, name, args } = method
  const [first] = args
  if (MUTATES.has(name) && (receiver.kind === 'list' || receiver.kind === 'record')) return mutate(evaluator, method)
  if (WALKS.has(name) && first?.closure) return walkItems(evaluator, receiver, name, first)
  if (name === 'then' || name === 'catch' || name === 'finally') return chainPromise(evaluator, method)
  if (name === 'at' && first?.kind === 'literal') return member(receiver, String(first.value))
  if (isUnstable(receiver)) return undefined
  const [items, text] = [itemsOf(receiver), textOf(receiver)]
  if (items) return listMethod(receiver, items, name, args)
  if (receiver.kind === 'record' && name === 'items') return fold('entries', [receiver])
  if (text === undefined) return undefined
  if (name === 'join' && first) return listMethod(first, itemsOf(first) ?? [first], name, [receiver])
  const [end, affix] = [/^(starts|ends)_?with$/i.exec(name)?.[1], textOf(first)]
  if (end && affix !== undefined && args.length === 1 && !args.some(isUnstable)) {
    const holds = end === 'starts' ? text.startsWith(affix) : text.endsWith(affix)
    return tagged(literal(holds), { place: call(member(receiver.place ?? receiver, name), args) })
  }
  const times = name === 'repeat' ? numberOf(first) : undefined
  if (times !== undefined && times >= 0 && times * text.length <= MAX_REPEATED) return literal(text.repeat(times))
  return undefined
}

function listMethod(receiver: Term, items: readonly Term[], name: string, args: readonly Term[]): Term | undefined {
  if (name === 'slice') return fold('slice', [receiver, ...args])
  if (
    name === 'includes' &&
    receiver.place &&
    isConstant(receiver) &&
    args[0]?.kind === 'literal' &&
    !isUnstable(args[0])
  ) {
    return tagged(literal(items.some(({ id }) => id === args[0]?.id)), {
      place: call(member(receiver.place, name), args),
    })
  }
  if (name === 'entries') return fold('entries', [receiver])
  if (name === 'concat') return listOf([...items, ...args.map((arg) => operation('spread', arg))])
  const [glue] = args
  if (name !== 'join' || textOf(glue) === undefined || itemsOf(receiver) === undefined) return undefined
  return fold(
    'concat',
    items.flatMap((item, position) => (position > 0 && glue ? [glue, item] : item)),
  )
}

function mutate(evaluator: Evaluator, { receiver, name, args, holder, scope }: MethodCall): Term {
  const variable = holder.kind === 'name' ? scope.find(holder.name) : undefined
  const isCertain = variable !== undefined && variable.depth >= evaluator.recorder.depth
  const changed =
    isCertain && APPENDS.has(name) && receiver.kind === 'list'
      ? list([...receiver.args, ...args])
      : operation('changed', receiver, ...args.map((arg) => evaluator.settle(arg)))
  replace(evaluator, holder, changed, scope)
  return call(operation(name), [changed])
}

function walkItems(evaluator: Evaluator, receiver: Term, name: string, visit: Term): Term {
  const [rows, results]: [Term[], Term[]] = [[], []]
  const isUnrolled = unroll(evaluator, receiver, (row, position) => {
    rows.push(row)
    results.push(apply(evaluator, visit, [row, position]))
  })
  if (!isUnrolled) {
    const summary = runCallback(evaluator, visit, [operation('each', receiver), operation('position', receiver)])
    const result = call(member(receiver, name), [summary])
    return name === 'forEach' && summary.args.length === 1 && argOf(summary).id === UNDEFINED.id ? UNDEFINED : result
  }
  if (name === 'map') return list(results)
  if (name === 'flatMap') return listOf(results.map((result) => operation('spread', result)))
  if (name === 'filter' && results.every((result) => truthOf(result) !== undefined)) {
    return list(rows.filter((_, position) => truthOf(results[position] ?? UNDEFINED)))
  }
  if (name === 'forEach') for (const result of results) if (result.kind === 'call') evaluator.recorder.step(result)
  return name === 'forEach' ? UNDEFINED : call(member(receiver, name), results)
}
