// Evaluates the affected test files on both sides, apart from the tests that the change cannot have altered.
import { type Change, groupBy, type Snapshot } from '@jidoka/core'
import type { Evaluator } from '../evaluate/evaluator.js'
import { type Site, type Test } from '../model/test.js'
import type { Affected } from './affected.js'
import { fullTitle } from './pairing.js'

export const textAt = (snapshot: Snapshot, { path, range }: Site): string => snapshot.peek(path)?.slice(...range) ?? ''

export interface Sides {
  readonly before: readonly Test[]
  readonly after: readonly Test[]
}

export function evaluateSides(change: Change, paths: Affected, base: Evaluator, head: Evaluator): Sides {
  change.base.preload(paths.before)
  change.head.preload(paths.after)
  const kept = new Set(paths.after)
  const untouched = new Set<Test>()
  const readable = paths.before.filter((path) => {
    const now = change.pathAfter(path)
    if (now === undefined || !kept.has(now)) return true
    // The engine reports a file that can no longer be read. What it held is not known to be lost.
    if (head.outlineOf(now) === undefined) return false
    if (!paths.users.has(path)) for (const test of untouchedTests(path, now, base, head)) untouched.add(test)
    return true
  })
  const isWanted = (test: Test): boolean => !untouched.has(test)
  return {
    before: readable.flatMap((path) => base.testsOf(path, isWanted) ?? []),
    after: paths.after.flatMap((path) => head.testsOf(path, isWanted) ?? []),
  }
}

/** The tests of both sides that read the same, in a file that reads the same outside its tests. */
function untouchedTests(was: string, now: string, base: Evaluator, head: Evaluator): Test[] {
  const [olds, news] = [leavesOf(was, base), leavesOf(now, head)]
  if (was !== now || surroundingsOf(was, olds, base.snapshot) !== surroundingsOf(now, news, head.snapshot)) return []
  const keyIn =
    ({ snapshot }: Evaluator) =>
    (test: Test) =>
      [fullTitle(test), ...test.conditions.map(({ when }) => when.id), textAt(snapshot, test.site)].join('\0')
  const after = groupBy(news, keyIn(head))
  return [...groupBy(olds, keyIn(base))].flatMap(([key, group]) => {
    const twins = after.get(key) ?? []
    const isIdle = group.every((test) => base.isWaiting(test)) && twins.every((test) => head.isWaiting(test))
    return isIdle && twins.length === group.length ? [...group, ...twins] : []
  })
}

function leavesOf(path: string, evaluator: Evaluator): Test[] {
  return (evaluator.outlineOf(path) ?? []).filter(({ kind }) => kind === 'test')
}

function surroundingsOf(path: string, tests: readonly Test[], snapshot: Snapshot): string {
  const text = snapshot.peek(path) ?? ''
  const ranges = tests.flatMap(({ site }) => (site.path === path ? [site.range] : [])).sort((a, b) => a[0] - b[0])
  let at = 0
  const parts = ranges.map(([start, end]) => {
    const between = text.slice(at, Math.max(at, start))
    at = Math.max(at, end)
    return between
  })
  return [...parts, text.slice(at)].map((part) => part.replace(/^[\s;]+/, '').trimEnd()).join('')
}
