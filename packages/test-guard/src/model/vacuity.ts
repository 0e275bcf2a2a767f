import { alternativesOf, type Claim } from './claims.js'
import { excludes, implies, strengthOf } from './implication.js'
import { negate } from './relations.js'
import { argOf, holdsTerm, isConstant, isMatcher, isOperation, literal, matcher, type Term } from './term.js'
import type { Vacuity } from './test.js'

/** Why a claim holds, or fails, whatever the program does. */
export function vacuityOf(claim: Claim): Vacuity | 'impossible' | undefined {
  const { subject, constraint } = claim
  if (isOperation(subject, 'any')) return isExhaustive(alternativesOf(claim)) ? 'always' : undefined
  if (isConstant(subject)) {
    if (holdsTerm(matcher('pair', subject, constraint), ({ place }) => place !== undefined)) return undefined
    return implies(subject, constraint) ? 'constant' : excludes(subject, constraint) ? 'impossible' : undefined
  }
  // Two calls may differ, and so may a member and a copy of it from earlier. The very same value cannot.
  if (subject === constraint) return 'self'
  if (isReadTwice(subject, constraint)) return 'self'
  if (isMatcher(constraint, 'anyOf') && isExhaustive(constraint.args.map((part) => ({ subject, constraint: part })))) {
    return 'always'
  }
  return holdsByForm(claim) ? 'always' : undefined
}

function isReadTwice(one: Term, other: Term): boolean {
  if (one.kind !== 'member' || one.id !== other.id || one.alias || other.alias) return false
  return argOf(one) === argOf(other) || isReadTwice(argOf(one), argOf(other))
}

function holdsByForm({ subject, constraint }: Claim): boolean {
  if (isOperation(subject, 'typeof')) return strengthOf(constraint) === 0
  if (isMatcher(constraint, 'contains') && argOf(constraint).value === '') return !argOf(constraint).place
  const isLength = subject.kind === 'member' && subject.name === 'length'
  return isLength && isMatcher(constraint, '>') && implies(matcher('>=', literal(0)), constraint)
}

function isExhaustive(alternatives: readonly Claim[]): boolean {
  return alternatives.some(
    (one) =>
      (vacuityOf(one) ?? 'impossible') !== 'impossible' ||
      alternatives.some(
        (other) => other.subject.id === one.subject.id && other.constraint.id === negate(one.constraint).id,
      ),
  )
}
