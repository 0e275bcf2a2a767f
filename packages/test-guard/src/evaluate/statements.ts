import { member, not, truthOf } from '../model/fold.js'
import { implies } from '../model/implication.js'
import { constraintOf, TRUTHY } from '../model/relations.js'
import { show } from '../model/show.js'
import {
  holdsTerm,
  isOperation,
  list,
  literal,
  named,
  operation,
  type Term,
  textOf,
  TRUE,
  UNDEFINED,
} from '../model/term.js'
import type { Check } from '../model/test.js'
import type { Block, Expression, Mark, Statement } from '../program/form.js'
import { namesIn } from '../program/walk.js'
import { runTry } from './attempts.js'
import { declare, declareLazily, stub } from './bindings.js'
import type { Evaluator } from './evaluator.js'
import { evaluate } from './expressions.js'
import { recordRange, unroll } from './loops.js'
import type { AppliedMark } from './runtime.js'
import { type Scope, valueOf } from './scope.js'

type Of<Kind> = Extract<Statement, { kind: Kind }>

const isImport = (node: Expression): boolean => node.kind === 'import' || (node.kind === 'member' && isImport(node.of))

export function runBlock(evaluator: Evaluator, block: Block, scope: Scope): void {
  const hoisted = new Set<Statement>()
  for (const statement of block) {
    if (statement.kind !== 'let' || statement.target.kind !== 'name' || statement.value?.kind !== 'function') continue
    if (scope.variables.has(statement.target.name)) continue
    run(evaluator, statement, scope)
    hoisted.add(statement)
  }
  for (const statement of block) {
    // Dead code is read only to tell a disabled check from a deleted one, which matters in the test's own file.
    if (scope.module.path !== evaluator.recorder.test.path && evaluator.recorder.isDead) return
    if (!hoisted.has(statement)) run(evaluator, statement, scope)
  }
}

function run(evaluator: Evaluator, node: Statement, scope: Scope): void {
  const { recorder } = evaluator
  const value = (expression: Expression | undefined): Term =>
    expression ? evaluate(evaluator, expression, scope) : UNDEFINED
  recorder.site = { path: scope.module.path, range: node.at }
  switch (node.kind) {
    case 'let':
      return runLet(evaluator, node, scope)
    case 'include':
      return void scope.module.includes.push(node.specifier)
    case 'do':
      return runExpression(evaluator, node.value, scope)
    case 'block':
      return runBlock(evaluator, node.body, scope.child())
    case 'if':
      return runIf(evaluator, node, scope)
    case 'each':
      return runEach(evaluator, node, scope)
    case 'while':
      return repeat(evaluator, value(node.condition), () => runBlock(evaluator, node.body, scope.child()))
    case 'try':
      return runTry(evaluator, node, scope)
    case 'return': {
      const result = value(node.value)
      result.native?.drop?.(evaluator)
      return recorder.leave('function', result)
    }
    case 'break':
      return recorder.leave('loop')
    case 'continue':
      return recorder.leave('round')
    case 'throw':
      if (recorder.callbacks === 0) return recorder.throw()
      recorder.step(operation('throw', evaluator.settle(value(node.value))))
      return recorder.abort()
    case 'fail':
      return recorder.fail()
    case 'assert':
      return runAssertion(evaluator, node, scope)
    case 'skip':
      return recorder.skip()
    case 'stub':
      return stub(evaluator, value(node.callee))
    case 'hook': {
      const hook = value(node.run)
      return evaluator.hook(node.when, hook, () => evaluator.apply(hook, parametersOf(evaluator, hook, scope, false)))
    }
    case 'suite':
      return runSuite(evaluator, node, scope)
    case 'test': {
      const [title, body] = [value(node.title), value(node.run)]
      const start = (): Term => evaluator.apply(body, parametersOf(evaluator, body, scope, node.injects ?? false))
      const marks = marksOf(evaluator, node.marks, scope)
      return evaluator.declare({ kind: 'test', title: textOf(title) ?? show(title), marks, run: start, inputs: [body] })
    }
  }
}

function runLet(evaluator: Evaluator, { target, value, length }: Of<'let'>, scope: Scope): void {
  if (value && isImport(value)) return declareLazily(evaluator, target, value, scope)
  const { recorder } = evaluator
  const pending = recorder.pending.length
  const content = value ? evaluate(evaluator, value, scope) : UNDEFINED
  const promised = recorder.pending.splice(pending)
  if (content.kind === 'call' && content.alias === undefined) recorder.step(content, true)
  if (content.closure && scope.module.path === recorder.test.path) evaluator.locals.push(content)
  if (length !== undefined && (content.kind === 'call' || content.kind === 'member'))
    recorder.check(member(content, 'length'), literal(length), { isImplicit: true })
  declare(evaluator, target, content, scope)
  const variable = target.kind === 'name' && promised.length > 0 ? scope.variables.get(target.name) : undefined
  if (variable === undefined || recorder.callbacks > 0) return
  // Whatever reads the variable may wait for its promise.
  const stored = valueOf(variable)
  recorder.unread.set(promised, recorder.condition('unawaited'))
  variable.value = () => {
    recorder.unread.delete(promised)
    return stored
  }
}

function runAssertion(evaluator: Evaluator, node: Of<'assert'>, scope: Scope): void {
  const { claim, isImplicit, isRetried, isStatic, isPrinted } = node
  const { recorder } = evaluator
  const { checks } = recorder.test
  const start = checks.length
  const value = evaluator.settle(evaluate(evaluator, claim, scope))
  const inside = checks.slice(start)
  recorder.check(value, TRUTHY, { isImplicit, isStatic, isPrinted })
  const made = checks.slice(start + inside.length)
  if (isRetried) recorder.burden(made, recorder.condition('retried', operation('eventually')))
  if (inside.length === 0 || !made.every(acceptsFailedAssertion)) return
  const direct = inside.filter(({ isNested }) => !isNested)
  recorder.burden(direct, recorder.condition('caught'))
}

/** It expects an error, and one from a failed assertion would do. */
const acceptsFailedAssertion = ({ subject, constraint }: Check): boolean =>
  isOperation(subject, 'thrown') && implies(constraintOf('type', [named('AssertionError')]), constraint)

function runExpression(evaluator: Evaluator, node: Expression, scope: Scope): void {
  const { recorder } = evaluator
  const { site } = recorder
  const pending = recorder.pending.length
  const result = evaluate(evaluator, node, scope)
  recorder.site = site
  result.native?.drop?.(evaluator)
  if (result.kind === 'call' || result.kind === 'member' || result.name === 'catch') recorder.step(result)
  const lookUp = recorder.lookUps.get(result)
  if (lookUp && node.kind === 'call') lookUp.isImplicit = false
  if (result.closure) evaluator.locals.push(result)
  if (recorder.isDeferred) return
  const floating = recorder.pending.splice(pending)
  const isWaitedFor = node.kind === 'assign' || recorder.test.isCounted || recorder.test.kind === 'suite'
  if (!isWaitedFor && recorder.callbacks === 0) recorder.burden(floating, recorder.condition('unawaited'))
}

function runIf(evaluator: Evaluator, node: Of<'if'>, scope: Scope): void {
  const { recorder } = evaluator
  const { site } = recorder
  const condition = evaluator.settle(evaluate(evaluator, node.condition, scope))
  for (const [when, block] of [
    [condition, node.then],
    [not(condition), node.otherwise],
  ] as const) {
    if (block.length === 0) continue
    const body = (): void => runBlock(evaluator, block, scope.child())
    const truth = truthOf(when)
    recorder.site = site
    if (truth) body()
    else recorder.under(recorder.condition(truth === false ? 'dead' : 'guard', when), body)
  }
}

function runEach(evaluator: Evaluator, node: Of<'each'>, scope: Scope): void {
  const { recorder } = evaluator
  const { site } = recorder
  const collection = evaluate(evaluator, node.over, scope)
  const round = (row: Term): void => {
    const inner = scope.child()
    declare(evaluator, node.target, row, inner)
    runBlock(evaluator, node.body, inner)
  }
  let isUnrolled = false
  recorder.inFrame('loop', () => {
    isUnrolled = unroll(evaluator, collection, (row) => recorder.inFrame('round', () => round(row)))
  })
  if (isUnrolled) return
  const item = operation('each', collection)
  const [checks, steps] = [recorder.test.checks.length, recorder.steps.length]
  repeat(evaluator, TRUE, () => round(item))
  const made = recorder.test.checks.slice(checks)
  recorder.site = site
  recordRange(evaluator, collection, made)
  if (collection.kind !== 'call' || made.length === 0) return
  // A loop over a result whose items nothing looks at is only a guard: it does not run if there are none.
  const done = list([
    ...recorder.steps.slice(steps),
    ...made.flatMap(({ subject, constraint }) => [subject, constraint]),
  ])
  if (!holdsTerm(done, ({ id }) => id === item.id))
    recorder.burden(made, recorder.condition('guard', member(collection, 'length')))
}

/** A loop of unknown length is read once, for all its rounds. */
function repeat({ recorder }: Evaluator, condition: Term, body: () => void): void {
  const rounds = (): unknown => recorder.inFrame('loop', () => recorder.inFrame('round', body))
  if (truthOf(condition) === false) return void recorder.under(recorder.condition('dead'), rounds)
  recorder.depth += 1
  rounds()
  recorder.depth -= 1
}

function runSuite(evaluator: Evaluator, node: Of<'suite'>, scope: Scope): void {
  const [inner, value] = [scope.child(), named(node.title)]
  evaluator.modules.suites.set(value, inner)
  scope.variables.set(node.title, { value, depth: 0 })
  const marks = marksOf(evaluator, node.marks, scope)
  const run = (): void => runBlock(evaluator, node.body, inner)
  evaluator.declare({ kind: 'suite', title: node.title, marks, run, inputs: [] })
}

function marksOf(evaluator: Evaluator, marks: readonly Mark[], scope: Scope): AppliedMark[] {
  return marks.map(({ kind, when, at }) => ({
    kind,
    when: when ? evaluate(evaluator, when, scope) : TRUE,
    site: { path: scope.module.path, range: at },
  }))
}

function parametersOf(
  evaluator: Evaluator,
  { closure }: Term,
  scope: Scope,
  injects: boolean,
  asking: readonly string[] = [],
): Term[] {
  return (closure?.node.parameters ?? []).map((parameter) => {
    const [name = ''] = namesIn(parameter)
    if (!injects || asking.includes(name)) return named(name)
    const variable = scope.find(name)
    const value = variable ? valueOf(variable) : evaluator.modules.global(name, scope)
    if (!value.closure) return value
    const args = parametersOf(evaluator, value, scope, true, [...asking, name])
    const isShared = value.closure.scope.module.path !== evaluator.recorder.test.path
    return isShared ? evaluator.sharedFixtures.apply(name, value, args) : evaluator.apply(value, args)
  })
}
