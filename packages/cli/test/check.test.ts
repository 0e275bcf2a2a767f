import { chmodSync } from 'node:fs'
import { join } from 'node:path'
import { brief, TestRepo } from '@jidoka/testkit'
import { describe, expect, it } from 'vitest'

const BROKEN = '# A\n\nSee [the guide](gone.md).\n'
const sloppy = () => new TestRepo({ 'docs/b.md': '# B\n' }).write({ 'a.md': BROKEN, 'docs/b.md': '[b](lost.md)\n' })
const findingsOf = ({ stdout }) => brief(JSON.parse(stdout).findings)

describe('formats', () => {
  it('text has a code frame, a reason, a fix and a summary, in colour on request', () => {
    const repo = sloppy()
    const { status, stdout } = repo.jidoka(['check'])
    expect(status).toBe(1)
    expect(stdout).toMatch(/^a\.md:3:17 {2}error {2}drift\/link/)
    expect(stdout).toContain('3 │ See [the guide](gone.md).\n    │                 ^^^^^^^\n  Why: ')
    expect(stdout).toContain('2 errors in 2 changed files against main.')
    expect(stdout).not.toContain('\x1b')
    expect(repo.jidoka(['check'], { env: { FORCE_COLOR: '1' } }).stdout).toContain('\x1b[31merror')
  })

  it('agent states a repeated reason once', () => {
    const repo = sloppy()
    const [{ why }] = JSON.parse(repo.jidoka(['check', '--format', 'json']).stdout).findings
    const { stdout } = repo.jidoka(['check', '--format', 'agent'])
    expect(stdout.split(why)).toHaveLength(2)
    expect(stdout).toMatch(/- a\.md:3 .*\n- docs\/b\.md:1 .*\n {2}Fix each: /)
  })

  it('json keeps its contract', () => {
    const report = JSON.parse(sloppy().jidoka(['check', '--format=json']).stdout)
    expect(report).toMatchObject({ version: 1, waived: [], skipped: [] })
    expect(Object.keys(report.findings[0]).join()).toBe(
      'rule,severity,file,line,column,endLine,endColumn,message,why,fix,fingerprint',
    )
  })

  it('no format passes a control character on', () => {
    const repo = new TestRepo({}).write({ 'a\x1b[2J.md': '[a\x1b[2J](<x\x07.md>)\n' })
    for (const format of ['text', 'agent'])
      expect(repo.jidoka(['check', '--format', format]).stdout).toMatch(/^[\P{Cc}\n]+$/u)
  })
})

it('points at --all when there is nothing to judge', () => {
  const repo = new TestRepo({ 'a.md': BROKEN })
  expect(repo.jidoka(['check'])).toMatchObject({ status: 0, stdout: expect.stringContaining('jidoka check --all') })
  expect(repo.jidoka(['check', '--all']).status).toBe(1)
})

it('narrows the report to paths, relative to the current folder or absolute', () => {
  const repo = sloppy()
  expect(findingsOf(repo.jidoka(['check', '--format=json', '.'], { cwd: 'docs' }))).toEqual([
    'error drift/link docs/b.md:1',
  ])
  expect(findingsOf(repo.jidoka(['check', '--format=json', join(repo.top, 'a.md')]))).toEqual([
    'error drift/link a.md:3',
  ])
})

it('ci judges against the given base', () => {
  expect(findingsOf(sloppy().commit().jidoka(['ci', '--base', 'main', '--format=json']))).toHaveLength(2)
})

it('judges the temporary index of `commit -a`, from a subfolder of a linked worktree', () => {
  const repo = new TestRepo({ 'a.md': '# A\n', 'docs/b.md': '# B\n' })
  repo.write({ '.git/hooks/pre-commit': '#!/bin/sh\ncd docs && jidoka check --staged\n' })
  chmodSync(join(repo.top, '.git/hooks/pre-commit'), 0o755)
  repo.git('worktree', 'add', '-q', '../linked')
  for (const cwd of ['.', '../linked']) {
    const commit = (text) => repo.write({ [`${cwd}/a.md`]: text }).run('git', ['commit', '-qam', 'edit'], { cwd })
    expect(commit('# Fine\n').status).toBe(0)
    expect(commit(BROKEN)).toMatchObject({ status: 1, stderr: expect.stringContaining('drift/link') })
  }
})

it('keeps its verdict when the reader closes the pipe', () => {
  const repo = new TestRepo({}).write({ 'a.md': '[a](gone.md)\n\n'.repeat(900) })
  expect(repo.run('bash', ['-c', 'set -o pipefail; jidoka check | head -n 1'])).toMatchObject({ status: 1, stderr: '' })
})

it.each([
  [['chekc'], 'Did you mean "check"?'],
  [['check', '--stage'], 'Did you mean --staged?'],
  [['check', '--base'], '--base'],
  [['check', '--base', 'nope'], '"nope" is not in this repository'],
  [['check', '--all', '--staged'], 'do not go together'],
  [['check', '--head', 'HEAD'], '--head needs --base'],
  [['check', '--format', 'xml'], 'Unknown format "xml"'],
  [['check', '--rule', 'drift/lnk'], 'Did you mean "drift/link"?'],
  [['check', 'nowhere.md'], 'nowhere.md is no file or folder'],
  [['check', '../elsewhere'], 'outside the repository'],
  [['explain', 'budget/word'], 'Did you mean "budget/words"?'],
  [['replay', '--last', 'few'], '--last takes a whole number'],
])('refuses %j with exit 2 and no stack trace', (args, cause) => {
  const { status, stdout, stderr } = new TestRepo({}).jidoka(args)
  expect({ status, stdout }).toEqual({ status: 2, stdout: '' })
  expect(stderr).toContain(cause)
  expect(stderr).not.toMatch(/^\s+at /m)
})

it('helps, explains and tells its version', () => {
  const repo = new TestRepo()
  expect(repo.jidoka(['--help']).stdout).toMatch(/check +Report what a change introduces/)
  expect(repo.jidoka(['check', '--help']).stdout).toContain('--base REV')
  expect(repo.jidoka(['--version']).stdout).toMatch(/^\d+\.\d+\.\d+\n$/)
  expect(repo.jidoka(['explain', 'budget/words']).stdout).toContain('| `max` | `1000` |')
  expect(repo.jidoka(['explain']).stdout).toContain('drift/link')
})

it('says so when only the number of warnings fails the check', () => {
  const repo = new TestRepo({ 'jidoka.json': { rules: { 'drift/link': 'warn' } } }).write({ 'a.md': BROKEN })
  expect(repo.jidoka(['check', '--max-warnings', '1']).status).toBe(0)
  expect(repo.jidoka(['check', '--max-warnings', '0'])).toMatchObject({
    status: 1,
    stdout: expect.stringContaining('--max-warnings allows 0'),
  })
})
