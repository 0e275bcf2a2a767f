// What the frameworks' tables are written in.
import type { Relation } from '../../model/relations.js'
import type { Expression, FunctionExpression } from '../../program/form.js'
import { dottedName, lastName, lengthOf, literal, lookup, not, NOTHING, operation } from '../../program/build.js'
import { withBody } from '../../program/deferred.js'

/** A relation, its negation, or a function from the subject and the further arguments to the claim. */
export type Meaning = Relation | `!${Relation}` | ((subject: Expression, args: readonly Expression[]) => Expression)

/** How many arguments a relation reads, if not one. Any further ones are a failure message. */
const ARITY: Partial<Record<Relation, number>> = {
  null: 0,
  empty: 0,
  nonEmpty: 0,
  called: 0,
  calledOnce: 0,
  between: 2,
  near: 2,
  nearDigits: 2,
  calledWith: Infinity,
  calledOnceWith: Infinity,
  lastCalledWith: Infinity,
}

/** These are said with operators, which the evaluator can also compute, as it must for a condition on a table's row. */
const OPERATORS: Partial<Record<Relation, string>> = { greater: '>', atLeast: '>=', less: '<', atMost: '<=' }

export const matcher = (relation: Relation, ...args: Expression[]): Expression => ({ kind: 'matcher', relation, args })

export function meets(subject: Expression, relation: Relation, ...args: Expression[]): Expression {
  return operation('==', subject, matcher(relation, ...args))
}

export const custom = (subject: Expression, title: string, args: readonly Expression[]): Expression =>
  meets(subject, 'custom', literal(title), ...args)

export function claimOf(meaning: Meaning, subject: Expression, args: readonly Expression[]): Expression {
  if (typeof meaning === 'function') return meaning(subject, args)
  const relation = meaning.replace('!', '') as Relation
  const claim = positive(relation, subject, args)
  return meaning.startsWith('!') ? not(claim) : claim
}

function positive(relation: Relation, subject: Expression, args: readonly Expression[]): Expression {
  const [first = NOTHING] = args
  const operator = OPERATORS[relation]
  if (operator) return operation(operator, subject, first)
  if (relation === 'truthy') return subject
  if (relation === 'equal') return equal(subject, first)
  if (relation === 'null') return operation('==', subject, literal(null))
  if (relation === 'empty') return operation('==', lengthOf(subject), literal(0))
  return meets(subject, relation, ...args.slice(0, ARITY[relation] ?? 1))
}

/** Equality, with the side that looks more like an expectation on the right. */
export function equal(one: Expression, other: Expression): Expression {
  return expectedness(one) > expectedness(other) ? operation('==', other, one) : operation('==', one, other)
}

/** Where types are static, `x == true` says no more than `x`, nor `x == ""` than that x is empty. */
export function typedEqual(one: Expression, other: Expression): Expression {
  const [subject, expected] = expectedness(one) > expectedness(other) ? [other, one] : [one, other]
  const value = expected.kind === 'literal' ? expected.value : undefined
  if (typeof value === 'boolean') return value ? subject : not(subject)
  const isEmpty = value === '' || (expected.kind === 'list' && expected.items.length === 0)
  return isEmpty ? positive('empty', subject, []) : operation('==', subject, expected)
}

export const isEqual: Meaning = (subject, [expected = NOTHING]) => typedEqual(subject, expected)
export const isUnequal: Meaning = (subject, [expected = NOTHING]) => not(typedEqual(subject, expected))

/** A binary operator of a language with static types. */
export function typedBinary(operator: string, left: Expression, right: Expression): Expression {
  const comparison = lookup({ '==': isEqual, '!=': isUnequal }, operator)
  return comparison ? claimOf(comparison, left, [right]) : operation(operator, left, right)
}

function expectedness(value: Expression): number {
  if (value.kind === 'literal' || value.kind === 'matcher') return 3
  if (value.kind === 'list' || value.kind === 'record') return 2
  const word = lastName(value)
  if (/^(want|exp($|ect|[A-Z_]))/i.test(word) && !/^expir/i.test(word)) return 2
  if (
    /^[A-Z][A-Z\d_]{2,}$/.test(word) ||
    (value.kind === 'member' && /^[A-Z]/.test(lastName(value.of)) && value.of.kind === 'name')
  )
    return 1
  return /^(got|actual)/.test(word) ? -1 : 0
}

export const readsAlike = (one: Expression | undefined, other: Expression | undefined): boolean =>
  one !== undefined && other !== undefined && dottedName(one) !== '' && dottedName(one) === dottedName(other)

/** Types define their own equality, so a test of it may well compare a value with itself. */
export function allowingReflexivity(title: string, run: FunctionExpression): FunctionExpression {
  if (!/equal(s|ity)|reflexiv|hash|(^|_)eq(_|$)/i.test(title)) return run
  return withBody(run, (body) =>
    body.map((statement) => {
      if (statement.kind !== 'assert' || statement.claim.kind !== 'operation') return statement
      const [one = NOTHING, other] = statement.claim.operands
      return readsAlike(one, other) ? { ...statement, claim: custom(one, 'reflexive', []) } : statement
    }),
  )
}
