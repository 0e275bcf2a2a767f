import { chmodSync, chownSync, linkSync, readFileSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { TestRepo } from '@jidoka/testkit'
import { describe, expect, it } from 'vitest'

const LINK = '[b](b.md)\n'
const FIXED = '[b](c.md)\n'
const BULK = `\n${'    code\n'.repeat(1500)}`
const moved = (docs, target = 'c.md') =>
  new TestRepo({ 'b.md': '# B\n', ...docs }).commit({ 'b.md': null, [target]: '# B\n' })
const fix = (repo) => repo.jidoka(['check', '--fix', '--no-cache'])

describe.skipIf(process.platform === 'win32')('--fix', () => {
  it('keeps the mode and the hard links of a file, whether it grows or shrinks', () => {
    for (const target of ['a-longer-name.md', 'c']) {
      const repo = moved({ 'a.md': LINK, 'x.md': LINK }, target)
      linkSync(join(repo.top, 'a.md'), join(repo.home, 'twin.md'))
      chmodSync(join(repo.top, 'x.md'), 0o640)
      expect(fix(repo).status).toBe(0)
      expect(readFileSync(join(repo.home, 'twin.md'), 'utf8')).toBe(`[b](${target})\n`)
      expect(statSync(join(repo.top, 'x.md')).mode & 0o777).toBe(0o640)
    }
  })

  it.runIf(process.getuid?.() === 0)('keeps the owner', () => {
    const repo = moved({ 'a.md': LINK })
    chownSync(join(repo.top, 'a.md'), 1234, 5678)
    fix(repo)
    expect(repo.read('a.md')).toBe(FIXED)
    expect(statSync(join(repo.top, 'a.md'))).toMatchObject({ uid: 1234, gid: 5678 })
  })

  it('edits a file whose name is as long as a name can be', () => {
    const name = `${'n'.repeat(252)}.md`
    const repo = moved({ [name]: LINK })
    fix(repo)
    expect(repo.read(name)).toBe(FIXED)
  })

  it('leaves a read-only file alone, says so, and fixes the others', () => {
    const repo = moved({ 'a.md': LINK, 'x.md': LINK })
    chmodSync(join(repo.top, 'a.md'), 0o444)
    const { status, stdout } = fix(repo)
    expect([status, repo.read('a.md'), repo.read('x.md')]).toEqual([1, LINK, FIXED])
    expect(stdout).toContain('Fixed 1 file: x.md.\na.md was left alone: it is read-only.')
  })

  it.each([false, true])('loses nothing when a write fails, and says what it edited (hard link: %s)', (isLinked) => {
    const repo = moved({ 'a.md': LINK, 'x.md': LINK + BULK }, 'longer.md')
    if (isLinked) linkSync(join(repo.top, 'x.md'), join(repo.home, 'twin.md'))
    const { status, stderr } = repo.run('sh', ['-c', 'ulimit -f 8; jidoka check --fix --no-cache'])
    expect(status).toBe(2)
    expect(stderr).toMatch(/Could not write x\.md, so it is as it was: EFBIG.*\nAlready changed: a\.md\./)
    expect(repo.git('status', '--porcelain')).toBe('M a.md')
  })

  it.each(['a|b.md', 'a&amp;b.md', 'a\\(b.md', 'a`b c.md', 'a:b,{c}*.md', 'a\u00a0"b".md'])(
    'writes links that lead to %j, and puts no markup into a path',
    (target) => {
      const table = '| A | B |\n|---|---|\n| [b](b.md) | <a href="b.md">b</a> `./b.md` |\n\n[b]: b.md\n'
      const repo = moved({ 'a.md': table }, target)
      fix(repo)
      const [, address] = /\]\((\S+)\)/.exec(repo.read('a.md'))
      expect(address).toMatch(/^[\w%.;]+$/)
      expect(decodeURIComponent(address)).toBe(target)
      expect(repo.read('a.md')).toBe(table.replace(/(?<!\/)b\.md/g, address))
      expect(repo.jidoka(['check', '--rule', 'drift/link']).status).toBe(0)
    },
  )
})

it('init writes nothing if a file that it would edit is read-only', () => {
  const repo = new TestRepo({ 'AGENTS.md': '# Rules\n' })
  chmodSync(join(repo.top, 'AGENTS.md'), 0o444)
  expect(repo.jidoka(['init', '--yes'])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('AGENTS.md is read-only'),
  })
  expect(repo.git('status', '--porcelain')).toBe('')
})
