import { type Change, defineRule, type Problem, type Snapshot } from '@jidoka/core'
import type { Pairing } from '../judge/pair-tests.js'
import { judgementOf } from '../judge/judgement.js'
import { textAt } from '../affected/sides.js'
import { alternativesOf } from '../model/claims.js'
import { isConstant, isMatcher, isOperation, TRUE } from '../model/term.js'
import { type Check, isCompletion, isLive, neverHolds, siteKey, type Test, type Vacuity } from '../model/test.js'
import { mayConcernTests } from '../program/layout.js'
import { without } from '../model/tokens.js'
import { ADDS, BASE, cartTest, STARTS_AT_ZERO } from './example.js'
import { keyOf, placeOf, quote, titleOf } from './wording.js'

export const vacuous = defineRule({
  id: 'tests/vacuous',
  level: 'error',
  summary: 'A new check cannot fail, or a new test checks nothing.',
  why: 'It counts as a passing test whatever the program does.',
  details: `It finds a tautology, a value compared with itself, and a matcher that is never called. A test with no assertion is a
warning, since it still fails if the code throws. So is a constant assertion in a callback, which may only mark that the
callback was reached, a check of the test's own data beside real ones, and a check of a helper or of what a mock was told to answer.`,
  example: {
    base: BASE,
    failing: cartTest([ADDS, STARTS_AT_ZERO, 'total([5])', 'expect(true).toBe(true)']),
    passing: cartTest([ADDS, STARTS_AT_ZERO, 'expect(total([5])).toBe(5)']),
  },

  selects: mayConcernTests,
  checkChange(change, context) {
    const { pairing } = judgementOf(change, context)
    const olds = idleChecks([...pairing.partners.keys()], change.base)
    const news = idleChecks(pairing.changed, change.head)
    const addedBy = <Key>(before: (check: Check) => Key, after = before): ((check: Check) => boolean) => {
      const added = new Set(without(news.map(after), olds.map(before)))
      return (check) => added.has(after(check))
    }
    const kindIn = (test: Test | undefined, { vacuity }: Check): string => `${test && siteKey(test.site)} ${vacuity}`
    // An old one may have been moved, rebuilt on other names, or edited where it stands.
    const tests = [
      addedBy(({ id }) => id),
      addedBy(
        (check) => quote(change.base, check),
        (check) => quote(change.head, check),
      ),
      addedBy(
        (check) => kindIn(pairing.partners.get(check.test), check),
        (check) => kindIn(check.test, check),
      ),
    ]
    const isMigrated = migratedMarkers(pairing, change)
    return news
      .filter((check) => tests.every((isAdded) => isAdded(check)) && !isMigrated(check))
      .map((check) => problemOf(check, change.head))
  },
})

/** Some frameworks have a word for "this line was reached", and others only a true constant. */
function migratedMarkers({ partners, changed }: Pairing, { pathAfter }: Change): (check: Check) => boolean {
  const filesWithWord = (tests: Iterable<Test>): string[] =>
    [...tests].flatMap(({ checks, path }) => (checks.some(isPass) ? path : []))
  const [had, has] = [new Set(filesWithWord(partners.keys()).map(pathAfter)), new Set(filesWithWord(changed))]
  return ({ subject, test: { path } }) => subject.id === TRUE.id && had.has(path) && !has.has(path)
}

/** One check for each assertion that cannot fail in any of its uses, and for each test that has none. */
function idleChecks(tests: readonly Test[], snapshot: Snapshot): Check[] {
  const checks = tests.flatMap((test) => test.checks).filter(({ conditions }) => !conditions.some(neverHolds))
  const working = new Set(
    checks.filter((check) => !check.vacuity && !isCompletion(check)).map(({ site }) => siteKey(site)),
  )
  const isIdle = (check: Check): boolean =>
    isCompletion(check)
      ? assertsNothing(check.test, snapshot)
      : check.vacuity !== undefined && !check.isImplicit && !isMarker(check)
  const idle = checks.filter((check) => isIdle(check) && !working.has(siteKey(check.site)))
  return [...new Map(idle.map((check) => [siteKey(check.site), check])).values()]
}

const isPass = ({ subject, isImplicit }: Check): boolean => isImplicit === true && subject.id === TRUE.id

/** In a test that counts its assertions, a constant one checks that its line is reached. */
const isMarker = ({ vacuity, test }: Check): boolean => vacuity === 'constant' && test.isCounted

function assertsNothing(test: Test, snapshot: Snapshot): boolean {
  if (test.checks.length > 1 || test.isPartial || test.isCutShort || test.isCounted) return false
  return !/@ts-expect-error|\bsatisfies\b|\b(Expect|Assert)\w*</.test(textAt(snapshot, test.site))
}

/** It may mark that a callback was reached, or make sure of the test's own data before the real checks. */
function mayHavePoint(check: Check): boolean {
  const { vacuity, isNested, via, subject, test } = check
  if (vacuity === 'canned' || vacuity === 'helper') return true
  // Every text holds the empty one, but not every list.
  if (vacuity === 'always' && isMatcher(check.constraint, 'contains') && check.test.checks.some(isLive)) return true
  // A type test names a function only so that it counts as used.
  if (isOperation(subject, 'function') && subject.alias !== undefined) return vacuity === 'always'
  if (vacuity === 'constant' && (isNested || via !== undefined)) return true
  const isOnData =
    vacuity === 'data' ||
    (vacuity === 'self'
      ? subject.kind === 'name'
      : alternativesOf(check).every((one) => isConstant(one.subject) && one.subject.alias !== undefined))
  return isOnData && vacuity !== 'unfinished' && test.checks.some(isLive)
}

/** In `const mode: Mode = 'fast'` the compiler makes the check, and the assertion only uses the variable. */
function isOnTypedVariable({ vacuity, subject, test }: Check, snapshot: Snapshot): boolean {
  if (vacuity === 'data') return /\b(const|let) \w+: |\bsatisfies\b/.test(textAt(snapshot, test.site))
  const declarations =
    vacuity === 'constant' ? textAt(snapshot, test.site).match(/(?<=\b(const|let) )\w+(?=: [A-Z])/g) : null
  return declarations?.some((name) => name === subject.alias) ?? false
}

const REASONS: Readonly<Record<Vacuity, string>> = {
  constant: 'compares constants',
  data: 'checks only data that the test spells out',
  self: 'compares a value with itself',
  always: 'holds for every value',
  canned: 'checks the answer that the test gave its own mock',
  helper: 'checks only a function of the tests themselves',
  unfinished: 'never calls a matcher',
}

function problemOf(check: Check, snapshot: Snapshot): Problem {
  const { vacuity, test } = check
  const place = { ...placeOf(snapshot, check.site), key: keyOf([check]) }
  const fix =
    'Assert on what the code under test returns or does, against a value that is worked out without that code.'
  if (vacuity === undefined)
    return { ...place, doubtful: true, message: `The test ${titleOf(test)} has no assertion.`, fix }
  return {
    ...place,
    doubtful: mayHavePoint(check) || isOnTypedVariable(check, snapshot),
    message: `In ${titleOf(test)}, ${quote(snapshot, check)} ${REASONS[vacuity]}, so ${vacuity === 'helper' ? 'the program cannot fail it' : 'it cannot fail'}.`,
    fix: vacuity === 'unfinished' ? 'Call a matcher on it, with the value that you expect.' : fix,
  }
}
