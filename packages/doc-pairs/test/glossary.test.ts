import { TestRepo } from '@jidoka/testkit'
import { expect, it } from 'vitest'
import { findings } from './helpers.js'

const TABLE = `| English | 中文 | Avoid |
| --- | --- | --- |
| feature | 功能 | 能力、特色 |
| capability | 能力 | |
| event | 事件 | |
| event log | 日志 | |
`
function messages(en, zh, glossary = 'terms.md') {
  const files = {
    'jidoka.json': { pairs: { glossary } },
    'terms.md': TABLE,
    'a.md': en,
    'a.zh.md': zh,
    'a.i18n.yaml': '',
  }
  return findings(new TestRepo().write(files), 'glossary', { all: true }).map(({ message }) => message)
}

it('finds a rendering to avoid, from a table or inline', () => {
  const expected = ['"特色" stands where a.md:1 has "feature", and the glossary says to avoid it.']
  expect(messages('Two features.', '两个特色。')).toEqual(expected)
  expect(messages('Two features.', '两个特色。', [{ en: 'feature', zh: '功能', avoid: { zh: ['特色'] } }])).toEqual(
    expected,
  )
})

it("passes one that is another term's, in another section, or beside code", () => {
  expect(messages('A feature has capabilities.', '它有能力。')).toEqual([])
  expect(messages('# A\n\nA feature.\n\n# B\n\n`feature`', '# 甲\n\n它。\n\n# 乙\n\n特色')).toEqual([])
})

it('finds a term whose rendering is rare, matching the longest term first', () => {
  expect(messages('An event. '.repeat(4), '一件事。'.repeat(4))).toEqual([
    'a.md has "event" 4 times, and this page has "事件" 0 times.',
  ])
  expect(messages('An event. '.repeat(4), '事件。它。事件。它。')).toEqual([])
  expect(messages('Nothing.', '功能。'.repeat(4))).toEqual([expect.stringContaining('never has "feature"')])
  expect(messages('An event log. '.repeat(4), '日志。'.repeat(4))).toEqual([])
})

it('says so when the glossary is missing or has no table', () => {
  expect(messages('', '', 'gone.md')).toEqual([expect.stringContaining('gone.md does not exist')])
  expect(messages('', '', 'a.md')).toEqual([expect.stringContaining('has no table')])
})
