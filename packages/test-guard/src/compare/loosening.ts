// How a constraint or a subject that is not the old one relates to it.
import { alternativesOf, type Claim } from '../model/claims.js'
import { implies, partsOf, strengthOf } from '../model/implication.js'
import { ABSENT, FALSY, negate } from '../model/relations.js'
import { hash } from '../model/hash.js'
import {
  argOf,
  calleeName,
  holdsTerm,
  isConstant,
  isMatcher,
  isOperation,
  numberOf,
  spineOf,
  type Term,
  walkTerms,
} from '../model/term.js'

/** It lets through more values, or is a vaguer kind of constraint at some place. */
export function isLooser(before: Term, after: Term): boolean {
  if (implies(after, before)) return false
  if (implies(before, after)) return true
  const isNegative = (value: Term): boolean =>
    implies(value, ABSENT) || value.id === FALSY.id || value.value === false || value.value === 0
  if (
    after.id === negate(before).id ||
    isNegative(before) ||
    isNegative(after) ||
    (isMatcher(after, 'not') && strengthOf(after) > 0)
  )
    return false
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

/** Frameworks' default tolerances differ by this share of the value. */
const ROUNDING = 1.001e-6

/** A tolerance that is wider, and still allows only for rounding. */
export function differsByRounding(before: Term, after: Term): boolean {
  if (!isMatcher(before, 'near') || !isMatcher(after, 'near') || argOf(before).id !== argOf(after).id) return false
  return (numberOf(after.args[1]) ?? Infinity) <= ROUNDING * Math.abs(numberOf(argOf(after)) ?? 1)
}

const SOUNDS_LOOSE =
  /ignor|close|approx|like|contain|includ|match|start|end|similar|rough|near|any|some|least|most|than|normal|sub/i

/** A matcher that we do not know is given the value that used to be expected. */
export const mayMeanEquality = (constraint: Term, expected: Term): boolean =>
  constraint.name.startsWith('custom') && argOf(constraint).id === expected.id && !SOUNDS_LOOSE.test(constraint.name)

/** The old claim is now only one of several ways to pass. */
export function isAlternative(before: Claim, after: Claim): boolean {
  return (
    isOperation(after.subject, 'any') && alternativesOf(after).some(({ subject }) => subject.id === before.subject.id)
  )
}

const LOSSY_METHODS =
  /^(trim\w*|[lr]?strip|to_?(Locale)?(Lower|Upper)_?(Case)?|lower|upper|casefold|replace(_?All)?|filter|slice|substring|sort(ed)?|toSorted|toFixed|normalize|distinct|dedup|split(lines|_whitespace)?|unwrap_or\w*|or(Else)?)$/i
const LOSSY_FUNCTIONS =
  /^(Set|set|frozenset|sorted|Boolean|bool|round|floor|ceil|trunc|abs|min|max|pick|omit|stripAnsi|Trim\w*|ToLower|ToUpper|Replace(All)?|Round|normali[sz]e\w*)$/

/** What is inside a filter, a normalisation or a fallback. */
function insideLoss(value: Term): Term | undefined {
  if (isOperation(value, '?:') && argOf(value).kind === 'call' && value.args.slice(1).every(isConstant))
    return argOf(value)
  if (value.kind === 'operation')
    return ['??', '||', 'slice', 'catch', 'boolean'].includes(value.name) ? argOf(value) : undefined
  if (value.kind === 'list')
    return value.args.length === 1 && isOperation(argOf(value), 'spread') ? argOf(argOf(value)) : undefined
  if (value.kind === 'record')
    return value.args.length > 1 ? value.args.find((part) => isOperation(part, 'spread'))?.args[0] : undefined
  if (value.kind !== 'call') return undefined
  const callee = argOf(value)
  const isLibrary = callee.kind === 'name' || /^(Math|math|strings|bytes)$/.test(argOf(callee).name)
  if (isLibrary) return LOSSY_FUNCTIONS.test(callee.name) ? value.args[1] : undefined
  return callee.kind === 'member' && LOSSY_METHODS.test(callee.name) ? argOf(callee) : undefined
}

const isEmpty = (value: Term): boolean => isConstant(value) && value.args.length === 0 && !value.value

/** A subject without the steps that throw information away, and how many those were. */
export function rawOf(subject: Term): { id: number; losses: number; emptyFallbacks: number; cuts: number } {
  let [part, losses, emptyFallbacks, cuts] = [subject, 0, 0, 0]
  const names: string[] = []
  for (;;) {
    const inside = insideLoss(part)
    if ((isOperation(part, '??') || isOperation(part, '||')) && isEmpty(argOf(part, 1))) emptyFallbacks += 1
    if (inside && /^(slice|substring)$/.test(calleeName(part) ?? part.name)) cuts += 1
    // Two filters in a row are one with two conditions.
    const isFree = part.kind === 'list' || (calleeName(part) === 'filter' && inside && calleeName(inside) === 'filter')
    if (inside) losses += isFree ? 0 : 1
    else if (part.kind === 'member' || isOperation(part, 'each') || isOperation(part, 'entries')) names.push(part.name)
    else return { id: hash(names.join(' '), [part.id]), losses, emptyFallbacks, cuts }
    part = inside ?? argOf(part)
  }
}

/** The new subject is the old one after some arithmetic, which can make any result fit. */
export function isAdjusted(before: Term, after: Term): boolean {
  const isArithmetic = after.kind === 'operation' && /^[-+*/%]$/.test(after.name)
  return isArithmetic && argOf(after).id === before.id && numberOf(after.args[1]) !== undefined
}

/** What is called and read, whatever the arguments. */
export function shapeOf(subject: Term): number {
  return hash(
    spineOf(subject)
      .map(({ kind, name }) => (kind === 'literal' ? '' : name))
      .join(' '),
  )
}

/** The expected value now comes from the very result that it is compared with. */
export function isDerived(before: Claim, after: Claim): boolean {
  const result = spineOf(after.subject).find((part) => part.kind === 'call')
  const isResult = ({ id }: Term): boolean => id === after.subject.id
  const isWhole = (value: Term): boolean =>
    isResult(value) || (value.kind === 'member' && argOf(value).id === after.subject.id)
  return (
    result !== undefined &&
    holdsTerm(after.constraint, isWhole) &&
    !holdsTerm(before.constraint, ({ id }) => id === before.subject.id)
  )
}

/** It is unlikely that two unrelated checks expect this. */
export function isDistinctive(constraint: Term): boolean {
  let weight = 0
  walkTerms([constraint], ({ kind, name, value }) => {
    if (kind === 'regex' || typeof value === 'string') weight += (kind === 'regex' ? name : String(value)).length
    else if (kind === 'field' || kind === 'name' || (typeof value === 'number' && Math.abs(value) > 1000)) weight += 4
  })
  return weight >= 8
}
