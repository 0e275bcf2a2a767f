// Brings every way of saying a thing to one form: a subject and a constraint on it.
import { isUnstable, member } from './fold.js'
import { implies, strengthOf } from './implication.js'
import { receiverOf, resultOfCallback } from './projections.js'
import { ABSENT, constraintOf, FALSY, negate, PRESENT, type Relation, TRUTHY } from './relations.js'
import { hash } from './hash.js'
import {
  argOf,
  FALSE,
  fieldOf,
  isConstant,
  isMatcher,
  isOperation,
  itemsOf,
  literal,
  matcher,
  numberOf,
  operation,
  accessChainOf,
  type Term,
  textOf,
  thrown,
  TRUE,
  tagged,
} from './term.js'

export interface Claim {
  readonly subject: Term
  readonly constraint: Term
}

export const claimId = ({ subject, constraint }: Claim): number => hash('claim', [subject.id, constraint.id])

/** It asks only that a call does not throw. */
export const mustNotThrow = ({ subject, constraint }: Claim): boolean =>
  isOperation(subject, 'thrown') && implies(constraint, ABSENT)

/** It pins down as much as the other, where a part or a pattern is enough to stand for an exact value. */
export function isAsStrong(claim: Claim, other: Claim): boolean {
  const [strength = 0, wanted = 0] = [claim, other].map((one) => (mustNotThrow(one) ? 0 : strengthOf(one.constraint)))
  return strength >= Math.min(2, wanted)
}

const MIRRORED: Readonly<Record<string, string>> = { '<': '>', '<=': '>=', '>': '<', '>=': '<=' }

/** Methods that ask a question of their receiver, in any of the languages. */
const QUESTIONS = new Map<string, Relation>([
  ...['includes', 'contains', 'has', 'contains_key', 'containsKey'].map((name) => [name, 'contains'] as const),
  ...['startsWith', 'startswith', 'starts_with'].map((name) => [name, 'startsWith'] as const),
  ...['endsWith', 'endswith', 'ends_with'].map((name) => [name, 'endsWith'] as const),
  ...['isEmpty', 'is_empty'].map((name) => [name, 'empty'] as const),
  ['equals', 'equal'],
  ['match', 'matches'],
])

/** A comparison of two computed values, the other way round. */
export function mirrorOf({ subject, constraint }: Claim): Claim | undefined {
  if (constraint.kind !== 'matcher') return isConstant(constraint) ? undefined : claimsOf(constraint, subject)[0]
  const other = argOf(constraint)
  const name = constraint.name === 'not' ? 'not' : Object.hasOwn(MIRRORED, constraint.name) && MIRRORED[constraint.name]
  return name && other.kind !== 'matcher' && !isConstant(other) ? claimsOf(other, matcher(name, subject))[0] : undefined
}

/** What it means for a condition to hold. */
export function claimsOfCondition(condition: Term): Claim[] {
  return claimsOf(condition, TRUTHY)
}

export function claimsOf(subject: Term, constraint: Term): Claim[] {
  if (isMatcher(constraint, 'allOf')) return constraint.args.flatMap((part) => claimsOf(subject, part))
  if (isMatcher(constraint, 'having')) {
    return claimsOf(member(placeOf(subject), String(argOf(constraint).value)), argOf(constraint, 1))
  }
  if (isMatcher(constraint, 'throws')) return claimsOf(thrown(subject), argOf(constraint))
  if (subject.kind === 'matcher' && constraint.kind !== 'matcher') return claimsOf(constraint, subject)
  return (
    unwrapped(subject, constraint) ??
    distance(subject, constraint) ??
    searched(subject, constraint) ??
    turnedAround(subject, constraint) ??
    partByPart(subject, constraint) ?? [{ subject: placeOf(subject), constraint: simplified(subject, constraint) }]
  )
}

const placeOf = (subject: Term): Term => (subject.place ? tagged(subject.place, { alias: subject.alias }) : subject)

/** A subject that is itself a comparison or a question, and is asked to be true or false. */
function unwrapped(subject: Term, constraint: Term): Claim[] | undefined {
  if (isOperation(subject, 'typeof') && textOf(constraint) !== undefined) {
    return claimsOf(argOf(subject), constraintOf('type', [constraint]))
  }
  if (isOperation(subject, 'typeof') && isMatcher(constraint, 'not') && textOf(argOf(constraint)) !== undefined) {
    return claimsOf(argOf(subject), negate(constraintOf('type', constraint.args)))
  }
  const holds = constraint.id === TRUE.id || constraint.id === TRUTHY.id
  if (!holds && constraint.id !== FALSE.id && constraint.id !== FALSY.id) return undefined
  if (subject.kind === 'operation' && (subject.name === '&&' || subject.name === '||')) {
    const parts = subject.args.map((part) => claimsOf(part, holds ? TRUTHY : FALSY))
    return (subject.name === '&&') === holds ? parts.flat() : [either(parts)]
  }
  const ofEach = receiverOf(subject, holds ? 'every' : 'some') && resultOfCallback(subject)
  const asked = questionOf(subject) ?? memberTest(subject)
  if (ofEach && !asked) return claimsOf(ofEach, holds ? TRUTHY : FALSY)
  return asked && claimsOf(asked.subject, holds ? asked.constraint : negate(asked.constraint))
}

/** `abs(x - y) < tolerance` */
function distance(subject: Term, constraint: Term): Claim[] | undefined {
  if (subject.kind !== 'call' || !/^f?abs$/i.test(argOf(subject).name)) return undefined
  const difference = subject.args[1] ?? argOf(argOf(subject))
  const isBounded = isMatcher(constraint, '<') || isMatcher(constraint, '<=')
  if (!isBounded || !isOperation(difference, '-') || difference.args.length !== 2) return undefined
  const [left, right] = [argOf(difference), argOf(difference, 1)]
  const [value, centre] = isConstant(left) ? [right, left] : [left, right]
  return claimsOf(value, matcher('near', centre, argOf(constraint)))
}

/** `items.indexOf(item) >= 0` */
function searched(subject: Term, constraint: Term): Claim[] | undefined {
  const items = subject.args.length === 2 ? receiverOf(subject, 'indexOf') : undefined
  if (items === undefined) return undefined
  const isAmong = (...forms: Term[]): boolean => forms.some(({ id }) => id === constraint.id)
  const [missing, first, contains] = [literal(-1), literal(0), matcher('contains', argOf(subject, 1))]
  if (isAmong(negate(missing), matcher('>', missing), matcher('>=', first))) return claimsOf(items, contains)
  return isAmong(missing, matcher('<', first)) ? claimsOf(items, negate(contains)) : undefined
}

/** `items.some((item) => item === wanted)` */
function memberTest(value: Term): Claim | undefined {
  const [items, test] = [receiverOf(value, 'some'), resultOfCallback(value)]
  if (!items || !test || !isOperation(test, '==') || argOf(test).id !== operation('each', items).id) return undefined
  return { subject: items, constraint: matcher('contains', argOf(test, 1)) }
}

/** What a loop asks that sets a flag once an item is the wanted one. */
function foundItem(test: Term): Claim | undefined {
  const item = isOperation(test, '==') ? argOf(test) : undefined
  const each = item && accessChainOf(item).find((part) => isOperation(part, 'each'))
  const items =
    each &&
    (isOperation(argOf(each), 'entries') && item.name === '1' ? argOf(argOf(each)) : item === each && argOf(each))
  return items ? { subject: items, constraint: matcher('contains', argOf(test, 1)) } : undefined
}

function questionOf(value: Term): Claim | undefined {
  const [first, second] = [argOf(value), argOf(value, 1)]
  if (value.kind === 'call') {
    if (first.name === 'Boolean') return { subject: second, constraint: TRUTHY }
    if (first.name === 'isArray') return { subject: second, constraint: constraintOf('type', [literal('array')]) }
    if (first.kind !== 'member') return undefined
    if (first.name === 'test' && argOf(first).kind === 'regex') {
      return { subject: second, constraint: matcher('matches', argOf(first)) }
    }
    const relation = QUESTIONS.get(first.name)
    return relation && { subject: argOf(first), constraint: constraintOf(relation, value.args.slice(1)) }
  }
  if (value.kind !== 'operation') return undefined
  if (value.name === '!' || value.name === 'boolean') {
    return { subject: first, constraint: value.name === '!' ? FALSY : TRUTHY }
  }
  if (value.name === '==' || value.name === '!=') {
    const [subject, expected] = isExpectation(first) && !isExpectation(second) ? [second, first] : [first, second]
    return { subject, constraint: value.name === '==' ? expected : negate(expected) }
  }
  if (value.name === '?:' && second.id === TRUE.id && argOf(value, 2).id === FALSE.id) {
    return foundItem(first) ?? { subject: first, constraint: TRUTHY }
  }
  if (value.name === 'in') return { subject: second, constraint: matcher('contains', first) }
  if (value.name === 'instanceof') return { subject: first, constraint: constraintOf('type', [second]) }
  return Object.hasOwn(MIRRORED, value.name) ? { subject: first, constraint: matcher(value.name, second) } : undefined
}

const isExpectation = (value: Term): boolean => value.kind === 'matcher' || (isConstant(value) && !isUnstable(value))

/** One of several alternatives holds. */
function either(alternatives: readonly Claim[][]): Claim {
  const claims = alternatives.flat()
  const subjects = [...new Map(claims.map(({ subject }) => [subject.id, subject])).values()]
  const [subject] = subjects
  if (subject && subjects.length === 1 && claims.length === alternatives.length) {
    const choices = claims.flatMap(({ constraint }) => (isMatcher(constraint, 'anyOf') ? constraint.args : constraint))
    return { subject, constraint: matcher('anyOf', ...choices) }
  }
  const parts = claims.flatMap(({ subject, constraint }) =>
    isOperation(subject, 'any') ? subject.args : operation('claim', subject, constraint),
  )
  return { subject: operation('any', ...parts.sort((a, b) => a.id - b.id)), constraint: TRUTHY }
}

/** The alternatives of a claim that `either` made; else the claim alone. */
export function alternativesOf(claim: Claim): Claim[] {
  if (!isOperation(claim.subject, 'any')) return [claim]
  return claim.subject.args.map((part) => ({ subject: argOf(part), constraint: argOf(part, 1) }))
}

/** The expected value stands where the subject belongs. */
function turnedAround(subject: Term, constraint: Term): Claim[] | undefined {
  if (isMatcher(constraint, 'not') && isMatcher(argOf(constraint), 'contains') && itemsOf(subject)?.length) {
    const item = argOf(argOf(constraint))
    if (isExpectation(subject) && !isExpectation(item))
      return subject.args.flatMap((one) => claimsOf(item, negate(one)))
  }
  const isChoice =
    subject.kind === 'list' && subject.args.length > 0 && !isUnstable(subject) && isMatcher(constraint, 'contains')
  if (!isExpectation(subject) && !isChoice) return undefined
  if (constraint.kind !== 'matcher') return isConstant(constraint) ? undefined : claimsOf(constraint, subject)
  const other = argOf(constraint)
  if (other.kind === 'matcher' || isConstant(other)) return undefined
  if (constraint.name === 'not') return claimsOf(other, negate(subject))
  if (constraint.name === 'contains' && subject.args.length > 0)
    return claimsOf(other, constraintOf('oneOf', [subject]))
  const mirrored = Object.hasOwn(MIRRORED, constraint.name) ? MIRRORED[constraint.name] : undefined
  return mirrored === undefined ? undefined : claimsOf(other, matcher(mirrored, subject))
}

/** Several results gathered in a list or record just to compare them at once. */
function partByPart(subject: Term, constraint: Term): Claim[] | undefined {
  if (isConstant(subject)) return undefined
  const [items, expected] = [itemsOf(subject), itemsOf(constraint)]
  if (items && items.length === expected?.length) {
    return items.flatMap((item, position) => claimsOf(item, argOf(constraint, position)))
  }
  const fields = isMatcher(constraint, 'fields') ? argOf(constraint) : constraint
  if (subject.kind !== 'record' || fields.kind !== 'record') return undefined
  if (!fields.args.every(({ name }) => fieldOf(subject, name))) return undefined
  return fields.args.flatMap((part) => claimsOf(member(subject, part.name), argOf(part)))
}

function simplified(subject: Term, constraint: Term): Term {
  if (isOperation(subject, 'thrown')) {
    if (strengthOf(constraint) === 0) return PRESENT
    const isNothing = constraint.id === FALSY.id || (constraint.kind === 'literal' && !constraint.value)
    if (isNothing) return negate(PRESENT)
  }
  if (subject.kind !== 'member' || subject.name !== 'length') return constraint
  const bound = constraint.kind === 'matcher' ? numberOf(argOf(constraint)) : undefined
  if (constraint.id === TRUTHY.id || (constraint.name === 'not' && bound === 0)) return matcher('>', literal(0))
  if (constraint.id === FALSY.id || (constraint.name === '<=' && bound === 0)) return literal(0)
  return constraint.name === '>=' && bound !== undefined ? matcher('>', literal(bound - 1)) : constraint
}
