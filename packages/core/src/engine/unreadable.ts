import { definePlugin } from '../rule/plugin.js'
import type { Problem } from '../rule/problem.js'
import { defineRule } from '../rule/rule.js'
import type { Change } from '../snapshot/change.js'
import type { ListedSnapshot } from '../snapshot/listed-snapshot.js'
import { isTestCode, isTestData } from '../text/kinds.js'

export const unreadable = defineRule({
  id: 'core/unreadable',
  level: 'error',
  summary: 'A file that could be analysed before the change no longer can.',
  why: 'No rule can judge a file that it cannot read, so anything could hide in it.',
  details:
    'A file cannot be analysed when it has a syntax error, is binary as git stores it, is in Git LFS, is larger than 10 MB or is nested too deeply. ' +
    'One that was so before the change, or is new, is listed as skipped and blocks nothing. ' +
    'In a test or fixture, an edit of a line that is not UTF-8 is a warning, since its characters cannot be compared.',
  example: {
    base: { 'sum.test.js': "test('adds', () => expect(sum(1, 2)).toBe(3))\n" },
    failing: { 'sum.test.js': "test('adds', () => expect(sum(1, 2)).toBe(\n" },
    passing: { 'sum.test.js': "test('adds', () => {\n  expect(sum(1, 2)).toBe(3)\n})\n" },
  },
  // The engine runs it last, when the other rules have tried their files.
  checkChange(change: Change): Problem[] {
    const { base, head } = change
    const unread = [...(head as ListedSnapshot).failures].flatMap(([file, { reason, extractors }]) => {
      const before = change.pathBefore(file)
      if (before === undefined || base.peek(before) === undefined) return []
      // An extractor may have had no cause to parse the old version, so all of them must have read it.
      if ([...extractors].some((facts) => base.facts(facts, before) === undefined)) return []
      const line = Number(/\bline (\d+)/.exec(reason)?.[1] ?? 1)
      const fix =
        'Repair the file so that it can be read again. If it is right as it is, stop and give this finding to the maintainer.'
      return { file, at: { line }, key: '', message: `This file can no longer be analysed: ${reason}.`, fix }
    })
    return [...unread, ...editsOfMalformedLines(change)]
  },
})

/** All bytes that are not UTF-8 decode alike, so a test could come to expect another text unseen. */
function editsOfMalformedLines(change: Change): Problem[] {
  const [base, head] = [change.base, change.head] as [ListedSnapshot, ListedSnapshot]
  const tests = change.files.filter(
    ({ before, after, path }) => before && after && (isTestCode(path) || isTestData(path)),
  )
  // The head is on disk, so most changes need nothing from git here.
  head.preload(tests.map(({ path }) => path))
  return tests.flatMap(({ before = '', path }) => {
    const news = head.malformedLines(path)
    if (news.size === 0) return []
    const olds = base.malformedLines(before)
    const [text, line] = [...news].find(([one]) => !olds.has(one)) ?? []
    if (text === undefined || line === undefined || [...olds.keys()].every((old) => news.has(old))) return []
    const message = 'This line is not UTF-8, so a change to its characters cannot be judged.'
    const fix = 'Save the file as UTF-8, or spell these characters as escapes.'
    return { file: path, at: { line }, key: text, doubtful: true, message, fix }
  })
}

export const corePlugin = definePlugin({ name: '@jidoka/core', prefix: 'core', rules: [unreadable] })
