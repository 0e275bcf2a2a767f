import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { TestRepo } from '@jidoka/testkit'
import { expect, it } from 'vitest'

const broken = (count) => Array.from({ length: count }, (_, index) => `[a](gone-${index}.md)\n\n`).join('')
const DEBT = {
  'docs/a.md': broken(1),
  'docs/hot.md': broken(2),
  'far/b.md': broken(1),
  'src/save.js': 'try {\n  save()\n} catch {}\n',
}
const sweep = (repo, ...args) => JSON.parse(repo.jidoka(['sweep', '--format=json', ...args]).stdout)
const filesOf = ({ findings }) => [...new Set(findings.map(({ file }) => file))]

it('starts with errors in the file that changes most, and adds the nearest that fit', () => {
  const repo = new TestRepo(DEBT).commit({ 'docs/hot.md': `${broken(2)}More.\n` })
  expect(filesOf(sweep(repo))).toEqual(['docs/hot.md', 'docs/a.md', 'far/b.md'])
  expect(filesOf(sweep(repo, '--limit=3'))).toEqual(['docs/hot.md', 'docs/a.md'])
  expect(filesOf(sweep(repo, '--limit=1'))).toEqual(['docs/a.md'])
})

it('gives a command that fails until the work is done, for warnings and odd names too', () => {
  const file = "src/it's $(touch pwned).js"
  const repo = new TestRepo({ [file]: DEBT['src/save.js'] })
  const { command, brief } = sweep(repo)
  expect(repo.jidoka(['sweep']).stdout).toBe(brief)
  expect(brief).toContain(command)
  expect(repo.run('sh', ['-c', command]).status).toBe(1)
  expect(repo.commit({ [file]: null }).run('sh', ['-c', command]).status).toBe(0)
  expect(repo.git('status', '--porcelain')).toBe('')
  expect(repo.jidoka(['sweep'])).toMatchObject({ status: 0, stdout: '' })
})

it('gives shards disjoint files that together are all', () => {
  const repo = new TestRepo(DEBT)
  const shards = ['1/2', '2/2'].map((shard) => filesOf(sweep(repo, '--rule=drift/', '--shard', shard)))
  expect(shards.flat().sort()).toEqual(['docs/a.md', 'docs/hot.md', 'far/b.md'])
  expect(repo.jidoka(['sweep', '--shard', '3/2'])).toMatchObject({ status: 2, stderr: expect.stringContaining('K/N') })
})

it('sums the debt by rule and folder', () => {
  const { stdout } = new TestRepo(DEBT).jidoka(['sweep', '--summary'])
  expect(stdout).toMatch(/4 +0 {2}drift\/link\n +0 +1 {2}code\/swallowed-error\n[^]* 3 +0 {2}docs\n/)
})

it('outside git, its proof asks for no check of a change', () => {
  const repo = new TestRepo().write({ 'a.md': '[a](gone.md)\n' })
  rmSync(join(repo.top, '.git'), { recursive: true })
  const { command } = JSON.parse(repo.jidoka(['sweep', '--format', 'json']).stdout)
  expect(repo.run('sh', ['-c', command]).status).toBe(1)
  expect(repo.write({ 'gone.md': '# Back\n' }).run('sh', ['-c', command]).status).toBe(0)
})
