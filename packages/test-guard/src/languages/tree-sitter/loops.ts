import type { Block, Expression, Range } from '../../program/form.js'
import { each, lastName, literal, operation, scoped } from '../../program/build.js'

/** A C-style `for`. One that counts up by one is a loop over a range, which the evaluator can unroll. */
export function countedLoop(start: Block, condition: Expression, update: Block, body: Block, at: Range): Block {
  const [[first], [step]] = [start, update]
  const [counter, limit] = condition.kind === 'operation' && /^<=?$/.test(condition.operator) ? condition.operands : []
  const next = step?.kind === 'do' && step.value.kind === 'assign' ? step.value.value : undefined
  const [, stride] = next?.kind === 'operation' && next.operator === '+' ? next.operands : []
  const isCounting = start.length === 1 && stride?.kind === 'literal' && stride.value === 1
  if (!isCounting || first?.kind !== 'let' || !first.value || !limit || lastName(counter) !== lastName(first.target)) {
    return [scoped([...start, { kind: 'while', condition, body: [...body, ...update], at }], at)]
  }
  const isInclusive = condition.kind === 'operation' && condition.operator === '<='
  return [
    each(
      first.target,
      operation('range', first.value, isInclusive ? operation('+', limit, literal(1)) : limit),
      body,
      at,
    ),
  ]
}
