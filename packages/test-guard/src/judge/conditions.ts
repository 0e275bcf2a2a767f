import { oncePer } from '@jidoka/core'
import { type Claim, claimsOfCondition } from '../model/claims.js'
import { fold, not, truthOf } from '../model/fold.js'
import { strengthOf } from '../model/implication.js'
import { Knowledge } from '../model/knowledge.js'
import { negate } from '../model/relations.js'
import { surfaceOf } from '../model/show.js'
import { argOf, fieldOf, literal, NULL, type Term, UNDEFINED } from '../model/term.js'
import { type Check, type Condition, isLive, neverHolds, type Test } from '../model/test.js'
import { isText, tokensOf } from '../model/tokens.js'

export interface Hindrance {
  readonly condition: Condition
  /** False if it may only have taken the place of another, or has a counterpart that checks the other case. */
  readonly isSure: boolean
}

export const knowledgeOf = oncePer((test: Test) => new Knowledge(test.checks.filter(({ vacuity }) => !vacuity)))
const claimsIn = oncePer((condition: Condition) => claimsOfCondition(condition.when))
const claimsOfAll = (conditions: readonly Condition[]): Claim[] => conditions.flatMap(claimsIn)

/** What now keeps something in `test` from counting, and did not before. */
export function hindranceOf(
  before: readonly Condition[],
  after: readonly Condition[],
  test: Test,
): Hindrance | undefined {
  if (after.length === 0) return undefined
  const fatal = after.find(neverHolds)
  if (fatal) return { condition: fatal, isSure: true }

  const [had, has] = [new Knowledge(claimsOfAll(before)), new Knowledge(claimsOfAll(after))]
  // A guard that another check makes sure of only narrows a type.
  const isAssured = (claim: Claim, condition: Condition): boolean =>
    (strengthOf(claim.constraint) === 0 ? [NULL, UNDEFINED].map(negate) : [claim.constraint]).some((constraint) =>
      knowledgeOf(test).proof({ ...claim, constraint }, ({ conditions }) => !conditions.includes(condition)),
    )
  const added = after
    .filter((condition) => truthAsWritten(condition) !== true)
    .flatMap((condition) =>
      claimsIn(condition).flatMap((claim) =>
        had.proof(claim) || isAssured(claim, condition) ? [] : { claim, condition },
      ),
    )
  const dropped = claimsOfAll(before).filter((claim) => !has.proof(claim))
  const isCarried = ({ claim }: (typeof added)[number]): boolean =>
    dropped.some(
      (old) =>
        surfaceOf(old.subject) === surfaceOf(claim.subject) &&
        old.constraint.id === claim.constraint.id &&
        claim.subject.name !== 'any',
    )
  const real = added.filter((one) => !isCarried(one))
  const worst = real.find(({ condition }) => condition.kind !== 'retried') ?? real[0]
  if (worst === undefined) return undefined
  const { condition } = worst
  const readsAsBefore = before.some(
    ({ kind, when }) => kind === condition.kind && surfaceOf(when) === surfaceOf(condition.when),
  )
  const isExchanged =
    readsAsBefore || (added.length <= dropped.length && !before.some((old) => isWidened(old, condition)))
  return { condition, isSure: !isExchanged && condition.kind !== 'caught' && !hasCounterpart(condition, test) }
}

/** A skip now looks for all the texts that it did, and for more. */
function isWidened(before: Condition, after: Condition): boolean {
  const [had = [], has = []] = [before, after].map(({ when }) => [...tokensOf([when])].filter(isText))
  const isSkip = before.kind === 'skip' && after.kind === 'skip'
  return isSkip && had.length > 0 && has.length > had.length && had.every((text) => has.includes(text))
}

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
      .flatMap(({ subject }) => [subject.id, surfaceOf(subject)]),
  )
  return test.checks.some(
    (check: Check) =>
      isLive(check) &&
      (guarded.has(check.subject.id) || guarded.has(surfaceOf(check.subject))) &&
      check.conditions.some(isOpposite),
  )
}
