import { brief, TestRepo } from '@jidoka/testkit'
import { describe, expect, it } from 'vitest'

const TEST =
  "import { half } from './half.js'\ntest('halves', () => {\n  expect(half(4)).toBe(2)\n  expect(half(0)).toBe(0)\n  expect(half(1)).toBe(0.5)\n})\n"
const PROJECT = { 'half.js': 'export const half = (n) => n / 2\n', 'half.test.js': TEST }
const without = (...inputs) => ({
  'half.test.js': inputs.reduce((text, input) => text.replace(new RegExp(`.*half\\(${input}\\).*\n`), ''), TEST),
})
const words = (count) => ({ 'a.md': Array.from({ length: count }, (_, index) => `w${index}\n`).join('') })
const BUDGET = { 'jidoka.json': { rules: { 'budget/words': ['error', { max: 5 }] } } }

function report(repo, ...args) {
  const { status, stdout } = repo.jidoka([...args, '--format=json'])
  return { status, ...JSON.parse(stdout) }
}

function waiveAll(repo, ...flags) {
  const fingerprints = report(repo, 'check').findings.map(({ fingerprint }) => fingerprint)
  expect(repo.jidoka(['waive', ...fingerprints, '--reason', 'Agreed.', ...flags])).toMatchObject({ status: 0 })
  return repo
}

function mergeIntoMain(repo) {
  repo.commit().git('branch', '-f', 'main')
  return repo
}

const standings = (repo) => report(repo, 'waive', '--list').waivers.map(({ standing }) => standing)

it('carries one waiver through commit, amend, rebase, squash merge and a merge back', () => {
  const repo = waiveAll(new TestRepo(PROJECT).write(without(0))).stage()
  const expectWaived = (...args) =>
    expect(report(repo, ...args)).toMatchObject({
      status: 0,
      waived: [{ rule: 'tests/removed', waiver: { reason: 'Agreed.', by: 'Test <test@example.com>' } }],
    })
  expectWaived('check', '--staged')
  const { digest } = report(repo.commit(), 'ci', '--base=main').approval

  expect(report(repo.stage({ 'b.txt': 'b\n' }), 'check', '--staged').status).toBe(0)
  repo.git('commit', '-q', '--amend', '-m', 'amended')
  repo.git('switch', '-q', 'main')
  repo.commit({ 'half.test.js': `// Halving.\n${TEST}` }).git('switch', '-q', 'work')
  repo.git('rebase', '-q', 'main')
  expectWaived('ci', '--base=main', '--approve', digest)

  repo.git('switch', '-q', 'main')
  repo.git('merge', '-q', '--squash', 'work')
  expectWaived('check', '--staged')
  repo.commit().git('switch', '-q', 'work')
  repo.git('merge', '-q', '--no-commit', 'main')
  expect(report(repo, 'check', '--staged').status).toBe(0)
  expect(report(repo.commit(), 'ci', '--base=main')).toMatchObject({ status: 0, findings: [], waived: [] })
})

it('spends a waiver for a loss once it is merged, however its file is renamed', () => {
  const repo = mergeIntoMain(waiveAll(new TestRepo(PROJECT).write(without(0))))
  mergeIntoMain(repo.write(PROJECT))
  repo.git('mv', report(repo, 'waive', '--list').waivers[0].path, '.jidoka/waivers/fresh.json')
  expect(report(repo.write(without(0)), 'check')).toMatchObject({ status: 1, waived: [] })
  expect(standings(repo)).toEqual(['spent'])
  expect(repo.jidoka(['waive', '--prune']).stdout).toContain('Pruned 1 waiver.')
  expect(standings(repo)).toEqual([])
})

it('holds a waiver for a budget up to the size that it records', () => {
  const repo = mergeIntoMain(waiveAll(new TestRepo(BUDGET).write(words(9))))
  expect(report(repo, 'check', '--all')).toMatchObject({ status: 0, waived: [{ file: 'a.md' }] })
  expect(standings(repo)).toEqual(['active'])
  expect(brief(report(repo.write(words(10)), 'check').findings)).toEqual(['error budget/words a.md:1'])
})

it('stops counting an expired waiver, and says so', () => {
  const repo = waiveAll(new TestRepo(BUDGET).write(words(9)), '--expires', '2d')
  for (const format of ['text', 'agent'])
    expect(repo.jidoka(['check', '--format', format]).stdout).toMatch(/Waived budget\/words at a\.md:1.*Agreed/)
  const [{ path }] = report(repo, 'waive', '--list').waivers
  repo.write({ [path]: { ...JSON.parse(repo.read(path)), expires: '2020-01-01' } })
  expect(report(repo, 'check')).toMatchObject({ status: 1, notes: [expect.stringContaining('expired on 2020-01-01')] })
  expect(standings(repo)).toEqual(['expired'])
})

it('waives the findings of a file, or everything in one change', () => {
  const repo = new TestRepo({ ...PROJECT, ...BUDGET }).write({ ...without(0), ...words(9) })
  repo.jidoka(['waive', '--file', 'a.md', '--reason', 'Legal text.'])
  expect(report(repo, 'check').findings.map(({ rule }) => rule)).toEqual(['tests/removed'])
  repo.jidoka(['waive', '--everything', '--expires', '1d', '--reason', 'Outage.'])
  expect(report(repo, 'check').status).toBe(0)
  expect(report(mergeIntoMain(repo).write(without(0, 1)), 'check').status).toBe(1)
})

it('finds a fingerprint that a check with other flags printed', () => {
  const repo = new TestRepo()
    .commit({ ...PROJECT, 'a.md': '[a](gone.md)\n' })
    .commit(without(0))
    .commit({ 'b.txt': 'b\n' })
  const printed = [report(repo, 'check', '--all'), report(repo, 'check', '--base=HEAD~2')].map(
    ({ findings }) => findings[0].fingerprint,
  )
  expect(repo.jidoka(['waive', ...printed, '--reason', 'Old.']).status).toBe(0)
  expect([report(repo, 'check', '--all').status, report(repo, 'check', '--base=HEAD~2').status]).toEqual([0, 0])
})

it('reads a waiver of format version 1', () => {
  const stored = `{ "version": 1, "reason": "Planned page.", "by": "Test", "at": "2026-12-25T10:00:00.000Z", "expires": "2999-01-01",
    "finding": { "rule": "budget/words", "file": "a.md", "fingerprint": "e351aff1ee8d8981", "message": "Long.", "once": false, "upTo": 9 } }`
  const repo = new TestRepo({ ...BUDGET, ...words(9), '.jidoka/waivers/kept.json': `\ufeff${stored}` })
  expect(report(repo, 'check', '--all')).toMatchObject({ status: 0, waived: [{ waiver: { reason: 'Planned page.' } }] })
})

describe('approval in CI', () => {
  it('tells the reviewer what is covered, and takes only the digest of exactly these waivers', () => {
    const repo = waiveAll(new TestRepo(PROJECT).write(without(0))).commit()
    const { digest } = report(repo, 'ci', '--base=main').approval
    const { status, stdout } = repo.jidoka(['ci', '--base=main'])
    expect(status).toBe(1)
    expect(stdout).toMatch(new RegExp(`a person must approve.*--approve ${digest}[^]*Agreed[^]*half\\(0\\)`))
    const approved = () => report(repo, 'ci', '--base=main', '--approve', digest).status
    expect(report(repo, 'ci', '--base=main', '--approve', digest.slice(0, 8)).status).toBe(1)
    repo.commit({ 'b.txt': 'b\n' })
    expect(approved()).toBe(0)
    waiveAll(repo.write({ 'a.md': '[a](gone.md)\n' })).commit()
    expect(approved()).toBe(1)
  })

  it('fails on a new waiver that waives nothing yet', () => {
    const repo = waiveAll(new TestRepo(BUDGET).write(words(9))).commit({ 'a.md': null })
    expect(report(repo, 'ci', '--base=main')).toMatchObject({
      status: 1,
      findings: [],
      approval: { waivers: [{ reason: 'Agreed.' }] },
    })
  })

  it("follows the base's setting, not the change's", () => {
    const solo = { 'jidoka.json': { waivers: { approval: 'record' } } }
    expect(report(waiveAll(new TestRepo({ ...PROJECT, ...solo }).write(without(0))), 'ci', '--base=main').status).toBe(
      0,
    )
    expect(
      report(waiveAll(new TestRepo(PROJECT).write({ ...without(0), ...solo })), 'ci', '--base=main').approval,
    ).toBeDefined()
  })

  it('counts the waivers of a protected branch', () => {
    const config = { 'jidoka.json': { waivers: { protectedBranches: ['release/*'] } } }
    const repo = waiveAll(new TestRepo({ ...PROJECT, ...config }).write(without(0))).commit()
    expect(report(repo, 'ci', '--base=main').status).toBe(1)
    repo.git('update-ref', 'refs/remotes/origin/release/1', 'HEAD')
    expect(report(repo, 'ci', '--base=main')).toMatchObject({ status: 0, waived: [{ rule: 'tests/removed' }] })
  })
})

it.each([
  [['0123456789abcdef'], {}, '--reason'],
  [['0123456789abcdef', '--reason=x'], {}, 'No finding has the fingerprint'],
  [['--everything', '--reason=x'], {}, 'must expire'],
  [['--everything', '--reason=x', '--expires=2031-02-30'], {}, '--expires takes a day'],
  [['--everything', '--reason=x', '--expires=1d'], { '.gitignore': '.jidoka\n' }, 'Git ignores'],
  [['--list'], { '.jidoka/waivers/a.json': { version: 2 } }, 'Upgrade jidoka'],
  [
    ['--list'],
    { '.jidoka/waivers/a.json': { version: 1, finding: 'everything', reason: 'x', by: 'x', at: '2026-01-01' } },
    'expires',
  ],
])('refuses %j', (args, files, cause) => {
  expect(new TestRepo(files).jidoka(['waive', ...args])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining(cause),
  })
})
