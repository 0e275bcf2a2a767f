// Which calls of helpers are followed. A project's test harness can be thousands of lines, and helpers can recurse.
import { oncePer } from '@jidoka/core'
import { fieldOf, type Term } from '../model/term.js'
import type { FunctionExpression } from '../program/form.js'
import { walk } from '../program/walk.js'
import type { Evaluator } from './evaluator.js'
import type { Closure } from './runtime.js'
import { type Reference, referenceOf, valueAt } from './references.js'

const SMALL = 200
/** Of helpers that assert nothing. */
const MAX_IDLE_DEPTH = 2
/** Of all helpers, which keeps the evaluator within its own stack. */
const MAX_DEPTH = 100
const TESTING_NAME = /^(expect\w*|cy|assert|(it|test|describe|suite)|(before|after)(Each|All))$/

/** A call that is being inlined. */
export interface Call {
  readonly closure: Closure
  readonly args: readonly Term[]
}

const outlineOf = oncePer((node: FunctionExpression) => {
  const outline = { size: 0, asserts: false, callees: new Map<string, Reference>() }
  walk([node], (part) => {
    outline.size += 1
    if (part.kind === 'assert' || part.kind === 'fail' || part.kind === 'test' || part.kind === 'skip')
      outline.asserts = true
    if (part.kind === 'name' && TESTING_NAME.test(part.name)) outline.asserts = true
    if (
      part.kind === 'member' &&
      (/^(assert|expect|should)$/.test(part.name) || (part.of.kind === 'name' && part.of.name === 't'))
    )
      outline.asserts = true
    const callee = part.kind === 'call' ? referenceOf(part.callee) : undefined
    if (callee) outline.callees.set(callee.join('.'), callee)
  })
  return outline
})

const assertingHelpers = oncePer((evaluator: Evaluator) =>
  oncePer((start: Closure): boolean => {
    const seen = new Set([start.node])
    for (let pending = [start], next; (next = pending.pop());) {
      const { asserts, callees } = outlineOf(next.node)
      if (asserts) return true
      for (const reference of callees.values()) {
        const value = valueAt(evaluator, reference, next.scope)
        const { native, closure } = fieldOf(value, reference.at(-1) ?? '') ?? value
        if (native && reference.length === 1 && next.scope.find(reference[0] ?? '')) return true
        if (closure && !seen.has(closure.node) && seen.add(closure.node)) pending.push(closure)
      }
    }
    return false
  }),
)

/** Whether it asserts, or calls a helper that does. */
export const mayAssert = (evaluator: Evaluator, closure: Closure): boolean => assertingHelpers(evaluator)(closure)

export const isTooDeep = ({ stack, settling }: Evaluator): boolean => stack.length + settling.length >= MAX_DEPTH

/** Whatever asserts is. Of the rest, what is in the test's own file is, and what is small and near. */
export function isWorthInlining(evaluator: Evaluator, closure: Closure): boolean {
  const { stack, settling, recorder, isSummarising } = evaluator
  const isOptional = ({ scope }: Closure): boolean =>
    scope.module.path !== recorder.test.path || (isSummarising && scope.owner === undefined)
  if (!isOptional(closure)) return true
  const outer = [...stack.map((call) => call.closure), ...(isSummarising ? settling : [])]
  const depth = outer.filter((one) => (isSummarising || isOptional(one)) && !outlineOf(one.node).asserts).length
  if (depth < MAX_IDLE_DEPTH && outlineOf(closure.node).size <= SMALL) return true
  return mayAssert(evaluator, closure)
}

/** A helper is followed into itself once, and further only while it works through what the test has written out. */
export function isEndless({ stack }: Evaluator, { closure, args }: Call): boolean {
  const earlier = stack.filter((call) => call.closure === closure)
  // Each call of a helper makes its inner functions anew, so those never repeat.
  const isRemade = stack.filter((call) => call.closure.scope.isInside(closure.node)).length > 1 + earlier.length
  if (earlier.length < 2 && !isRemade) return false
  const depthOf = (values: readonly Term[]): number =>
    values.reduce((sum, { kind, depth }) => sum + (kind === 'list' || kind === 'record' ? depth : 0), 0)
  const isNewCallback = ({ closure: callback }: Term): boolean =>
    callback !== undefined && !stack.some((call) => call.args.some((arg) => arg.closure?.node === callback.node))
  return depthOf(args) >= depthOf(earlier.at(-1)?.args ?? []) && !args.some(isNewCallback)
}

/** The call is in a function that the same helper has returned, and that nothing is known to call. */
export const leadsBack = ({ settling }: Evaluator, { node }: Closure): boolean =>
  settling.some(({ scope }) => scope.isInside(node))
