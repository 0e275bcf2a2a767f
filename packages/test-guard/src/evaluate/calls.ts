import { fold, not } from '../model/fold.js'
import { constraintOf, PRESENT } from '../model/relations.js'
import {
  argOf,
  call,
  holdsTerm,
  isOperation,
  list,
  literal,
  named,
  operation,
  record,
  type Term,
  thrown,
  UNDEFINED,
  withArgs,
  tagged,
} from '../model/term.js'
import type { Target } from '../program/form.js'
import { languageOf } from '../program/layout.js'
import { namesIn } from '../program/walk.js'
import { declare } from './bindings.js'
import type { Evaluator } from './evaluator.js'
import { noteWrite, readData } from './fixtures.js'
import { isEndless, isTooDeep, isWorthInlining, leadsBack, mayAssert } from './inlining.js'
import type { Closure } from './runtime.js'

const SOUNDS_LIKE_ASSERTION = /^(assert|expect)(?!_never|Never|_?[uU]nreachable)(_[a-z]|[A-Z])/
const ONLY_REGISTERS = /^(on|once|addEventListener|addListener|fn|onTestFailed|ifPresent|catch_unwind)$/
const ERROR_PARAMETER = /^_?(e|err|error)\d?$|(Err|Error)$/

export function apply(evaluator: Evaluator, callee: Term, args: readonly Term[], types?: string): Term {
  if (callee.closure) return inline(evaluator, callee, callee.closure, args)
  if (callee.native?.call) return callee.native.call(args, evaluator, types)
  if (callee.kind === 'module') {
    const main = evaluator.modules.member(callee, 'default')
    if (main.kind !== 'module') return apply(evaluator, main, args, types)
  }
  if (isOperation(callee, '?:') && callee.args.some((arg) => arg.native)) return applyEither(evaluator, callee, args)
  const frameworks = languageOf(evaluator.recorder.site.path)?.frameworks
  return (
    readData(callee, args, evaluator) ??
    frameworks?.call(callee, args, evaluator) ??
    callUnknown(evaluator, callee, args)
  )
}

/** `(isWindows ? it.skip : it)(...)` is a test that is skipped on one side. */
function applyEither(evaluator: Evaluator, choice: Term, args: readonly Term[]): Term {
  const { recorder } = evaluator
  const [when, first, second] = [argOf(choice), argOf(choice, 1), argOf(choice, 2)]
  const isFirstOff = !first.native || first.name.includes('skip')
  let result = UNDEFINED
  recorder.under(recorder.condition('skip', isFirstOff ? not(when) : when), () => {
    result = apply(evaluator, isFirstOff ? second : first, args)
  })
  return result
}

function inline(evaluator: Evaluator, callee: Term, closure: Closure, args: readonly Term[]): Term {
  const { recorder, stack } = evaluator
  closure.isUsed = true
  if (evaluator.fuel <= 0 || isEndless(evaluator, { closure, args })) return call(callee, args)
  const name = named(callee.alias ?? 'function')
  if (isTooDeep(evaluator)) {
    recorder.test.isCutShort ||= mayAssert(evaluator, closure)
    recorder.unfollowed.set(name.id, () => evaluator.versionOf(callee))
    return call(name, args)
  }
  if (leadsBack(evaluator, closure)) return callUnknown(evaluator, name, args)
  if (!isWorthInlining(evaluator, closure)) {
    recorder.unfollowed.set(name.id, () => evaluator.versionOf(callee))
    return callUnknown(evaluator, name, args)
  }

  const { node } = closure
  const scope = closure.scope.child(node)
  const { via, site, lastCall } = recorder
  const checks = recorder.test.checks.length
  const [awaits, pending] = [recorder.test.awaits, recorder.pending.length]
  if (callee.alias !== undefined && site !== recorder.test.site) recorder.via ??= site
  stack.push({ closure, args })
  const frame = recorder.inFrame('function', () => {
    argumentsFor(node.parameters, args).forEach(([parameter, value]) => declare(evaluator, parameter, value, scope))
    evaluator.runBlock(node.body, scope)
  })
  stack.pop()
  Object.assign(recorder, { via, site })
  if (node.isAsync && recorder.test.awaits > awaits)
    recorder.pending = [...recorder.pending.slice(0, pending), ...recorder.test.checks.slice(checks)]

  const results = [...frame.results]
  const last = results.pop()?.[1] ?? UNDEFINED
  const result = results.reduceRight((otherwise, [when, value]) => fold('?:', [when, value, otherwise]), last)
  if (callee.alias !== undefined && frame.results.length > 0) recorder.helperResults.add(result.id)
  // To expect nothing of its promise is to check that it does not reject.
  const isBarePromise =
    node.isAsync && frame.results.length === 0 && callee.alias !== undefined && recorder.lastCall !== lastCall
  return isBarePromise ? tagged(result, { place: operation('settled', ...recorder.steps.slice(-1)) }) : result
}

function argumentsFor(parameters: readonly Target[], args: readonly Term[]): (readonly [Target, Term])[] {
  const positional = args.filter(({ kind }) => kind !== 'field')
  const keywords = new Map(args.filter(({ kind }) => kind === 'field').map((arg) => [arg.name, arg]))
  return parameters.map((parameter, position) => {
    if (parameter.kind === 'operation' && parameter.operator === 'spread') {
      const isKeywords = keywords.size > 0 && position === parameters.length - 1
      return [parameter, isKeywords ? record([...keywords.values()]) : list(positional.slice(position))]
    }
    const name = keywords.size > 0 ? (namesIn(parameter)[0] ?? '') : ''
    const keyword = keywords.get(name)
    keywords.delete(name)
    return [parameter, keyword ? argOf(keyword) : (positional[position] ?? UNDEFINED)]
  })
}

function callUnknown(evaluator: Evaluator, callee: Term, args: readonly Term[]): Term {
  const { recorder, layout } = evaluator
  const target = settle(evaluator, callee)
  const plain = args.map((arg) => (arg.closure ? arg : settle(evaluator, arg)))
  const bare = call(
    target,
    plain.filter((arg) => !arg.closure),
  )
  const last = plain.at(-1)
  const isErrorFirst = ERROR_PARAMETER.test(namesIn(last?.closure?.node.parameters[0] ?? { kind: 'literal' })[0] ?? '')
  const checks = recorder.test.checks.length
  let result = bare
  // A callback that takes the error first does what `await` does, so both get the same subjects.
  if (last && isErrorFirst) {
    recorder.step(bare)
    for (const step of runCallback(evaluator, last, [thrown(bare), bare, ...argumentsOf(last, bare).slice(2)]).args)
      if (step.kind === 'call') recorder.step(step)
  } else if (bare.args.length <= plain.length) {
    result = call(
      target,
      plain.map((arg) => (arg.closure ? runCallback(evaluator, arg, argumentsOf(arg, bare)) : arg)),
    )
  }
  if (ONLY_REGISTERS.test(callee.name) && recorder.callbacks === 0 && !recorder.test.isCounted) {
    recorder.burden(recorder.test.checks.slice(checks), recorder.condition('callback', operation('called')))
  }
  recorder.called(result)
  noteWrite(result, evaluator)
  if (isRejection(callee)) recorder.abort()
  if (callee.kind === 'member') recorder.test.calls.set(operation('used', argOf(callee)).id, true)

  const isNamed = layout.isAssertion(callee)
  if (recorder.catchers === 0 || isNamed) {
    if (isNamed || SOUNDS_LIKE_ASSERTION.test(callee.name)) {
      const [subject = result, ...rest] = result.args.slice(1)
      const isImplicit = !isNamed && (callee.kind === 'member' || (callee.origin?.specifier.startsWith('.') ?? false))
      if (isNamed) recorder.check(subject, constraintOf('custom', [literal(callee.name), ...rest]))
      else recorder.check(operation('passes', result), PRESENT, { isImplicit })
    }
  }
  return result
}

/** The second argument of a promise's executor. */
const isRejection = (callee: Term): boolean =>
  isOperation(callee, 'argument 1') && holdsTerm(argOf(callee), ({ name }) => name === 'Promise')

function argumentsOf({ closure }: Term, caller: Term): Term[] {
  return closure?.node.parameters.map((_, position) => operation(`argument ${position}`, caller)) ?? []
}

/** Runs a function that something unknown may call. The result stands for the function, whatever its local names. */
export function runCallback(evaluator: Evaluator, callback: Term, args: readonly Term[]): Term {
  const { recorder } = evaluator
  const { steps, lastCall, catchers } = recorder
  const pending = recorder.pending.length
  Object.assign(recorder, { steps: [], catchers: 0 })
  recorder.callbacks += 1
  recorder.depth += 1
  const result = settle(evaluator, apply(evaluator, callback, args))
  const summary = operation('function', ...recorder.steps.filter((step) => step !== result), result)
  recorder.depth -= 1
  recorder.callbacks -= 1
  if (!recorder.isDeferred) recorder.pending.length = Math.min(pending, recorder.pending.length)
  Object.assign(recorder, { steps, lastCall, catchers })
  return tagged(summary, { alias: callback.alias })
}

export function settle(evaluator: Evaluator, value: Term): Term {
  if (!value.holdsFunction) return value
  if (value.native?.settle) return value.native.settle()
  const { closure } = value
  if (closure === undefined) {
    evaluator.fuel -= value.args.length
    if (evaluator.fuel <= 0) return value
    return withArgs(
      value,
      value.args.map((arg) => settle(evaluator, arg)),
    )
  }
  let summary = evaluator.settled.get(closure)
  if (summary === undefined && isTooDeep(evaluator)) {
    evaluator.recorder.test.isCutShort ||= mayAssert(evaluator, closure)
    return operation('function')
  }
  if (summary === undefined) {
    evaluator.settled.set(closure, operation('function'))
    evaluator.settling.push(closure)
    summary = runCallback(evaluator, value, argumentsOf(value, UNDEFINED))
    evaluator.settling.pop()
    evaluator.settled.set(closure, summary)
  }
  return summary
}

export function actionOf(evaluator: Evaluator, value: Term): Term {
  if (isOperation(value, 'function')) return value.args.findLast((arg) => arg.id !== UNDEFINED.id) ?? value
  if (!value.closure) return value
  const { recorder } = evaluator
  const { steps, lastCall } = recorder
  const pending = recorder.pending.length
  recorder.steps = []
  recorder.catchers += 1
  recorder.callbacks += 1
  const result = settle(evaluator, apply(evaluator, value, []))
  const called = recorder.lastCall === lastCall ? undefined : recorder.lastCall
  const action = result.id === UNDEFINED.id ? (recorder.steps.pop() ?? called ?? result) : result
  recorder.callbacks -= 1
  recorder.catchers -= 1
  steps.push(...recorder.steps.filter((step) => step.id !== action.id))
  recorder.steps = steps
  recorder.pending.length = Math.min(pending, recorder.pending.length)
  return action
}
