import { renameSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { TestRepo } from '@jidoka/testkit'
import { describe, expect, it, onTestFinished, vi } from 'vitest'

// What Windows and macOS do differently, as far as any system can show it.

const findingsOf = ({ stdout }) => JSON.parse(stdout).findings.map(({ rule, file }) => `${rule} ${file}`)

describe("with Windows' rules for paths", () => {
  async function pathOf(given) {
    vi.resetModules()
    vi.doMock('node:path', async (original) => ({ ...(await original()).win32 }))
    onTestFinished(() => vi.doUnmock('node:path'))
    const { repositoryPath } = await import('../src/repository-path.js')
    return repositoryPath({ top: 'C:\\Users\\Zoë Li\\shop', folder: 'app' }, given)
  }

  it.each([
    ['docs\\a.md', 'app/docs/a.md'],
    ['.\\docs/a.md', 'app/docs/a.md'],
    ['..\\b.md', 'b.md'],
    ['C:\\Users\\Zoë Li\\shop\\docs\\a.md', 'docs/a.md'],
    ['c:/users/zoë li/shop/Docs/a.md', 'Docs/a.md'],
  ])('takes %s for %s', async (given, path) => {
    expect(await pathOf(given)).toBe(path)
  })

  it.each(['D:\\shop\\a.md', 'C:\\Users\\Zoë Li\\shop2\\a.md', '..\\..\\a.md'])('refuses %s', async (given) => {
    await expect(pathOf(given)).rejects.toThrow('outside the repository')
  })
})

it('tells case by what git holds, so a link that works only on a forgiving disk fails everywhere', () => {
  const repo = new TestRepo({ 'docs/Guide.md': '# Guide\n', 'src/Cart.js': 'export const a = 1\n' })
  repo.git('config', 'core.ignoreCase', 'true')
  repo.write({ 'a.md': '[a](docs/guide.md)\n', 'src/b.js': "import './cart.js'\n" })
  expect(findingsOf(repo.jidoka(['check', '--format=json']))).toEqual(['drift/link a.md', 'layers/unresolved src/b.js'])
})

it('finds no change in a checkout with CRLF, where symlinks are plain files', () => {
  const repo = new TestRepo({ 'AGENTS.md': '# Rules\n\nSee [a](gone.md).\n', 'b.md': '[a](CLAUDE.md#rules)\n' })
  const target = repo.run('git', ['hash-object', '-w', '--stdin'], { input: 'AGENTS.md' }).stdout.trim()
  repo.git('update-index', '--add', '--cacheinfo', `120000,${target},CLAUDE.md`)
  repo.git('commit', '-qm', 'link')
  repo.git('clone', '-q', '-c', 'core.autocrlf=true', '-c', 'core.symlinks=false', '.', '../clone')
  expect(repo.read('../clone/b.md')).toContain('\r\n')
  const inClone = (...args) => findingsOf(repo.jidoka(['check', '--format=json', ...args], { cwd: '../clone' }))
  expect(inClone()).toEqual([])
  repo.write({ '../clone/b.md': '[a](CLAUDE.md#rules)\r\n[b](CLAUDE.md#rules)\r\n' })
  expect(inClone('--all')).toEqual(['drift/link AGENTS.md'])
})

it("works below a linked folder with blanks and accents in its name, as macOS' /tmp is", () => {
  const repo = new TestRepo({ 'old.md': '# Old\n', 'docs/a.md': '[a](../old.md)\n' })
  repo.git('mv', 'old.md', 'new.md')
  renameSync(repo.top, join(repo.home, 'Zoë (work)'))
  symlinkSync(join(repo.home, 'Zoë (work)'), repo.top, 'junction')
  const args = ['check', '--format=json', join(repo.top, 'docs', 'a.md')]
  expect(findingsOf(repo.jidoka(args, { cwd: 'docs' }))).toEqual(['drift/link docs/a.md'])
  expect(repo.jidoka([...args, '--fix'], { cwd: 'docs' }).status).toBe(0)
  expect(repo.read('docs/a.md')).toBe('[a](../new.md)\n')
})
