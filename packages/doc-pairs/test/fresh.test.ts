import { brief, TestRepo } from '@jidoka/testkit'
import { expect, it } from 'vitest'
import { confirm, confirmed, EN, findings, PAIR, reset, ZH } from './helpers.js'

const fresh = (repo, scope?) => findings(repo, 'fresh', scope)
const told = (repo) => fresh(repo).map(({ message, fix }) => `${message.replace(/ since.*/, '')}: ${fix.split(',')[0]}`)
const WEEKLY = { 'a.md': EN.replace('daily', 'weekly') }

it('names the heading, the side that changed and the lines to update', () => {
  const repo = confirmed()
  const after = (files) => told(reset(repo).write(files))
  expect(after(WEEKLY)).toEqual(['The section "Ship" changed in a.md: Update a.zh.md:9-11 to say the same'])
  expect(after({ 'a.zh.md': ZH.replace('刷卡', '现金') })).toEqual([
    'The section "Pay" ("付款") changed in a.zh.md: Update a.md:5-7 to say the same',
  ])
  expect(after({ 'a.md': EN.replace('## Pay', '## Find\n\nSearch.\n\n## Pay') })).toEqual([
    'The section "Find" was added to a.md: Add its translation to a.zh.md after line 3',
  ])
  expect(after({ 'a.md': EN.replace('## Pay\n\nPay by card.\n\n', '') })).toEqual([
    'The section "付款" was removed from a.md: Remove a.zh.md:5-7 too',
  ])
  expect(after({ 'a.md': EN.replace('# Shop', '# Store') })).toEqual([
    'The section "Store" changed in a.md: Update a.zh.md:1-3 to say the same',
  ])
  expect(after({ 'a.md': EN.replace(/(## Pay[^#]*)(## Ship[^#]*)/, '$2\n$1') })).toEqual([
    'The section "Ship" moved in a.md: Move a.zh.md:9-11 likewise',
  ])
})

it('ignores line ends and encodings', () => {
  const files = { 'a.md': `\ufeff${EN.replaceAll('\n', '\r\n')}`, 'a.zh.md': Buffer.from(`\ufeff${ZH}`, 'utf16le') }
  expect(findings(confirmed().write(files), '')).toEqual([])
})

it('warns when one side alone is confirmed, unless only its layout changed', () => {
  const repo = confirmed()
  expect(brief(fresh(confirm(repo.write(WEEKLY))))).toEqual(['warning pairs/fresh a.md:9'])
  expect(fresh(confirm(repo.write({ 'a.zh.md': ZH.replace('每天', '每周') })))).toEqual([])
  expect(
    fresh(confirm(reset(repo).write({ 'a.md': `${EN.replace('ship daily', 'ship\ndaily')}\n<!-- note -->\n` }))),
  ).toEqual([])
})

it('leaves old staleness to --all, but blocks a further edit', () => {
  const repo = confirmed().commit(WEEKLY)
  repo.git('branch', '-f', 'main')
  expect(brief(fresh(repo, { all: true }))).toEqual(['error pairs/fresh a.md:9'])
  expect(brief(fresh(repo.write({ 'a.md': WEEKLY['a.md'].replace('card', 'cash') })))).toEqual([
    'error pairs/fresh a.md:5',
  ])
  expect(fresh(repo.write({ 'a.md': EN.replace('daily', 'never') }))).toHaveLength(1)
})

it('stays fresh when a document that it links to becomes paired', () => {
  const repo = confirmed({ 'a.md': `${EN}\n[b](b.md)\n`, 'a.zh.md': `${ZH}\n[b](b.md)\n`, 'b.md': '# B\n' })
  expect(fresh(confirm(repo.write({ 'b.zh.md': '# 乙\n' }), 'b.md'), { all: true })).toEqual([])
})

it('reads a whole-file record, and names the section while git has the confirmed text', () => {
  const repo = new TestRepo().write(PAIR)
  const record = ['a.md', 'a.zh.md'].map((path) => `${path}: ${repo.git('hash-object', path)}\n`).join('')
  expect(told(repo.write({ 'a.i18n.yaml': record, ...WEEKLY }))).toEqual([
    'a.md changed: Update a.zh.md to say the same',
  ])
  repo.commit(PAIR).git('switch', '-qc', 'work')
  expect(fresh(repo.write({ 'a.md': EN.replaceAll('\n', '\r\n') }))).toEqual([])
  expect(told(repo.write(WEEKLY))).toEqual(['The section "Ship" changed in a.md: Update a.zh.md:9-11 to say the same'])
  expect(brief(fresh(confirm(repo)))).toEqual(['warning pairs/fresh a.md:9'])
})

it('points at every other language', () => {
  const repo = confirmed({ 'a.md': '# A\n', 'a.fr.md': '# B\n', 'a.ja.md': '# C\n' })
  expect(told(repo.write({ 'a.fr.md': '# D\n' }))[0]).toMatch(/in a.fr.md: Update a.md:1 and a.ja.md:1/)
})

it.each(['', 'garbage\n'])('blocks a record that is overwritten with %j', (text) => {
  expect(fresh(confirmed().write({ 'a.i18n.yaml': text }))).toMatchObject([{ severity: 'error' }])
})
