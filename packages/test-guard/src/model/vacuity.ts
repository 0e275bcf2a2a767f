import { alternativesOf, type Claim } from './claims.js'
import { member } from './fold.js'
import { excludes, implies, strengthOf } from './implication.js'
import { receiverOf } from './projections.js'
import { negate } from './relations.js'
import {
  argOf,
  calleeName,
  holdsTerm,
  isConstant,
  isMatcher,
  isOperation,
  literal,
  matcher,
  type Term,
} from './term.js'
import type { Vacuity } from './test.js'

/** Why a claim holds, or fails, whatever the program does. */
export function vacuityOf(claim: Claim): Vacuity | 'impossible' | undefined {
  const { subject, constraint } = claim
  if (isCanned(subject) && strengthOf(constraint) > 0) return 'canned'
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

/** It is about a list or record that the tests spell out, and holds unless something changes that. */
export function holdsAsWritten({ subject, constraint }: Claim): boolean {
  const valueOf = (part: Term): Term | undefined => {
    if (isOperation(part, 'stored')) return argOf(part)
    const owner = part.kind === 'member' ? valueOf(argOf(part)) : undefined
    return owner && member(owner, part.name)
  }
  const value = valueOf(subject)
  return value !== undefined && isConstant(value) && implies(value, constraint)
}

/** A call of a mock function that the test has just told what to answer. */
function isCanned(subject: Term): boolean {
  const mock = subject.kind === 'call' ? receiverOf(argOf(subject), 'mockReturnValue', 'mockResolvedValue') : undefined
  return mock !== undefined && calleeName(mock) === 'fn'
}

function isReadTwice(one: Term, other: Term): boolean {
  if (one.kind !== 'member' || one.id !== other.id || one.alias || other.alias) return false
  return argOf(one) === argOf(other) || isReadTwice(argOf(one), argOf(other))
}

function holdsByForm({ subject, constraint }: Claim): boolean {
  const isAlwaysThere =
    subject.kind === 'record' || (subject.kind === 'operation' && /^(typeof|function)$/.test(subject.name))
  if (isAlwaysThere) return strengthOf(constraint) === 0
  if (isMatcher(constraint, 'matches'))
    return /^(\.\*|\[\\s\\S\]\*|\(\?:\))?$/.test(argOf(constraint).name) && argOf(constraint).kind === 'regex'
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
