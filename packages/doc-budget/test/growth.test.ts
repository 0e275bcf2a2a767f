import { brief, findingsOfChange, findingsOfTree, TestRepo } from '@jidoka/testkit'
import { describe, expect, it } from 'vitest'
import budget from '../src/index.js'
import { prose } from './helpers.js'

const text = (count, stem = 'new') => `${prose(count, stem)}\n\n`
const LONG = text(1500, 'old')
/** Over the limits on words, on bytes and on an agent's load. */
const HUGE = text(5000, 'ancient')
const FEATURE = { 'src/options.js': 'export const retries = 2\n' }
const limit = (max) => ({ 'jidoka.json': { rules: { 'budget/words': ['error', { max }] } } })
const messages = (base, head) => findingsOfChange(budget, base, head).map(({ message }) => message)
/** What the change must give back, or 0. */
const cutOf = (findings) => Number(/^Cut ([\d,]+)/.exec(findings[0]?.fix ?? 'Cut 0')[1].replace(',', ''))
const cut = (base, head) => cutOf(findingsOfChange(budget, base, head))

describe('under the default limits', () => {
  it.each([
    ['CLAUDE.md', {}, 79],
    ['CLAUDE.md', FEATURE, 79],
    ['web/AGENTS.md', FEATURE, 79],
    ['.claude/rules/web.md', FEATURE, 79],
    ['docs/imported.md', FEATURE, 79],
    ['docs/plans/cache.md', FEATURE, 300],
    ['docs/guide.md', {}, 300],
    ['docs/guide.md', { 'package-lock.json': { name: 'shop' }, 'src/old.js': '  old()\n\n' }, 300],
    ['README.md', FEATURE, 600],
    ['docs/guide.md', { 'src/big.js': text(900) }, 900],
    ['docs/guide.md', { 'src/big.js': text(9000) }, 2000],
  ])('%s, changed with %#, may gain exactly its allowance', (path, others, allowance) => {
    const base = { 'GEMINI.md': '@docs/imported.md @README.md\n', 'src/old.js': 'old()\n', [path]: LONG }
    expect(cut(base, { ...others, [path]: LONG + text(allowance) })).toBe(0)
    expect(cut(base, { ...others, [path]: LONG + text(allowance + 7) })).toBe(7)
  })

  it('passes a spelling fix and a padded table, in a document that is over every limit', () => {
    const table = (width) =>
      `| ${'a'.padEnd(width)} |\n| ${'-'.repeat(width)} |\n${`| ${'b'.padEnd(width)} |\n`.repeat(200)}`
    const base = { 'CLAUDE.md': `${HUGE}An adress.\n\n${table(3)}` }
    const sizes = findingsOfChange(budget, base, { 'CLAUDE.md': `${HUGE}An address.\n\n${table(90)}` })
    expect(sizes).toEqual([])
  })

  it('blocks a new plan, whatever code comes with it, and passes a new page that comes with as much code', () => {
    const code = { 'src/big.js': text(9000) }
    expect(cut({}, { ...code, 'docs/plans/a.md': text(1400) })).toBe(400)
    expect(cut({}, { ...code, 'docs/design.md': text(3400, 'w') })).toBe(1400)
    expect(cut({}, { ...code, 'docs/guide.md': text(1400) })).toBe(0)
  })

  it('blocks bulk that is not prose', () => {
    const pasted = `${HUGE}\`\`\`\n${'x'.repeat(7000)}\n\`\`\`\n`
    expect(brief(findingsOfChange(budget, { 'a.md': HUGE }, { 'a.md': pasted }))).toEqual(['error budget/bytes a.md:1'])
    expect(messages({ 'AGENTS.md': HUGE }, { 'AGENTS.md': pasted })).toEqual([expect.stringMatching(/bytes that this/)])
  })

  it('does not count text that moves, unless it moves into instructions', () => {
    const part = text(1200, 'moved')
    expect(cut({ 'AGENTS.md': HUGE + part }, { 'AGENTS.md': HUGE, 'docs/why.md': part })).toBe(0)
    expect(cut({ 'AGENTS.md': HUGE + part }, { 'AGENTS.md': HUGE, 'docs/why.md': text(1200) })).toBe(200)
    expect(cut({ 'a.md': HUGE + part, 'AGENTS.md': LONG }, { 'a.md': HUGE, 'AGENTS.md': LONG + part })).toBe(1121)
  })

  it.each(['docs/ja/a.md', 'site/versioned_docs/v1/a.md', 'test/fixtures/a.md', 'blog/launch.md'])(
    'leaves the length of %s alone, unless the config sets a limit',
    (path) => {
      expect(cut({ 'docs/a.md': '# A\n' }, { [path]: LONG })).toBe(0)
      expect(cut({ 'docs/a.md': '# A\n', ...limit(1000) }, { [path]: LONG })).toBe(500)
    },
  )

  it("gives a folder's short instructions more room than the long ones above them", () => {
    const base = { 'AGENTS.md': HUGE, 'web/AGENTS.md': text(100, 'web') }
    expect(cut(base, { 'web/AGENTS.md': text(400, 'web') })).toBe(0)
    expect(cut(base, { 'web/AGENTS.md': text(410, 'web') })).toBe(10)
  })

  it('counts what is added to short files that long instructions import', () => {
    const base = { 'CLAUDE.md': `@a.md @b.md\n\n${HUGE}`, 'a.md': '', 'b.md': '' }
    expect(cut(base, { 'a.md': text(50, 'a'), 'b.md': text(50, 'b') })).toBe(21)
  })
})

describe('small additions', () => {
  const additions = (repo, path, sizes, others = () => ({})) =>
    sizes.map((size, round) => {
      const old = repo.read(path)
      repo.stage({
        ...others(round),
        [path]: size < 0 ? old.replace(text(-size, 'spare'), '') : old + text(size, `r${round}w`),
      })
      const staged = cutOf(repo.check(budget, { staged: true }).findings)
      repo.commit()
      expect(cutOf(repo.check(budget, { base: 'HEAD^', head: 'HEAD' }).findings)).toBe(staged)
      return staged
    })
  const onMain = (files) => new TestRepo().commit(files)

  it.each([LONG, HUGE])(
    'to instructions add up, alike before and after the commit, and a correction still passes',
    (old) => {
      const cuts = additions(onMain({ 'CLAUDE.md': old }), 'CLAUDE.md', [30, 30, 30, 30, 30, 30, 30, 2])
      expect(cuts).toEqual([0, 0, 0, 0, 0, 0, 10, 0])
    },
  )

  it('are paid for by a cut', () => {
    const repo = onMain({ 'CLAUDE.md': LONG + text(100, 'spare') })
    expect(additions(repo, 'CLAUDE.md', [70, 70, -100, 70, 70, 70])).toEqual([0, 0, 0, 0, 0, 50])
  })

  it('to a manual add up only without code', () => {
    const sizes = [280, 280, 280]
    expect(additions(onMain({ 'a.md': LONG }), 'a.md', sizes)).toEqual([0, 0, 90])
    const codeAtFirst = (round) => (round === 0 ? FEATURE : {})
    expect(additions(onMain({ 'a.md': LONG }), 'a.md', sizes, codeAtFirst)).toEqual([0, 0, 0])
  })
})

describe('a limit that the config sets', () => {
  it.each([limit(1000), { 'jidoka.json': { extends: ['strict'] } }])('is exact: %j', (config) => {
    expect(messages({ ...config, 'a.md': LONG }, { ...FEATURE, 'a.md': LONG + text(1) })).toEqual([
      'Give back the 1 word that this change adds. This document has 1,501 words, and its budget is 1,000.',
    ])
  })
})

describe('one document', () => {
  const grown = () =>
    new TestRepo({ 'CLAUDE.md': HUGE }).write({ 'CLAUDE.md': `${HUGE}${'- more rules\n'.repeat(200)}` })

  it('gets one finding, which opens with what to give back', () => {
    expect(grown().check(budget).findings).toMatchObject([
      { severity: 'error', message: expect.stringMatching(/^Give back 321 of the 400 words that this change adds\./) },
    ])
    expect(findingsOfTree(budget, { 'CLAUDE.md': HUGE })).toHaveLength(1)
  })

  it('passes once that finding is waived', () => {
    const repo = grown()
    const [{ fingerprint }] = repo.check(budget).findings
    expect(repo.jidoka(['waive', fingerprint, '--reason', 'Ordered.']).status).toBe(0)
    expect(repo.check(budget).findings).toEqual([])
  })

  it('is told which section grew', () => {
    const page = (extra) => `# Old\n\n${LONG}## Setup\n\n${text(10 + extra)}`
    const [{ fix }] = findingsOfChange(budget, { 'a.md': page(0) }, { 'a.md': page(400) })
    expect(fix).toMatch(/^Cut 100 words.* The additions are in "Setup" \(line 5, 400 words\)\.$/)
  })
})

it.each([
  [0, `<!-- 🤖 Auto-generated from cli.js -->\n\n${LONG}<!-- End auto-generated -->\n`],
  [0, `---\n${'key: value\n'.repeat(20)}---\n<!-- BEGIN GENERATED -->\n\n${LONG}<!-- END GENERATED -->\n`],
  [500, `<!-- Generated with Claude Code -->\n\n${LONG}`],
  [0, `<!-- Generated by claude-docs.py -->\n\n${LONG}`],
  [503, `<!-- ⚠️ Auto-generated from cli.js -->\n\n${text(3)}<!-- End auto-generated -->\n\n${LONG}`],
])('takes a page for generated only if a tool wrote its whole body: %i', (expected, page) => {
  expect(cut({}, { 'a.md': page })).toBe(expected)
})
