// Finds, for each check that is not kept, the new check that took its place. It scores pairs and decides nothing.
import { groupBy, oncePer } from '@jidoka/core'
import { textAt } from '../affected/sides.js'
import { alternativesOf, type Claim, isAsStrong } from '../model/claims.js'
import { rawOf } from '../model/filters.js'
import { not } from '../model/fold.js'
import { excludes, implies, strengthOf } from '../model/implication.js'
import { addToIndex } from '../model/knowledge.js'
import { hashAsWritten } from '../model/show.js'
import { accessChainOf, type Term } from '../model/term.js'
import { type Check, isCompletion, isForEachRow, type Test } from '../model/test.js'
import { isText, tokensOf } from '../model/tokens.js'
import type { Witness } from './evidence/witness.js'
import type { KeptChecks } from './kept-checks.js'
import type { Unkept } from './loss.js'
import type { Pairing } from './pair-tests.js'
import { hasOtherInput, isRerouted } from './scenario.js'
import { askedOf, type Likeness, likenessOf, shapeOf } from './subjects.js'

const SUBJECT: Readonly<Record<Likeness, number>> = {
  same: 8,
  spelt: 6,
  callee: 4,
  part: 4,
  whole: 3,
  call: 3,
  none: 0,
}
const EXPECTATION = { sameWords: 6, sharedText: 4, same: 2, asStrong: 1 }
const SAME_TEST = 5
const SAME_TEXT = 3
const SAME_CONDITIONS = 0.5
const MIN_SCORE = 8
/** Of a longer list of candidates, only this many are scored: those at about the same position. */
const WINDOW = 24

/** Gives each check its successor, if it has one. The best pairs are taken first. */
export function matchChecks(unkept: readonly Unkept[], pairing: Pairing, kept: KeptChecks, witness: Witness): Unkept[] {
  const open = unkept.filter(({ before, after, condition }) => !after && !condition && !isCompletion(before))
  if (open.length === 0) return [...unkept]
  const isCandidate = (check: Check): boolean =>
    kept.isFresh(check) &&
    check.vacuity !== 'unfinished' &&
    !isCompletion(check) &&
    !check.conditions.some(({ kind }) => kind === 'dead')
  const freshIn = (tests: readonly Test[]): Check[] => tests.flatMap(({ checks }) => checks.filter(isCandidate))
  const nearby = oncePer((partner: Test) => freshIn([partner, ...pairing.splitFrom(partner)]))
  const family = oncePer((partner: Test) => new Set([partner, ...pairing.splitFrom(partner)]))
  const index = new Map<number, Check[]>()
  for (const check of freshIn(pairing.changed)) for (const key of keysOf(check)) addToIndex(index, key, check)

  const pairs = [...groupBy(open, ({ before }) => before.test).values()].flatMap((group) =>
    group.flatMap((lost, at) => {
      const { before, partner } = lost
      const lists = keysOf(witness.renamed(before)).map((key) => windowOf(index.get(key) ?? [], 0))
      const candidates = new Set([...windowOf(partner ? nearby(partner) : [], at / group.length), ...lists.flat()])
      return [...candidates].flatMap((after) => {
        const score = scoreOf(before, after, partner !== undefined && family(partner).has(after.test), witness)
        return score >= MIN_SCORE ? { lost, after, score } : []
      })
    }),
  )
  const successors = new Map<Unkept, Check>()
  const served = new Map<Check, Check>()
  for (const { lost, after } of pairs.sort((a, b) => b.score - a.score)) {
    const isFree = kept.isSpare(after) && !served.has(after)
    if (successors.has(lost) || !(isFree || servesAgain(after, lost.before, served.get(after)))) continue
    successors.set(lost, after)
    served.set(after, lost.before)
  }
  return unkept.map((lost) => ({ ...lost, after: successors.get(lost) ?? lost.after }))
}

function keysOf(claim: Claim): number[] {
  const { subject, constraint } = claim
  const subjects = [...accessChainOf(subject).slice(0, 3), ...alternativesOf(claim).map((one) => one.subject)]
  return [...new Set([...subjects.map(({ id }) => id), rawOf(subject).id, hashAsWritten(subject), constraint.id])]
}

/** `share` says how far down the list the middle is. */
function windowOf(checks: readonly Check[], share: number): readonly Check[] {
  const start = Math.min(Math.max(0, Math.floor(share * checks.length) - WINDOW / 2), checks.length - WINDOW)
  return checks.length <= WINDOW ? checks : checks.slice(start, start + WINDOW)
}

function scoreOf(before: Check, after: Check, isNear: boolean, witness: Witness): number {
  const [was, is] = witness.comparable(before, after)
  const expectation = expectationScore(was, {
    subject: is.subject,
    constraint: askedOf(was.subject, is) ?? is.constraint,
  })
  // A guard that only narrows a type takes no other check's place, unless it asks the same or the very opposite.
  const isOpposite = shapeOf(is.subject) === shapeOf(was.subject) && excludes(is.constraint, was.constraint)
  if (after.isImplicit && expectation < EXPECTATION.same && !isOpposite) return 0

  let likeness = likenessOf(was, is)
  if (likeness === 'none' && isNear && isAsStrong(is, was) && isRerouted(before, after, witness)) likeness = 'call'
  const { base, head } = witness.change
  const isWrittenAlike = isNear && textAt(base, before.site) === textAt(head, after.site)
  // In another test, the same expression may be about another value.
  if (likeness === 'same' && !isNear && (!witness.namesProgram(was.subject) || hasOtherInput(before, after, witness)))
    likeness = 'spelt'
  // Of two that are otherwise equal, the one that runs as the old one did.
  const kindsOf = ({ conditions }: Check): string => conditions.map(({ kind }) => kind).join()
  return (
    SUBJECT[likeness] +
    expectation +
    (isNear ? SAME_TEST : 0) +
    (isWrittenAlike ? SAME_TEXT : 0) +
    (kindsOf(before) === kindsOf(after) ? SAME_CONDITIONS : 0)
  )
}

const wordsIn = oncePer((constraint: Term) => tokensOf([constraint]))

function expectationScore(before: Claim, after: Claim): number {
  const [was, is] = [before.constraint, after.constraint]
  // Many checks expect `true` or 0, and few the same name or text.
  if (implies(is, was)) return wordsIn(was).size > 0 ? EXPECTATION.sameWords : EXPECTATION.same
  const isLooserForm = wordsIn(is).size > 0 && is.name !== 'not' && implies(was, is)
  // A text that was sought inside a predicate is now the expected value.
  const had = wordsIn(was).size > 0 || strengthOf(was) > 0 ? wordsIn(was) : wordsIn(before.subject)
  if (isLooserForm || [...wordsIn(is)].some((token) => isText(token) && had.has(token))) return EXPECTATION.sharedText
  return isAsStrong(after, before) ? EXPECTATION.asStrong : 0
}

/** One new check can take the place of several: of vaguer ones, of those on its parts, or of the rows of a table. */
function servesAgain(after: Check, before: Check, served: Check | undefined): boolean {
  const strength = strengthOf(before.constraint)
  if (strengthOf(after.constraint) > strength) return likenessOf(before, after) !== 'none'
  if (after.subject.id !== before.subject.id) {
    const isWhole = accessChainOf(before.subject).some(({ id }) => id === after.subject.id)
    return isWhole || (served !== undefined && isForEachRow(after) && !isForEachRow(before))
  }
  const isOtherBranch = before.conditions.some(({ when }) =>
    served?.conditions.some((one) => not(one.when).id === when.id || not(when).id === one.when.id),
  )
  const servedVaguer = served === undefined || strengthOf(served.constraint) < strength
  return isOtherBranch || servedVaguer || implies(before.constraint, after.constraint)
}
