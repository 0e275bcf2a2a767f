// Evaluates the affected test files on both sides, apart from the tests that the change cannot have altered.
import { type Change, groupBy, type Snapshot } from '@jidoka/core'
import { Evaluator } from '../evaluate/evaluator.js'
import { type Precision, Signatures } from '../evaluate/signature.js'
import { fullTitle, type Site, type Test } from '../model/test.js'
import type { Affected } from './files.js'
import { withoutOtherRowsChecks, withoutOtherRowsTests } from './rows.js'

export const textAt = (snapshot: Snapshot, { path, range }: Site): string => snapshot.peek(path)?.slice(...range) ?? ''

export interface Sides {
  readonly before: readonly Test[]
  readonly after: readonly Test[]
  /** The tests of the base that were not run, each with its equal in the head. */
  readonly untouched: ReadonlyMap<Test, Test>
}

/** A test that is too large on either side is read as a summary on both, so that like is compared with like. */
export function evaluateSides(change: Change, paths: Affected, base: Evaluator, head: Evaluator): Sides {
  const sides = evaluateWith(change, paths, base, head)
  const keyOf = (test: Test): string => (test.parent ? test.title : (change.pathAfter(test.path) ?? test.path))
  const large = new Set([...sides.before, ...sides.after].filter(({ isCutShort }) => isCutShort).map(keyOf))
  // Where no old test changes, nothing can be lost.
  if (large.size === 0 || sides.before.every(({ kind }) => kind === 'suite')) return sides
  const summarising = ({ snapshot, layout }: Evaluator): Evaluator =>
    new Evaluator(snapshot, layout, (test) => large.has(keyOf(test)))
  return evaluateWith(change, paths, summarising(base), summarising(head))
}

function evaluateWith(change: Change, paths: Affected, base: Evaluator, head: Evaluator): Sides {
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
  const match = (tests: readonly Test[], precision: Precision, ...keys: ((test: Test) => string)[]): void => {
    const [was, is] = [new Signatures(base, precision, paths.readers), new Signatures(head, precision, paths.readers)]
    const sought = precision.byText ? tests.filter((test) => base.isDeferred(test)) : tests
    for (const keyOf of keys) matchEquals(untouched, [sought, was], [news, is], keyOf)
  }
  // From the cheapest signature to the most telling.
  match(standing, { followsImports: false, byText: true }, inPlace)
  match(olds, { followsImports: true, byText: true }, inPlace)
  match(standing, { followsImports: false, byText: false }, inPlace)
  match(olds, { followsImports: true, byText: false }, inPlace, () => '')

  const idle = new Set([...untouched].flat())
  const isWanted = (test: Test): boolean => !idle.has(test)
  const run = (evaluator: Evaluator, files: readonly string[]): readonly Test[] =>
    withoutOtherRowsTests(files.flatMap((path) => evaluator.testsOf(path, isWanted) ?? []))
  const [before, after] = [run(base, readable), run(head, paths.after)]
  // A harness that only one side has come to read may well be in use on the other too.
  const harnessesOf = (one: Evaluator, other: Evaluator): Test[] =>
    [...one.sharedFixtures.harnesses].flatMap(([key, test]) => (other.sharedFixtures.harnesses.has(key) ? test : []))
  return {
    before: withoutOtherRowsChecks([...before, ...harnessesOf(base, head)], [...untouched.keys()]),
    after: withoutOtherRowsChecks([...after, ...harnessesOf(head, base)], [...untouched.values()]),
    untouched,
  }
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
      const counterparts = signature === undefined ? [] : (candidates.get(signature) ?? [])
      if (counterparts.length === equals.length)
        equals.forEach((old, at) => untouched.set(old, counterparts[at] ?? old))
    }
  }
}
