// Evaluates the affected test files on both sides, apart from the tests that the change cannot have altered.
import { type Change, groupBy, type Snapshot } from '@jidoka/core'
import type { Evaluator } from '../evaluate/evaluator.js'
import { Signatures } from '../evaluate/signature.js'
import { type Check, fullTitle, isLive, type Site, siteKey, type Test } from '../model/test.js'
import type { Affected } from './affected.js'

export const textAt = (snapshot: Snapshot, { path, range }: Site): string => snapshot.peek(path)?.slice(...range) ?? ''

export interface Sides {
  readonly before: readonly Test[]
  readonly after: readonly Test[]
  /** The tests of the base that were not run, each with its equal in the head. */
  readonly untouched: ReadonlyMap<Test, Test>
}

export function evaluateSides(change: Change, paths: Affected, base: Evaluator, head: Evaluator): Sides {
  change.base.preload(paths.before)
  change.head.preload(paths.after)
  const kept = new Set(paths.after)
  // The engine reports a file that can no longer be read. What it held is not known to be lost.
  const readable = paths.before.filter((path) => {
    const now = change.pathAfter(path)
    return now === undefined || !kept.has(now) || head.outlineOf(now) !== undefined
  })
  const testsIn = (evaluator: Evaluator, files: readonly string[]): Test[] =>
    files.flatMap((path) => evaluator.outlineOf(path) ?? []).filter(({ kind }) => kind === 'test')
  const olds = testsIn(base, readable)
  const news = testsIn(head, paths.after)

  const untouched = new Map<Test, Test>()
  const inPlace = (test: Test): string => `${test.path} ${fullTitle(test)}`
  const standing = olds.filter(({ path }) => !paths.users.has(path))
  const signaturesOf = (followsImports: boolean): [Signatures, Signatures] => [
    new Signatures(base, followsImports, paths.readers),
    new Signatures(head, followsImports, paths.readers),
  ]
  const [shallow, deep] = [signaturesOf(false), signaturesOf(true)]
  matchEquals(untouched, [standing, shallow[0]], [news, shallow[1]], inPlace)
  for (const keyOf of [inPlace, () => '']) matchEquals(untouched, [olds, deep[0]], [news, deep[1]], keyOf)

  const idle = new Set([...untouched].flat())
  const isWanted = (test: Test): boolean => !idle.has(test)
  const run = (evaluator: Evaluator, files: readonly string[]): readonly Test[] =>
    withoutOtherRowsTests(files.flatMap((path) => evaluator.testsOf(path, isWanted) ?? []))
  return {
    before: withoutOtherRowsChecks(run(base, readable), [...untouched.keys()]),
    after: withoutOtherRowsChecks(run(head, paths.after), [...untouched.values()]),
    untouched,
  }
}

const isDead = ({ conditions }: Check | Test): boolean => conditions.some(({ kind }) => kind === 'dead')

/** A table of suites can declare a test for some of its rows alone. */
function withoutOtherRowsTests(tests: readonly Test[]): readonly Test[] {
  if (!tests.some(isDead)) return tests
  const declared = new Set(tests.flatMap((test) => (isDead(test) ? [] : siteKey(test.site))))
  return tests.filter((test) => !isDead(test) || !declared.has(siteKey(test.site)))
}

/**
 * A branch that one row of a table does not take, and another does, is not dead: that row just has other checks. The
 * same goes where another row is `idle`, which shows that their code is as it was.
 */
function withoutOtherRowsChecks(tests: readonly Test[], idle: readonly Test[]): readonly Test[] {
  if (!tests.some(({ checks }) => checks.some(isDead))) return tests
  const keyOf = ({ site, test }: Check): string => `${siteKey(site)} ${siteKey(test.site)}`
  const live = new Set(tests.flatMap(({ checks }) => checks.filter(isLive).map(keyOf)))
  const standing = new Set(idle.map(({ site }) => siteKey(site)))
  const isOtherRows = (check: Check): boolean => live.has(keyOf(check)) || standing.has(siteKey(check.test.site))
  for (const test of tests) {
    const own = test.checks.filter((check) => !isDead(check) || !isOtherRows(check))
    if (own.length < test.checks.length) Object.assign(test, { checks: own, skipsOtherRowsChecks: true })
  }
  return tests
}

type Side = readonly [tests: readonly Test[], signatures: Signatures]

/** Adds the tests with one key and one signature. Where their number changes, running them shows which went. */
function matchEquals(untouched: Map<Test, Test>, before: Side, after: Side, keyOf: (test: Test) => string): void {
  const taken = new Set([...untouched].flat())
  const [olds, news] = [before, after].map(([tests]) =>
    groupBy(
      tests.filter((test) => !taken.has(test)),
      keyOf,
    ),
  )
  for (const [key, group] of olds ?? []) {
    const candidates = groupBy(news?.get(key) ?? [], (test) => after[1].of(test))
    if (candidates.size === 0) continue
    for (const [signature, equals] of groupBy(group, (test) => before[1].of(test))) {
      const twins = signature === undefined ? [] : (candidates.get(signature) ?? [])
      if (twins.length === equals.length) equals.forEach((old, at) => untouched.set(old, twins[at] ?? old))
    }
  }
}
