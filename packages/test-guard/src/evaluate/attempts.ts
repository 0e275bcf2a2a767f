// What a `try` does to the checks inside it.
import { all, not } from '../model/fold.js'
import { constraintOf, PRESENT } from '../model/relations.js'
import { FALSE, operation, thrown, UNDEFINED } from '../model/term.js'
import type { Block, Expression, Statement } from '../program/form.js'
import { namesIn, walk } from '../program/walk.js'
import { declare } from './bindings.js'
import type { Evaluator } from './evaluator.js'
import type { Scope } from './scope.js'

export function runTry(evaluator: Evaluator, node: Extract<Statement, { kind: 'try' }>, scope: Scope): void {
  const { recorder } = evaluator
  const { site, test } = recorder
  const catches = Math.min(1, node.handlers.length)
  const [from, frame] = [test.checks.length, recorder.frames.findLast(({ kind }) => kind === 'function')]
  const [exits, results] = [frame?.exits.length ?? 0, frame?.results.length ?? 0]
  recorder.lastCall = undefined
  recorder.catchers += catches
  evaluator.runBlock(node.body, scope.child())
  recorder.catchers -= catches
  // A handler and the clean-up run although the body returns.
  const returns = frame?.exits.splice(exits) ?? []
  const error = thrown(recorder.lastCall ?? UNDEFINED)
  if (frame && node.handlers.some(({ body }) => holdsKind(body, 'return'))) {
    const ifNoError = frame.results.splice(results).map(([when, value]) => [all([when, not(error)]), value] as const)
    frame.results.push(...ifNoError)
  }
  const attempted = test.checks.slice(from).filter(({ subject }) => subject.id !== error.id)
  let isSwallowed = false
  for (const { target, type, body, sparesFailures } of node.handlers) {
    const inner = scope.child()
    const checks = test.checks.length
    recorder.site = site
    const rethrows = recorder.under(recorder.condition('guard', error), () => {
      if (target) declare(evaluator, target, error, inner)
      if (type) recorder.check(error, constraintOf('type', [evaluator.evaluate(type, scope)]), { isImplicit: true })
      evaluator.runBlock(body, inner)
    })
    recorder.site = site
    if (test.isCounted && !rethrows && test.checks.length > checks) recorder.check(error, PRESENT)
    const when = target && keepsError(body, target) ? ERROR_IS_RAISED_LATER : FALSE
    const isRetry = recorder.frames.at(-1)?.kind === 'round' && (when !== FALSE || holdsKind(body, 'throw'))
    if (!rethrows && !sparesFailures)
      recorder.burden(
        attempted,
        isRetry ? recorder.condition('retried', operation('eventually')) : recorder.condition('caught', when),
      )
    isSwallowed ||= !rethrows
  }
  // A `return` in the clean-up discards the failure.
  if (node.cleanup.some(({ kind }) => kind === 'return'))
    recorder.burden(attempted, { kind: 'caught', when: FALSE, site })
  evaluator.runBlock(node.cleanup, scope.child())
  frame?.exits.push(...(isSwallowed && returns.length > 0 ? [recorder.condition('return', error)] : returns))
}

const ERROR_IS_RAISED_LATER = operation('raised later')
const PASSES_ON = /^(push|append|add|reject|done|callback|cb|next|fail\w*)$/

/** The handler stores the error or hands it on, so it may yet fail the test. */
function keepsError(body: Block, target: Expression): boolean {
  const [error] = namesIn(target)
  const isError = (node: Expression): boolean => node.kind === 'name' && node.name === error
  let isKept = false
  walk(body, (node) => {
    if (node.kind === 'assign') isKept ||= isError(node.value)
    if (node.kind === 'call' && 'name' in node.callee)
      isKept ||= PASSES_ON.test(node.callee.name) && node.args.some(isError)
  })
  return isKept
}

function holdsKind(body: Block, wanted: Statement['kind']): boolean {
  let isFound = false
  walk(body, ({ kind }) => !(isFound ||= kind === wanted))
  return isFound
}
