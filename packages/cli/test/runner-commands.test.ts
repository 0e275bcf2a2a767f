import { TestRepo } from '@jidoka/testkit'
import { expect, it } from 'vitest'
import { withoutCommands } from '../src/runner-commands.js'

const COMMAND = /^\s*::|##(?:vso)?\[/m
const NAMES = ['::error::a.md', ' ::warning::b.md', '##[error]c.md', '##vso[task.complete]d.md']

it.each([
  ['a\n \t::error file=a::b', 'a\n \t: :error file=a::b'],
  ['\u200d:\u00ad:error::b', '\u200d: \u00ad:error::b'],
  ['a ##[error]b ##vso[task.complete] #\u200d#[c]', 'a ## [error]b ##vso [task.complete] #\u200d# [c]'],
])('breaks up the commands in %j', (text, expected) => {
  expect(withoutCommands(text)).toBe(expected)
})

it('leaves Markdown and code alone', () => {
  const text = ':::tip\n::::tabs\n::alert\nstd::fs::read\n## [1.0]\n#[test]\n'
  expect(withoutCommands(text)).toBe(text)
})

it.skipIf(process.platform === 'win32')('prints no command for a runner, whatever the repository holds', () => {
  const docs = Object.fromEntries(NAMES.map((name) => [name, '##[error]x [a](gone.md)\n']))
  const repo = new TestRepo({ 'README.md': '# A\n' }).commit(docs, '##vso[task.complete]done')
  for (const args of [['check'], ['check', '--format=agent'], ['ci', '--base=main'], ['replay'], ['sweep']]) {
    const { stdout, stderr } = repo.jidoka(args)
    expect(stdout).toContain('::warning::b.md')
    expect(stdout + stderr).not.toMatch(COMMAND)
  }

  const json = repo.jidoka(['check', '--format=json']).stdout
  expect(json).not.toMatch(COMMAND)
  expect(JSON.parse(json).findings.map(({ file }) => file)).toEqual(NAMES.toSorted())

  const { stderr } = repo.write({ 'jidoka.json': { '\n::error::x ##[error]': 1 } }).jidoka(['check'])
  expect(stderr).toContain('error::x')
  expect(stderr).not.toMatch(COMMAND)
})
