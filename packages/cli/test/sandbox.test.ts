import { join } from 'node:path'
import { TestRepo } from '@jidoka/testkit'
import { describe, expect, it } from 'vitest'

const TEST = "test('doubles', () => {\n  expect(double(2)).toBe(4)\n  expect(double(0)).toBe(0)\n})\n"
const CUT = TEST.replace('  expect(double(0)).toBe(0)\n', '')

// Stands for a sandbox in which the end of a piped input never arrives, as in Codex's.
const NO_PIPED_INPUT = `
const children = require('node:child_process')
const { spawnSync } = children
children.spawnSync = (program, args, options) => {
  const isPiped = (options.stdio?.[0] ?? 'pipe') === 'pipe'
  if (isPiped && !args[1]?.includes('head -c')) throw new Error(program + ' would wait for the end of its input')
  return spawnSync(program, args, options)
}
`

describe('in a sandbox that lets no pipe be closed', () => {
  const sandboxed = (more = {}) => {
    // The deep brackets send the file through a trial parse, which is a child process too.
    const deep = `export const deep = ${'['.repeat(5000)}${']'.repeat(5000)}\n`
    const repo = new TestRepo({ 'double.test.js': TEST }).write({ '../sandbox.cjs': NO_PIPED_INPUT })
    repo.write({ 'double.test.js': CUT, 'deep.test.js': deep })
    const env = { NODE_OPTIONS: `--require ${join(repo.home, 'sandbox.cjs')}`, ...more }
    return repo.jidoka(['check'], { env })
  }

  it('a check still judges', () => {
    expect(sandboxed()).toMatchObject({ status: 1, stdout: expect.stringContaining('double(0)'), stderr: '' })
  })

  it.skipIf(process.platform === 'win32')('it does so with nowhere to write, too', () => {
    const run = sandboxed({ TMPDIR: '/no/such/folder' })
    expect(run).toMatchObject({ status: 1, stdout: expect.stringContaining('double(0)'), stderr: '' })
  })
})

it.skipIf(process.platform === 'win32')('a git that is too old is named as the cause', () => {
  const oldGit = '#!/bin/sh\n[ "$1" = version ] && echo "git version 2.17.1" && exit\necho usage >&2\nexit 129\n'
  const repo = new TestRepo({}).write({ '../old/git': oldGit })
  repo.run('chmod', ['+x', '../old/git'])
  const { status, stderr } = repo.jidoka(['check'], { env: { PATH: join(repo.home, 'old') } })
  expect([status, stderr]).toEqual([2, 'jidoka: This is git 2.17, and jidoka needs git 2.27 or later.\n'])
})
