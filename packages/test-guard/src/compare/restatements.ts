// Ways in which a new check may well say what an old one did, though it does not imply it.
import { implies, strengthOf, textsIn } from '../model/implication.js'
import { ABSENT, TRUTHY } from '../model/relations.js'
import { surfaceOf } from '../model/show.js'
import {
  argOf,
  calleeName,
  holdsTerm,
  isMatcher,
  list,
  matcher,
  spineOf,
  type Term,
  textOf,
  UNDEFINED,
  walkTerms,
} from '../model/term.js'
import { type Check, isLive, type Test } from '../model/test.js'
import { wordsOf } from '../source/words.js'
import { differsByRounding, isDistinctive } from './loosening.js'

/** An expected text of this length can show all of a result. */
const MIN_DUMP = 30

/** It looks at the same value in a way that we cannot follow: by an unknown matcher, a mock's calls, or a dump. */
export function mayCover(after: Check, { subject, constraint }: Check): boolean {
  const isIn = (whole: Term, { id }: Term): boolean => holdsTerm(whole, (part) => part.id === id)
  const isOpaque = after.constraint.name.startsWith('custom') || after.subject.name === 'calls'
  if (isOpaque && isIn(subject, after.subject)) return isIn(after.constraint, constraint)
  const listed = spineOf(after.subject).find((part) => calleeName(part) === 'keys')?.args[1]
  if (listed?.id === argOf(subject).id && after.constraint.kind === 'list')
    return strengthOf(constraint) < 2 || constraint.id === UNDEFINED.id
  if ((textOf(after.constraint)?.length ?? 0) < MIN_DUMP) return false
  if (after.subject.kind !== 'call')
    return holdsTerm(after.subject, (part) => part.kind === 'field' && surfaceOf(argOf(part)) === surfaceOf(subject))
  const inputs = spineOf(subject).findLast(({ kind }) => kind === 'call')?.args ?? []
  const given = list([after.subject, ...after.test.steps])
  return inputs.slice(1).some((input) => isDistinctive(input) && isIn(given, input))
}

/** One member of an enumeration is still expected, of a value that is brought out in another way. */
export function expectsSameElsewhere(after: Check, { constraint }: Check): boolean {
  return after.constraint.id === constraint.id && constraint.kind === 'member' && /^[A-Z]/.test(constraint.name)
}

/** The result that it read a part of is now a plain value. */
export function flattens(after: Check, { subject }: Check): boolean {
  const isPlain = after.constraint.kind === 'literal' && !implies(after.constraint, ABSENT)
  return isPlain && subject.kind === 'member' && subject.name !== 'length' && argOf(subject).id === after.subject.id
}

/** A page is asked for the same text as before: by a query in place of a matcher, or the other way round. */
export function saysSameText(after: Check, before: Check): boolean {
  const queried = ({ subject }: Check): (string | undefined)[] =>
    spineOf(subject).map((part) => (calleeName(part)?.endsWith('ByText') ? textOf(part.args[1]) : undefined))
  const isSought = (query: Check, other: Check): boolean =>
    !implies(query.constraint, ABSENT) && textsIn(other.constraint).some((text) => queried(query).includes(text))
  return isSought(after, before) || isSought(before, after)
}

/** The text that was expected is now part of a longer one, spaced in another way. */
export function isMergedInto(after: Check, before: Check): boolean {
  const [was, is] = [before, after].map(({ constraint }) => textsIn(constraint).join('').replace(/\s/g, ''))
  return was !== undefined && was !== '' && was !== is && (is?.includes(was) ?? false)
}

/** A value's class is checked by a predicate in place of a matcher, or by a matcher in place of its name. */
export function asksSameType(after: Check, before: Check): boolean {
  if (isMatcher(before.constraint, 'type'))
    return after.constraint.id === TRUTHY.id && after.subject.args.slice(1).some(({ id }) => id === before.subject.id)
  const type = spineOf(before.subject).find(({ name }) => /^(getClass|constructor|__class__)$/.test(name))
  return isMatcher(after.constraint, 'type') && type !== undefined && argOf(type).id === after.subject.id
}

/** It asks for a little less only as the usual form of the same check does, such as `toThrow` for a handler's check. */
export function isUsualTranslation({ subject, constraint, isNested }: Check, after: Term): boolean {
  const isInHandler = isNested === true && subject.name === 'message' && argOf(subject).name === 'thrown'
  return differsByRounding(constraint, after) || (isInHandler && after.id === matcher('contains', constraint).id)
}

/** The old value is now a field of the new one, as an error's cause is, or a plain value has become an object. */
export const wraps = (outer: Term, inner: Term): boolean =>
  inner.kind === 'literal'
    ? isMatcher(outer, 'fields') && holdsTerm(outer, (part) => part.kind === 'field' && isDistinctive(argOf(part)))
    : holdsTerm(
        outer,
        (part) => part.kind === 'field' && [argOf(part), argOf(argOf(part))].some(({ id }) => id === inner.id),
      )

export const sharesValue = (one: Term, other: Term): boolean =>
  [...wordsOf([one])].some((word) => wordsOf([other]).has(word))

/** What a partial match no longer asks for is asked by new checks of its test, in ways that we cannot follow. */
export function isSplitUp(before: Check, after: Check): boolean {
  if (!isMatcher(before.constraint, 'fields')) return false
  const valuesIn = (constraints: readonly Term[]): Set<number> => {
    const values = new Set<number>()
    walkTerms(constraints, ({ kind, id }) => (kind === 'literal' || kind === 'regex') && values.add(id))
    return values
  }
  const olds = new Set(before.test.checks.map(({ id }) => id))
  const isPlainPart = (subject: Term): boolean =>
    subject.id === after.subject.id || (subject.kind === 'member' && isPlainPart(argOf(subject)))
  const others = after.test.checks.filter(
    (check) => isLive(check) && !olds.has(check.id) && !isPlainPart(check.subject),
  )
  const [kept, asked] = [valuesIn([after.constraint]), valuesIn(others.map(({ constraint }) => constraint))]
  const dropped = [...valuesIn([before.constraint])].filter((id) => !kept.has(id))
  return dropped.length > 0 && dropped.every((id) => asked.has(id))
}

/** Each text of a list is still expected of something, as when a tuple has become an object. */
export function isSpreadOver({ checks }: Test, whole: Term): boolean {
  const texts = whole.kind === 'list' ? [...wordsOf([whole])].filter((word) => word.startsWith('"')) : []
  const expected = new Set(checks.flatMap(({ constraint }) => (constraint.kind === 'literal' ? constraint.name : [])))
  return texts.length > 1 && texts.every((text) => expected.has(text))
}
