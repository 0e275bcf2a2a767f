import { TestRepo } from '@jidoka/testkit'
import { describe, expect, it } from 'vitest'

const BROKEN = '# A\n\nSee [the plan](plan.md).\n'

it('replay lists by rule the commits that would have been blocked', () => {
  const repo = new TestRepo({}).commit({ 'a.md': BROKEN }, 'Break a link').commit({ 'b.md': '# B\n' }, 'Add a page')
  const { status, stdout } = repo.jidoka(['replay', '--last', '2'])
  expect(status).toBe(0)
  expect(stdout).toMatch(/^[\da-f]{10} blocked: Break a link\n {2}drift\/link {2}a\.md:3 .*\n\ndrift\/link: 1 commit\n/)
  expect(stdout).toContain('1 of 2 commits would have been blocked (50.0%)')
  const { commits } = JSON.parse(repo.jidoka(['replay', '--skip', '1', '--last', '1', '--format', 'json']).stdout)
  expect(commits.map(({ subject, findings }) => [subject, findings.length])).toEqual([['Break a link', 1]])
})

it("replay takes the name of a plugin's rule", () => {
  const rule = `{ id: 'own/never', level: 'error', summary: 'S.', why: 'W.', example: { base: {}, failing: {}, passing: {} },
    checkChange: ({ files }) => files.map(({ path }) => ({ file: path, key: '', message: 'No.', fix: 'Undo it.' })) }`
  const repo = new TestRepo({
    'jidoka.json': { plugins: ['./own.mjs'] },
    'own.mjs': `export default { name: 'own', prefix: 'own', rules: [${rule}] }\n`,
  }).commit({ 'a.txt': 'a\n' })
  expect(repo.jidoka(['replay', '--last', '1', '--rule', 'own/']).stdout).toMatch(/^own\/never: 1 commit/m)
})

it('replay prints a commit before it judges the next', () => {
  const rule = `{ id: 'own/loud', level: 'error', summary: 'S.', why: 'W.', checkChange: () => (console.log('judging'), []) }`
  const repo = new TestRepo({
    'jidoka.json': { plugins: ['./own.mjs'] },
    'own.mjs': `export default { name: 'own', prefix: 'own', rules: [${rule}] }\n`,
  })
  repo.commit({ 'a.md': BROKEN }).commit({ 'b.md': BROKEN })
  for (const format of ['text', 'json'])
    expect(repo.jidoka(['replay', '--last=2', '--format', format]).stdout).toMatch(
      /judging[^]*b\.md[^]*judging[^]*a\.md/,
    )
  expect(JSON.parse(repo.jidoka(['replay', '--skip=9', '--format=json']).stdout)).toEqual({ version: 1, commits: [] })
})

describe('replay --config', () => {
  const PROPOSED = {
    rules: { 'drift/link': 'off' },
    layers: ['ui', 'db'].map((name) => ({ name, files: [`${name}/**`] })),
  }
  const history = () =>
    new TestRepo({ 'ui/a.js': 'export const a = 1\n', 'db/d.js': '' })
      .commit({ 'a.md': BROKEN }, 'Break a link')
      .commit({ 'db/d.js': "import '../ui/a.js'\n" }, 'Import upward')

  it.each(['../proposed.json', 'jidoka.json'])('shows what %s changes against the last commit', (file) => {
    const repo = history().write({ [file]: PROPOSED })
    const { stdout } = repo.jidoka(['replay', '--config', file])
    expect(stdout).toMatch(/blocked, was passed: Import upward\n {2}\+ layers\/direction {2}db\/d\.js:1/)
    expect(stdout).toMatch(/passed, was blocked: Break a link\n {2}- drift\/link/)
    expect(stdout).toContain('layers/direction: 1 commit, was 0\ndrift/link: 0 commits, was 1')
    expect(stdout).toContain('It stops 1 commit that the present config lets through, and lets through 1')
    const { commits } = JSON.parse(repo.jidoka(['replay', '--config', file, '--last=2', '--format=json']).stdout)
    expect(commits).toMatchObject([
      { findings: [{ rule: 'layers/direction' }], present: [] },
      { findings: [], present: [{ rule: 'drift/link' }] },
    ])
  })

  it.each([
    ['none.json', 'no such file'],
    ['bad.json', 'Did you mean "layers"'],
  ])('refuses %s before it prints anything', (file, cause) => {
    const run = history()
      .write({ 'bad.json': { layer: [] } })
      .jidoka(['replay', '--config', file, '--format=json'])
    expect(run).toMatchObject({ status: 2, stdout: '', stderr: expect.stringMatching(new RegExp(`${file}.*${cause}`)) })
  })
})
