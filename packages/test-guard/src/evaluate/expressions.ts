import { oncePer } from '@jidoka/core'
import { fold, index, listOf, member, not, recordOf, spreadOut, truthOf } from '../model/fold.js'
import { allOf, constraintOf, having, negate } from '../model/relations.js'
import {
  argOf,
  field,
  isConstant,
  isMatcher,
  literal,
  NULL,
  operation,
  regex,
  type Term,
  term,
  thrown,
  UNDEFINED,
  tagged,
} from '../model/term.js'
import type { CallExpression, Expression } from '../program/form.js'
import { languageOf } from '../program/layout.js'
import { assign } from './bindings.js'
import { apply } from './calls.js'
import type { Evaluator } from './evaluator.js'
import { applyMethod } from './methods.js'
import { combinePromises } from './promises.js'
import { type Scope, valueOf } from './scope.js'

const FUNCTION = term('function', '')
const literalOf = oncePer(({ value }: Extract<Expression, { kind: 'literal' }>) => literal(value))

export function evaluate(evaluator: Evaluator, node: Expression, scope: Scope): Term {
  evaluator.fuel -= 1
  const value = (child: Expression): Term => evaluate(evaluator, child, scope)
  switch (node.kind) {
    case 'literal':
      return literalOf(node)
    case 'regex':
      return regex(node.source, node.flags)
    case 'name': {
      const variable = scope.find(node.name)
      return variable ? valueOf(variable) : evaluator.modules.global(node.name, scope)
    }
    case 'member':
      return readMember(evaluator, value(node.of), node.name, scope)
    case 'index': {
      const [of, key] = [value(node.of), value(node.key)]
      return key.kind === 'literal' ? readMember(evaluator, of, String(key.value), scope) : index(of, key)
    }
    case 'call':
      return evaluateCall(evaluator, node, scope)
    case 'named':
      return field(node.name, value(node.value))
    case 'list':
      return charged(evaluator, listOf(node.items.map(value)))
    case 'record':
      return recordOf(node.fields.map((part) => [part.key && value(part.key), value(part.value)]))
    case 'operation':
      return evaluateOperation(evaluator, node.operator, node.operands, scope)
    case 'function':
      return tagged(FUNCTION, { holdsFunction: true, closure: { node, scope, isUsed: false } })
    case 'matcher':
      return constraintOf(node.relation, node.args.map(value))
    case 'import':
      return evaluator.modules.import({ from: scope.module.path, specifier: node.specifier })
    case 'assign': {
      const assigned = value(node.value)
      assign(evaluator, node.target, assigned, scope)
      return assigned
    }
  }
}

export function readMember(evaluator: Evaluator, of: Term, name: string, scope: Scope): Term {
  if (of.kind === 'module') return evaluator.modules.member(of, name)
  if (of.native) return of.native.member?.(name, evaluator) ?? member(of, name)
  if (of.name === '?:' && of.args.some((arg) => arg.native)) {
    const branches = of.args.slice(1).map((branch) => readMember(evaluator, branch, name, scope))
    return fold('?:', [argOf(of), ...branches])
  }
  if (name === 'default' && of.place?.kind === 'module') return of
  const declared = evaluator.modules.suites.get(of)?.variables.get(name)
  if (declared) return valueOf(declared)
  return languageOf(scope.module.path)?.frameworks?.member(of, name, evaluator) ?? member(of, name)
}

function evaluateCall(evaluator: Evaluator, node: CallExpression, scope: Scope): Term {
  const { callee: target } = node
  const { recorder } = evaluator
  const earlier = recorder.pending.length
  const receiver = target.kind === 'member' ? evaluate(evaluator, target.of, scope) : undefined
  const promised = recorder.pending.slice(earlier)
  const outer = recorder.site
  const site = { path: scope.module.path, range: node.at }
  const callee =
    receiver && target.kind === 'member'
      ? readMember(evaluator, receiver, target.name, scope)
      : evaluate(evaluator, target, scope)
  // A promise that is handed on may be awaited by whatever gets it.
  const pending = recorder.pending.length
  const args = spreadOut(node.args.map((arg) => evaluate(evaluator, arg, scope)))
  const handed = recorder.pending.splice(pending)

  recorder.site = site
  if (receiver?.name === 'Promise' && target.kind === 'member') combinePromises(recorder, target.name, handed)
  const isMethod = receiver && target.kind === 'member' && !callee.closure && !callee.native
  const result =
    (isMethod
      ? applyMethod(evaluator, { receiver, name: target.name, args, holder: target.of, scope, promised })
      : undefined) ?? apply(evaluator, callee, args, node.types)
  recorder.site = outer
  return result
}

function evaluateOperation(evaluator: Evaluator, operator: string, nodes: readonly Expression[], scope: Scope): Term {
  const { recorder } = evaluator
  const pending = recorder.pending.length
  const [head, ...rest] = nodes
  if (head === undefined) return fold(operator, [])
  const checks = recorder.test.checks.length
  const { site } = recorder
  const first = evaluate(evaluator, head, scope)
  if (operator === 'detached') {
    recorder.burden(recorder.test.checks.slice(checks), {
      kind: 'unawaited',
      when: operation('finishes in time'),
      site,
    })
    return first
  }
  if (operator === 'thrown') return thrown(evaluator.actionOf(first))
  if (operator === 'outcome') return evaluator.actionOf(first)
  if (operator === 'unwrap') {
    if (!isConstant(first)) recorder.check(first, allOf([having('err', NULL), negate(NULL)]), { isImplicit: true })
    return first
  }
  if (operator === 'await') {
    recorder.pending.length = Math.min(pending, recorder.pending.length)
    recorder.test.awaits += 1
    // What a variable resolves to need not be the very value that it holds.
    if (head.kind === 'name' && first.kind === 'call') return tagged(first, {})
  }
  const isLazy = operator === '&&' || operator === '||' || operator === '?:'
  const others = rest.map((node, position) => {
    if (!isLazy) return evaluate(evaluator, node, scope)
    const when = operator === '||' || position === 1 ? not(first) : first
    if (truthOf(when)) return evaluate(evaluator, node, scope)
    let result = UNDEFINED
    const guard = recorder.condition(truthOf(when) === false ? 'dead' : 'guard', when)
    recorder.under(guard, () => (result = evaluate(evaluator, node, scope)))
    return result
  })
  const isThrowing = (operator === '==' || operator === '!=') && others.some((other) => isMatcher(other, 'throws'))
  return fold(operator, [isThrowing ? evaluator.actionOf(first) : first, ...others])
}

/** A list that grows by one item in each round of a loop is copied each time. */
function charged(evaluator: Evaluator, items: Term): Term {
  if (!evaluator.isSummarising) evaluator.fuel -= items.args.length / 16
  return items
}
