import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { CHECKOUT, TestRepo } from '@jidoka/testkit'
import { describe, expect, it } from 'vitest'
import { spread } from '../../src/overview/points.js'
import { BROKEN_LINK, PROJECT, waive } from '../ci-fixtures.js'
import { BY_CLAUDE, layeredShop, onBranch, reportOf, reportsOf } from './fixture.js'

const words = (amount) => `${'word '.repeat(amount)}\n`
const SMALL_BUDGET = { 'jidoka.json': { rules: { 'budget/words': ['error', { max: 10 }] } } }

describe('the map', () => {
  it('has the modules, their imports, the breach, and the direction of their findings', () => {
    const { layers, modules, imports, findings } = reportOf(layeredShop())
    expect(layers).toEqual(['ui', 'service', 'db'])
    expect(
      imports.map((each) => [modules[each.from].folder, modules[each.to].folder, each.count, each.breaches]),
    ).toEqual([
      ['src/db', 'src/ui', 1, 1],
      ['src/service/cart', 'src/db', 1, 0],
      ['src/ui', 'src/service/cart', 1, 0],
    ])
    expect(findings.map(({ rule, module }) => [rule, modules[module]])).toEqual([
      ['layers/direction', { folder: 'src/db', layer: 'db', files: 1, findings: 1, findingsBefore: 0 }],
    ])
  })

  it('has the work that main lacks, and names an agent only by its address or a trailer', () => {
    const repo = layeredShop()
    onBranch(repo, 'rates', { 'src/service/tax/rates.ts': '' }, BY_CLAUDE)
    onBranch(repo, 'stacked', { 'src/ui/new/a.ts': '' }, 'Work\n\nAssisted-by: Kiro:v2', 'rates')
    onBranch(repo, 'person', { 'src/db/b.ts': '' }, 'Work\n\nCo-authored-by: Claude Monet <claude@example.com>')
    onBranch(repo, 'squashed', { 'src/db/c.ts': '' }).commit({ 'src/db/c.ts': '' }, 'Squash')
    repo.git('update-ref', 'refs/remotes/origin/rates', 'rates')
    repo.git('branch', 'merged', 'main~')
    repo.git('worktree', 'add', '-qb', 'draft', '../second')
    repo.write({ '../second/src/service/tax/draft.ts': '' })
    repo.git('switch', '-qc', 'stale')
    repo.stage({ 'd.ts': '' }).run('git', ['commit', '-m', 'Old'], { env: { GIT_COMMITTER_DATE: '2001-01-01T00:00Z' } })
    repo.git('switch', '-q', 'main')

    const { branches, modules } = reportOf(repo, '--points=1')
    const rows = branches.map((each) => [
      each.name,
      each.worktree,
      each.commits,
      each.uncommittedFiles,
      each.agents,
      each.modules.map((index) => modules[index].folder),
    ])
    expect(rows.sort()).toEqual([
      ['draft', 'second', 0, 1, [], ['src/service/tax']],
      ['person', undefined, 1, 0, [], ['src/db']],
      ['rates', undefined, 1, 0, ['Claude'], ['src/service/tax']],
      ['stacked', undefined, 1, 0, ['Kiro'], ['src/ui/new']],
    ])
  })
})

describe('the trends', () => {
  it('count by difference what check --all finds at each commit', () => {
    const repo = new TestRepo()
    const steps = [
      { ...SMALL_BUDGET, 'a.md': words(20), 'b.zh.md': words(20), 'lib/c.md': words(20), 'AGENTS.md': words(3000) },
      { 'b.md': words(5), 'a.ts': 'try { run() } catch {}\n' },
      { '.gitattributes': 'lib/** linguist-vendored\n' },
      { 'b.md': null, '.gitattributes': null, ...BROKEN_LINK },
      { 'a.md': null, 'd.md': words(30), 'a.ts': '// ... existing code ...\n' },
    ]
    const standing = steps.map(
      (files) => JSON.parse(repo.commit(files).jidoka(['check', '--all', '--format=json']).stdout).findings,
    )
    const { history } = reportOf(repo, '--full=2')
    expect(history.map(({ isFull }) => isFull)).toEqual([true, false, false, false, true])
    expect(history.map(({ findings }) => findings['drift/link'])).toEqual([0, undefined, undefined, undefined, 1])
    expect(history.map(({ documents }) => documents.overBudget)).toEqual([4, 3, 2, 4, 4])
    for (const [index, { findings }] of history.entries()) {
      const expected = Object.keys(findings).map((id) => [id, standing[index].filter(({ rule }) => rule === id).length])
      expect(findings).toEqual(Object.fromEntries(expected))
    }
  })

  it("judge the past by today's config, and pass over its broken config and waivers", () => {
    const repo = new TestRepo().commit({ 'a.md': words(20), 'jidoka.json': '{', '.jidoka/waivers/x.json': '{' })
    waive(repo.commit({ ...SMALL_BUDGET, '.jidoka': null }).write({ 'a.md': words(40) }), 'a.md').commit()
    const rows = reportOf(repo).history.map(({ findings, documents, waivers }) => [
      findings['budget/words'],
      documents,
      waivers,
    ])
    const sized = (amount) => ({ count: 1, overBudget: 1, words: amount, budget: 10 })
    expect(rows).toEqual([
      [1, sized(20), {}],
      [1, sized(20), {}],
      [0, sized(40), { 'budget/bytes': 1, 'budget/words': 1 }],
    ])
  })

  it('count checks and suppressions in each language, and not in strings or prose', () => {
    const { history } = reportOf(
      new TestRepo().commit(PROJECT).commit({
        'a.test.ts':
          "\ufeffimport assert from 'node:assert'\r\n// expect(1)\r\ntest('expect(2)', () => assert.ok(`expect(3)`))\r\n",
        'test_a.py': 'def test_a():\n    """assert"""\n    assert a()  # noqa\n    with pytest.raises(E): b()\n',
        'a_test.go': 'package a\nfunc TestA(t *testing.T) { require.NoError(t, a()); t.Fatalf("no") }\n',
        'src/lib.rs':
          '#[allow(unused)]\nfn a() { assert!(b()) }\n#[cfg(test)]\nmod t { #[test] fn x() { assert_eq!(a(), 1) } }\n',
        'a_spec.rb': "it 'adds' do\n  expect(a).to eq 1\nend\n",
        'b.ts': '// @ts-ignore\nassert(`\n// @ts-ignore\n`)\n/* v8 ignore next 2 */\n// Never use @ts-ignore.\n',
      }),
    )
    expect(history.map(({ checks }) => checks)).toEqual([3, 10])
    expect(history[1].suppressions).toEqual({ '@ts-ignore': 1, '#[allow]': 1, noqa: 1, 'v8 ignore next': 1 })
  })

  it('spread their points evenly, with both ends', () => {
    const items = [...Array(10).keys()]
    expect([1, 2, 4, 99].map((most) => spread(items, most))).toEqual([[0], [0, 9], [0, 3, 6, 9], items])
  })
})

describe('the command', () => {
  it('reports on several repositories, a bare one and one with no commit among them', () => {
    const repo = layeredShop()
    repo.git('clone', '-q', '--bare', '.', '../mirror.git')
    repo.git('init', '-q', '../empty')
    const reports = reportsOf(repo, ['.', '../mirror.git', '../empty'])
    expect(reports.map(({ name, history, findings }) => [name, history.length, findings.length])).toEqual([
      ['repo', 2, 1],
      ['mirror', 2, 1],
      ['empty', 1, 0],
    ])
  })

  it('writes the page outside the working tree, with the notices of its libraries', () => {
    const repo = layeredShop()
    expect(repo.jidoka(['report']).stdout).toBe(`Wrote ${join(repo.top, '.git/jidoka/report.html')}\n`)
    expect(repo.read('.git/jidoka/report.html')).toMatch(/^@dagrejs\/dagre \d.*\n\nCopyright/m)
    expect(repo.git('status', '--short')).toBe('')
  })

  it('keeps those libraries out of the program that every command reads', () => {
    const program = readFileSync(join(CHECKOUT, 'packages/cli/dist/jidoka.cjs'), 'latin1')
    expect(program.match(/node_modules\/(?:@dagrejs|preact|d3-)/)).toBeNull()
  })

  it.each([
    [['--format=pdf'], 'html or json'],
    [['--points=0'], '--points takes a whole number of 1 or more'],
    [['--points=1001'], 'at most 1000'],
    [['..'], '.. is not a git repository'],
    [['--output=.'], '--output takes a file'],
    [['--output=half.js/a.html'], 'half.js'],
    [['--log=half.js'], 'Could not read the log half.js: it holds no run'],
  ])('refuses %j', (args, cause) => {
    const { status, stderr } = new TestRepo(PROJECT).jidoka(['report', ...args])
    expect({ status, stderr }).toEqual({ status: 2, stderr: expect.stringContaining(cause) })
  })
})
