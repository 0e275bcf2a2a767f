import { definePlugin } from '../rule/plugin.js'
import type { Problem } from '../rule/problem.js'
import { defineRule } from '../rule/rule.js'
import type { Change } from '../snapshot/change.js'
import type { ListedSnapshot } from '../snapshot/listed-snapshot.js'

export const unreadable = defineRule({
  id: 'core/unreadable',
  level: 'error',
  summary: 'A file that could be analysed before the change no longer can.',
  why: 'No rule can judge a file that it cannot read, so anything could hide in it.',
  details:
    'A file cannot be analysed when it has a syntax error, is binary, is larger than 10 MB or is nested too deeply. ' +
    'One that was so before the change, or is new, is listed as skipped and blocks nothing.',
  example: {
    base: { 'sum.test.js': "test('adds', () => expect(sum(1, 2)).toBe(3))\n" },
    failing: { 'sum.test.js': "test('adds', () => expect(sum(1, 2)).toBe(\n" },
    passing: { 'sum.test.js': "test('adds', () => {\n  expect(sum(1, 2)).toBe(3)\n})\n" },
  },
  // The engine runs it last, when the other rules have tried their files.
  checkChange(change: Change): Problem[] {
    const { base, head } = change
    return [...(head as ListedSnapshot).failures].flatMap(([file, { reason, extractors }]) => {
      const before = change.pathBefore(file)
      if (before === undefined || base.peek(before) === undefined) return []
      // An extractor may have had no cause to parse the old version, so all of them must have read it.
      if ([...extractors].some((facts) => base.facts(facts, before) === undefined)) return []
      const line = Number(/\bline (\d+)/.exec(reason)?.[1] ?? 1)
      const fix =
        'Repair the file so that it can be read again. If it is right as it is, stop and give this finding to the maintainer.'
      return { file, at: { line }, key: '', message: `This file can no longer be analysed: ${reason}.`, fix }
    })
  },
})

export const corePlugin = definePlugin({ name: '@jidoka/core', prefix: 'core', rules: [unreadable] })
