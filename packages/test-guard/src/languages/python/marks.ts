// What decorators and `pytestmark` do to a test.
import type { Block, CallExpression, Expression, Mark, Range, Statement, Target } from '../../program/form.js'
import { namesIn } from '../../program/walk.js'
import { call, each, lastName, list, literal, name, not, NOTHING, textIn } from '../../program/build.js'
import { withStart } from '../../program/deferred.js'
import { stubOf } from './assertions.js'
import { keyword, positional, qualified, type State } from './state.js'

export interface Decorator {
  readonly value: Expression
  readonly at: Range
}

/** A mark that another file defines is known only by its name. */
const SOUNDS_LIKE_SKIP = /skip|xfail|^(requires?|needs)_|(^|_)only(_|$)/i

/** A decorator as a call, with the variable that may stand for it looked up. */
function callOf({ value, at }: Decorator, state: State): CallExpression {
  const known = (value.kind === 'name' && state.values.get(value.name)) || value
  if (known.kind !== 'call') return call(known, [], at)
  const callee = (known.callee.kind === 'name' && state.values.get(known.callee.name)) || known.callee
  return { ...known, callee, at }
}

export function decoratorsIn(value: Expression, at: Range): Decorator[] {
  return (value.kind === 'list' ? value.items : [value]).map((one) => ({ value: one, at }))
}

export function marksOf(decorators: readonly Decorator[], state: State): Mark[] {
  return decorators.flatMap((decorator): Mark | [] => {
    const { callee, args, at } = callOf(decorator, state)
    const given = positional(args)[0] ?? keyword(args, 'condition')
    const when = textIn(given) === undefined ? given : name(textIn(given) ?? '')
    const word = lastName(callee)
    if (word === 'skip') return { kind: 'skip', at }
    if (word === 'skipif' || word === 'skipIf') return { kind: 'skip', when, at }
    if (word === 'skipUnless') return { kind: 'skip', when: not(when ?? NOTHING), at }
    if (word === 'flaky') return { kind: 'retry', at }
    if (word === 'xfail' || word === 'expectedFailure') return { kind: 'fails', when, at }
    if (SOUNDS_LIKE_SKIP.test(word)) return { kind: 'skip', when: call(callee, positional(args), at), at }
    const isMarker = word !== 'parametrize' && qualified(callee, state).endsWith(`mark.${word}`)
    return isMarker ? { kind: 'label', when: literal(word), at } : []
  })
}

/** Gives a test, or each test of a class, its marks, stubs and rows. */
export function decorate(statement: Statement, decorators: readonly Decorator[], state: State): Block {
  if (decorators.length === 0) return [statement]
  if (statement.kind === 'each') {
    return [{ ...statement, body: statement.body.flatMap((inner) => decorate(inner, decorators, state)) }]
  }
  if (statement.kind === 'suite') {
    const others = decorators.filter((one) => marksOf([one], state).length === 0)
    const body = statement.body.flatMap((inner) => decorate(inner, others, state))
    return [{ ...statement, body, marks: [...statement.marks, ...marksOf(decorators, state)] }]
  }
  if (statement.kind !== 'test' || statement.run.kind !== 'function') return [statement]

  const calls = decorators.map((decorator) => callOf(decorator, state))
  const own = statement.run.parameters
  const tables = calls.flatMap((one) => tableOf(one, own, state) ?? [])
  const bound = new Set(tables.flatMap(({ target }) => namesIn(target)))
  const stubs = calls.flatMap((one) => stubsIn(one, state))
  const parameters = own.filter((parameter) => !namesIn(parameter).some((one) => bound.has(one)))
  const run = withStart(statement.run, stubs, parameters)
  const test: Statement = { ...statement, run, marks: [...statement.marks, ...marksOf(decorators, state)] }
  return tables.reduce<Block>((body, table) => withRows(table, body, statement.at, state), [test])
}

/** A `patch` has been lowered to its stub, in place. */
function stubsIn(decorator: CallExpression, state: State): Block {
  const { callee } = decorator
  const stubs = callee.kind === 'function' ? callee.body : [stubOf(decorator, state) ?? []].flat()
  return stubs.filter(({ kind }) => kind === 'stub')
}

interface Table {
  readonly target: Target
  readonly rows: Expression
}

function tableOf({ callee, args }: CallExpression, parameters: readonly Target[], state: State): Table | undefined {
  const [first, second] = positional(args)
  if (first && qualified(callee, state).endsWith('parameterized.expand'))
    return { target: list(parameters), rows: first }
  if (lastName(callee) !== 'parametrize') return undefined
  const [header, rows] = [first ?? keyword(args, 'argnames'), second ?? keyword(args, 'argvalues')]
  const words = header?.kind === 'list' ? header.items.map(textIn) : textIn(header)?.split(',')
  const names = (words ?? []).flatMap((word) => (word?.trim() ? name(word.trim()) : []))
  return rows && { target: (names.length === 1 && names[0]) || list(names), rows }
}

/** Rows with marks of their own each get their own loop. */
function withRows({ target, rows }: Table, body: Block, at: Range, state: State): Block {
  const known = (rows.kind === 'name' && state.values.get(rows.name)) || rows
  if (known.kind !== 'list' || !known.items.some((row) => state.rowMarks.has(row)))
    return [each(target, rows, body, at)]
  return known.items.map((row) => {
    const marks = decoratorsIn(state.rowMarks.get(row) ?? list([]), at)
    return each(
      target,
      list([row]),
      body.flatMap((inner) => decorate(inner, marks, state)),
      at,
    )
  })
}
