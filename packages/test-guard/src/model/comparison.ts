// How two constraints on one value relate.
import { compareBounds } from './bounds.js'
import { excludes, implies, partsOf, strengthOf } from './implication.js'
import { ABSENT, FALSY, negate } from './relations.js'
import { argOf, holdsTerm, isConstant, isMatcher, literal, matcher, NULL, numberOf, type Term } from './term.js'

/** Frameworks' default tolerances differ by this share of the value. */
const ROUNDING = 1.001e-6

export function compareConstraints(before: Term, after: Term): 'kept' | 'weaker' | 'other' | 'unknown' {
  if (implies(after, before)) return 'kept'
  const bounds = compareBounds(before, after)
  if (bounds) return bounds
  // The old value is now a field of the new one, as an error's cause is.
  const isWrapped = holdsTerm(
    after,
    (part) =>
      part.kind === 'field' &&
      [argOf(part), argOf(argOf(part))].some(({ id }) => id === before.id) &&
      !implies(before, after),
  )
  if (isWrapped || isOtherShape(before, after) || isOtherType(before, after)) return 'other'
  const isUnread = after.name.startsWith('custom') && argOf(after).id === before.id
  if (isUnread || differsByRounding(before, after)) return 'unknown'
  return isLooser(before, after) ? 'weaker' : differsInWriting(before, after) ? 'other' : 'unknown'
}

/** It lets through more values, or is a vaguer kind of constraint at some place. */
function isLooser(before: Term, after: Term): boolean {
  if (implies(after, before)) return false
  if (implies(before, after)) return true
  const isNegative = (value: Term): boolean =>
    implies(value, ABSENT) || value.id === FALSY.id || value.value === false || value.value === 0
  if (
    after.id === negate(before).id ||
    isNegative(before) ||
    (implies(NULL, before) && !implies(NULL, after)) ||
    isNegative(after) ||
    (isMatcher(after, 'not') && strengthOf(after) > 0)
  )
    return false
  // A new value that is not whole can only be checked with a tolerance.
  if (isMatcher(after, 'near') && excludes(before, after)) return false
  if (strengthOf(after) < strengthOf(before)) return true
  if (isMatcher(before, 'near') && isMatcher(after, 'near'))
    return Number(argOf(after, 1).value) > Number(argOf(before, 1).value)
  const whole = isMatcher(before, 'fields') ? argOf(before) : before
  if (whole.kind === 'list') {
    return (
      after.kind === 'list' &&
      whole.args.length === after.args.length &&
      whole.args.some((item, at) => isLooser(item, argOf(after, at)))
    )
  }
  return (
    whole.kind === 'record' &&
    whole.args.some((part) => partsOf(after, part.name).some((now) => isLooser(argOf(part), now)))
  )
}

/** A pattern for the whole of a text, which the old text does not match, is how a generated value is pinned. */
function isOtherShape(before: Term, after: Term): boolean {
  const pattern = argOf(after)
  return (
    isMatcher(after, 'matches') &&
    pattern.kind === 'regex' &&
    /^\^[^]*\$$/.test(pattern.name) &&
    excludes(before, after)
  )
}

/** A bound on a number cannot be kept once the value is a text. */
function isOtherType(before: Term, after: Term): boolean {
  const typesOf = (constraint: Term): string =>
    ['string', 'number', 'boolean'].filter((type) => implies(constraint, matcher('type', literal(type)))).join()
  return (
    typesOf(before) !== '' && typesOf(after) !== '' && typesOf(before) !== typesOf(after) && before.kind === 'matcher'
  )
}

/** A tolerance that is wider, and still allows only for rounding. */
function differsByRounding(before: Term, after: Term): boolean {
  if (!isMatcher(before, 'near') || !isMatcher(after, 'near') || argOf(before).id !== argOf(after).id) return false
  return (numberOf(after.args[1]) ?? Infinity) <= ROUNDING * Math.abs(numberOf(argOf(after)) ?? 1)
}

/** Somewhere, one value that is written out has become another. Two computed values may well be the same one. */
function differsInWriting(before: Term, after: Term): boolean {
  if (before.id === after.id) return false
  const isSpelt = (value: Term): boolean =>
    isConstant(value) || (value.kind === 'matcher' && !value.name.startsWith('custom') && value.args.every(isSpelt))
  if (isSpelt(before) && isSpelt(after)) return true
  if (isMatcher(before, 'not') !== isMatcher(after, 'not')) return true
  if (before.kind !== after.kind) return false
  if (before.name !== after.name) return before.kind === 'member' && argOf(before).id === argOf(after).id
  if (before.args.length !== after.args.length) return before.kind === 'list' || before.kind === 'record'
  return before.args.some((part, at) => differsInWriting(part, argOf(after, at)))
}
