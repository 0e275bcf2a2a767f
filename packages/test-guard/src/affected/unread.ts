// Test files whose checks cannot be compared, because the old version cannot be parsed.
import { type Change, nameOf } from '@jidoka/core'
import { type Layout, programOf } from '../program/layout.js'
import { without } from '../model/tokens.js'

/** A line that declares a test or asserts. It tells a test that cannot be parsed from a broken fixture. */
export const LOOKS_LIKE_TESTS =
  /\b(it|test|describe)[.(]|\b(expect|assert|require\.|should\b)|\bdef test|\bfunc Test|@Test\b|#\[test\]|\bt\.\w+\(/

export interface UnreadFile {
  readonly before: string
  /** Undefined if the runner no longer collects it. */
  readonly after: string | undefined
  /** Its lines of tests and assertions that no changed test file has now. Undefined if no line shows what it checks. */
  readonly lost: readonly string[] | undefined
  /** It has as many such lines as before. */
  readonly isAsLong: boolean
  /** It holds no test any more. */
  readonly isGone: boolean
}

/** Those of the base's test files in `paths` that cannot be parsed, and may have lost a check. */
export function unreadFiles(paths: readonly string[], change: Change, layout: Layout): UnreadFile[] {
  const { base, head } = change
  const linesIn = (text = ''): string[] =>
    text.split('\n').flatMap((line) => (LOOKS_LIKE_TESTS.test(line) ? line.trim() : []))
  const unread = paths.filter((path) => layout.roleOf(path) === 'test' && programOf(base, path) === undefined)
  if (unread.length === 0) return []
  const tests = change.files.filter(({ after }) => after !== undefined && layout.holdsTests(after))
  const added = new Set(
    tests.flatMap(({ before, path }) => without(linesIn(head.peek(path)), linesIn(before && base.peek(before)))),
  )
  return unread.flatMap((before) => {
    const now = change.pathAfter(before)
    const after = now !== undefined && layout.holdsTests(now) ? now : undefined
    const [was, is] = [base.peek(before), after === undefined ? '' : head.peek(after)]
    const isGone = is?.trim() === '' || (is !== undefined && linesIn(is).length === 0 && linesIn(was).length > 0)
    // What a filter has scrambled shows no line of a test, but its name tells.
    if (was === undefined || (linesIn(was).length === 0 && layout.roleOf(nameOf(before)) === 'test')) {
      const isSame = after !== undefined && head.entries.get(after)?.id === base.entries.get(before)?.id
      return isSame ? [] : { before, after, lost: undefined, isGone, isAsLong: false }
    }
    const lost = without(linesIn(was), linesIn(is)).filter((line) => !added.has(line))
    return lost.length === 0 ? [] : { before, after, lost, isGone, isAsLong: linesIn(is).length >= linesIn(was).length }
  })
}
