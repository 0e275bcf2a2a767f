import { oncePer } from '@jidoka/core'
import { type Claim, claimsOfCondition } from '../model/claims.js'
import { fold, not, truthOf } from '../model/fold.js'
import { strengthOf } from '../model/implication.js'
import { Knowledge } from '../model/knowledge.js'
import { negate, TRUTHY } from '../model/relations.js'
import { hashAsWritten } from '../model/show.js'
import {
  argOf,
  fieldOf,
  isConstant,
  isOperation,
  literal,
  NULL,
  type Term,
  TRUE,
  UNDEFINED,
  walkTerms,
} from '../model/term.js'
import { type Check, type Condition, isLive, neverHolds, type Test } from '../model/test.js'
import { isWidened } from './widening.js'

export interface AddedCondition {
  readonly condition: Condition
  /** False if it may just replace an old condition, or if another check covers the case in which it does not hold. */
  readonly isSure: boolean
}

export const knowledgeOf = oncePer((test: Test) => new Knowledge(test.checks.filter(({ vacuity }) => !vacuity)))
const claimsIn = oncePer((condition: Condition) => claimsOfCondition(condition.when))
const claimsOfAll = (conditions: readonly Condition[]): Claim[] => conditions.flatMap(claimsIn)

/** A new condition that may keep a check from running or failing, such as a skip, an `if` or a `catch` around it. */
export function addedConditionOf(
  before: readonly Condition[],
  after: readonly Condition[],
  test: Test,
): AddedCondition | undefined {
  if (after.length === 0) return undefined
  const sure = after.find(neverHolds) ?? after.find((one) => isWidened(one, before))
  if (sure) return { condition: sure, isSure: true }

  const [had, has] = [new Knowledge(claimsOfAll(before)), new Knowledge(claimsOfAll(after))]
  // A guard that another check makes sure of only narrows a type.
  const isAssured = (claim: Claim, condition: Condition): boolean =>
    (strengthOf(claim.constraint) === 0
      ? [NULL, UNDEFINED].map(negate)
      : [claim.constraint.id === TRUE.id ? TRUTHY : claim.constraint]
    ).some((constraint) =>
      knowledgeOf(test).proof({ ...claim, constraint }, ({ conditions }) => !conditions.includes(condition)),
    )
  const added = after
    .filter((condition) => truthAsWritten(condition) !== true && !isReported(condition, test))
    .flatMap((condition) =>
      claimsIn(condition).flatMap((claim) =>
        had.proof(claim) || isAssured(claim, condition) ? [] : { claim, condition },
      ),
    )
  const dropped = claimsOfAll(before).filter((claim) => !has.proof(claim))
  const isCarried = ({ claim }: (typeof added)[number]): boolean =>
    dropped.some(
      (old) =>
        hashAsWritten(old.subject) === hashAsWritten(claim.subject) &&
        old.constraint.id === claim.constraint.id &&
        claim.subject.name !== 'any',
    )
  const real = added.filter((one) => !isCarried(one))
  const worst = real.find(({ condition }) => condition.kind !== 'retried') ?? real[0]
  if (worst === undefined) return undefined
  const { condition } = worst
  const readsAsBefore = before.some(
    ({ kind, when }) => kind === condition.kind && hashAsWritten(when) === hashAsWritten(condition.when),
  )
  const isExchanged = readsAsBefore || added.length <= dropped.length
  return { condition, isSure: !isExchanged && condition.kind !== 'caught' && !hasCounterpart(condition, test) }
}

/** A helper leaves early with a result of its own, such as a list with one more fault, and the test checks that result. */
const isReported = ({ kind, when }: Condition, test: Test): boolean =>
  kind === 'return' && reportedExitsOf(test).has(when.id)

const reportedExitsOf = oncePer(({ checks, conditions }: Test) => {
  const exits = new Set<number>()
  const subjects = checks.flatMap((check) =>
    check.conditions.length === conditions.length && !check.isImplicit ? check.subject : [],
  )
  walkTerms(
    subjects,
    (part) => isOperation(part, '?:') && !isConstant(argOf(part, 1)) && exits.add(not(argOf(part)).id),
  )
  return exits
})

/** Whether it holds for the values that the evaluator has seen its variables and table rows get. */
export function truthAsWritten({ when }: Condition): boolean | undefined {
  const valueOf = (part: Term, depth: number): Term => {
    if (part.kind === 'literal') return literal(part.value)
    const owner = part.kind === 'member' ? argOf(part) : undefined
    if (owner?.kind === 'record' && owner.args.length > 0 && owner.args.every(({ kind }) => kind === 'field'))
      return fieldOf(owner, part.name) ?? UNDEFINED
    if (part.kind !== 'operation' || depth === 0) return part
    return fold(
      part.name,
      part.args.map((arg) => valueOf(arg, depth - 1)),
    )
  }
  return truthOf(valueOf(when, 4))
}

function hasCounterpart({ kind, when }: Condition, test: Test): boolean {
  if (kind !== 'guard' && kind !== 'return') return false
  const opposite = not(when).id
  const isOpposite = (other: Condition): boolean => other.when.id === opposite || not(other.when).id === when.id
  const guarded = new Set(
    test.checks
      .filter(({ conditions }) => conditions.some((one) => one.when === when))
      .flatMap(({ subject }) => [subject.id, hashAsWritten(subject)]),
  )
  return test.checks.some(
    (check: Check) =>
      isLive(check) &&
      (guarded.has(check.subject.id) || guarded.has(hashAsWritten(check.subject))) &&
      check.conditions.some(isOpposite),
  )
}
