// How the subject of a new check stands to that of an old one.
import { once, oncePer } from '@jidoka/core'
import { alternativesOf, type Claim, isAsStrong, mustNotThrow } from '../model/claims.js'
import { isMatchedPart, rawOf } from '../model/filters.js'
import { hash } from '../model/hash.js'
import { implies } from '../model/implication.js'
import { Knowledge } from '../model/knowledge.js'
import { resultOfCallback } from '../model/projections.js'
import { ABSENT } from '../model/relations.js'
import { hashAsWritten } from '../model/show.js'
import {
  argOf,
  contains,
  fieldOf,
  holdsTerm,
  isConstant,
  isMatcher,
  isOperation,
  list,
  literal,
  ownersOf,
  record,
  accessChainOf,
  type Term,
  textOf,
  UNDEFINED,
} from '../model/term.js'
import { isText, spellingOf, tokensOf } from '../model/tokens.js'

/**
 * - `same`: the same value, perhaps filtered, or inside a whole that says something about it.
 * - `spelt`: written as before, over a set-up that differs.
 * - `callee`: the same function with other arguments.
 * - `part`, `whole`: a member of the old value, or a value that the old one is a member of.
 * - `call`: another look at the result of the same call, with a check that is as strong.
 */
export type Likeness = 'same' | 'spelt' | 'callee' | 'part' | 'whole' | 'call' | 'none'

const idOf = ({ id }: Term): number => id

export function likenessOf(was: Claim, is: Claim): Likeness {
  if (askedBy(idOf, was.subject, is) || rawOf(was.subject).id === rawOf(is.subject).id) return 'same'
  if (isAlternative(was, is)) return 'same'
  if (askedBy(hashAsWritten, was.subject, is)) return 'spelt'
  if (shapeOf(was.subject) === shapeOf(is.subject) || isFlipped(was, is)) return 'callee'
  if (partOf(was, is)) return 'part'
  const isVaguer = !isAsStrong(is, was)
  const isWhole = ownersOf(was.subject).some((owner) => isAlike(owner, is.subject))
  // A partial match that leaves the old member out says nothing about it.
  if (mustNotThrow(is) && accessChainOf(was.subject).some(({ id }) => id === argOf(is.subject).id)) return 'whole'
  if (isWhole) return isVaguer || is.constraint.kind !== 'matcher' ? 'whole' : 'none'
  // Another member of the same value is another matter, unless the very names or texts are expected of it.
  if (ownersOf(was.subject).at(-1)?.id === ownersOf(is.subject).at(-1)?.id)
    return implies(is.constraint, was.constraint) && tokensOf([was.constraint]).size > 0 ? 'call' : 'none'
  const result = resultOf(was.subject)
  return result && !isVaguer && contains(is.subject, result) ? 'call' : 'none'
}

/** What a new claim asks of the old subject, or of one that differs from it only in its input. */
export function askedOf(subject: Term, is: Claim): Term | undefined {
  const isSameCall = rawOf(subject).id === rawOf(is.subject).id || shapeOf(subject) === shapeOf(is.subject)
  return askedBy(idOf, subject, is) ?? askedBy(hashAsWritten, subject, is) ?? (isSameCall ? is.constraint : undefined)
}

function askedBy(keyOf: (value: Term) => number, subject: Term, is: Claim): Term | undefined {
  const owner = ownersOf(subject).find((one) => keyOf(one) === keyOf(is.subject))
  if (owner === undefined || owner === subject) return owner && is.constraint
  return new Knowledge([{ ...is, subject: owner }]).about(subject)[0]?.[0]
}

/** Where the old claim was about a whole and the new one is about a part of it: that whole, as the new one has it. */
export function partOf(was: Claim, is: Claim): { whole: Term; isPartial: boolean } | undefined {
  const { subject, constraint } = was
  const whole = accessChainOf(is.subject).find((one, at) => at > 0 && isAlike(one, subject))
  const hasParts =
    ['record', 'list'].includes(constraint.kind) || textOf(constraint) !== undefined || isMatcher(constraint, 'fields')
  const isImplied = whole && isMatcher(constraint, 'contains') && new Knowledge([was]).proof(is) !== undefined
  if (!whole || !(hasParts || isImplied)) return undefined
  const isEmptied = is.subject.name === 'length' && is.constraint.value === 0
  return { whole, isPartial: is.subject.name === 'length' && !isEmptied }
}

const isAlike = (one: Term, other: Term): boolean => one.id === other.id || hashAsWritten(one) === hashAsWritten(other)

const resultOf = (subject: Term): Term | undefined => accessChainOf(subject).find(({ kind }) => kind === 'call')

/** What is called and read, whatever the arguments. */
export const shapeOf = oncePer((subject: Term): number =>
  hash(
    accessChainOf(subject)
      .map(({ kind, name }) => (kind === 'literal' ? '' : name))
      .join(' '),
  ),
)

/** A call that had to throw now has to return, or the other way round. */
export function isFlipped(was: Claim, is: Claim): boolean {
  const mustThrow = ({ subject, constraint }: Claim): boolean =>
    ownersOf(subject).some(({ name }) => name === 'thrown') && !implies(constraint, ABSENT)
  const result = resultOf(was.subject)
  return result !== undefined && result.id === resultOf(is.subject)?.id && mustThrow(was) !== mustThrow(is)
}

/** Harmless fallbacks: `expect(total() ?? 0).toBe(3)` still fails when `total()` gives nothing. */
const EMPTY_VALUES = [UNDEFINED, literal(''), literal(0), list([]), record([])]

/** The old subject now loses something before it is looked at. */
export function isFiltered(before: Claim, after: Claim): boolean {
  // A pattern is applied to what a pattern has just picked out.
  if (isMatcher(after.constraint, 'matches') && isMatchedPart(after.subject) && !isMatchedPart(before.subject))
    return true
  const [was, is] = [rawOf(before.subject), rawOf(after.subject)]
  const isRewritten =
    shapeOf(was.root) === shapeOf(is.root) && hashAsWritten(before.subject) !== hashAsWritten(after.subject)
  if (is.losses <= was.losses || (is.id !== was.id && !isRewritten)) return false
  // What a stretch of a text or list holds, the whole holds too.
  if (isMatcher(after.constraint, 'contains') && is.losses - is.cuts <= was.losses - was.cuts) return false
  return is.losses - is.emptyFallbacks > was.losses || EMPTY_VALUES.some((value) => implies(value, after.constraint))
}

const alternativesAsWritten = oncePer((claim: Claim) =>
  alternativesOf(claim).map(({ subject, constraint }) => hash('', [hashAsWritten(subject), constraint.id])),
)

/** The old claim is now only one of several ways to pass. */
export function isAlternative(before: Claim, after: Claim): boolean {
  const [had, has] = [alternativesAsWritten(before), alternativesAsWritten(after)]
  if (had.length > 1) return has.length > had.length && had.every((one) => has.includes(one))
  const texts = once(() => [...tokensOf([before.constraint])])
  const isOldClaim = ({ subject, constraint }: Claim): boolean =>
    subject.id === before.subject.id ||
    (texts().length > 0 &&
      contains(subject, before.subject) &&
      [...tokensOf([subject, constraint])].some(
        (token) => isText(token) && texts().some((old) => old.includes(spellingOf(token))),
      ))
  const hasChoice = ({ subject }: Claim): boolean =>
    isOperation(subject, 'any') || isOperation(resultOfCallback(subject) ?? subject, '||')
  const isNew = isOperation(after.subject, 'any') || !hasChoice(before)
  return isNew && hasChoice(after) && alternativesOf(after).some(isOldClaim)
}

/** The expected value now comes from the very result that it is compared with. */
export function isDerived(before: Claim, after: Claim): boolean {
  const isResult = (value: Term): boolean =>
    value.id === after.subject.id || (value.kind === 'member' && argOf(value).id === after.subject.id)
  return (
    resultOf(after.subject) !== undefined &&
    holdsTerm(after.constraint, isResult) &&
    !contains(before.constraint, before.subject)
  )
}

/** Where a value was written out, the result now stands for itself. A field that is new asks no less than before. */
export function isEchoed(was: Term, is: Term, subject: Term): boolean {
  if (is.id === subject.id) return true
  if (ownersOf(is).some(({ id }) => id === subject.id)) return isConstant(was)
  if (was.kind !== is.kind || was.name !== is.name) return false
  return is.args.some((part, at) => {
    const [old, now] = part.kind === 'field' ? [fieldOf(was, part.name), argOf(part)] : [was.args[at], part]
    const isInPlace = part.kind === 'field' || was.args.length === is.args.length
    return old !== undefined && isInPlace && old.id !== now.id && isEchoed(old, now, subject)
  })
}
