import { existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { brief, TestRepo } from '@jidoka/testkit'
import { describe, expect, it } from 'vitest'
import { Repository } from '../src/engine/index.js'
import { marker } from './marker-plugin.js'

const treeOf = (repo) => new Repository(repo.top, { env: repo.env }).workingTree()
const latin1 = (text) => Buffer.from(text, 'latin1')

function withFilters(files = {}) {
  const repo = new TestRepo(files)
  repo.git('config', 'filter.loud.clean', 'tr a-z A-Z')
  repo.git('config', 'filter.pack.clean', 'gzip -n')
  return repo
}

describe('a file on disk is listed as git would store it', () => {
  it.each([
    ['filter=loud', 'one\n', 'ONE\n'],
    ['filter=unconfigured', 'one\n', 'one\n'],
    ['filter=lfs', 'one\n', 'one\n'],
    ['ident', '$Id: 1234 $\n', '$Id$\n'],
    ['working-tree-encoding=UTF-16LE', Buffer.from('café\n', 'utf16le'), 'café\n'],
    ['working-tree-encoding=ISO-8859-1 eol=crlf', latin1('café\r\n'), 'café\n'],
    ['text', 'one\r\n', 'one\n'],
    ['-text', 'one\r\n', 'one\n'],
    ['filter=pack', 'one\n', undefined],
  ])('with %s, and no object is written', (attributes, content, text) => {
    const repo = withFilters({ 'docs/.gitattributes': `*.md ${attributes}\n` }).write({ 'docs/a "b".md': content })
    const objects = repo.git('count-objects')
    const tree = treeOf(repo)
    expect(repo.git('count-objects')).toBe(objects)
    expect(tree.peek('docs/a "b".md')).toBe(text)
    expect(tree.entries.get('docs/a "b".md').id).toBe(repo.stage().git('rev-parse', ':docs/a "b".md'))
  })

  it.each(['.git/info/attributes', '../.config/git/attributes', '../mine'])('by the attributes in %s', (file) => {
    const repo = withFilters().write({ [file]: '*.md filter=loud\n', 'a.md': 'one\n' })
    if (file === '../mine') repo.git('config', 'core.attributesFile', join(repo.home, 'mine'))
    expect(treeOf(repo).peek('a.md')).toBe('ONE\n')
  })

  it('also after a file that git refuses', () => {
    const repo = withFilters({ '.gitattributes': 'a.md working-tree-encoding=UTF-16\nb.md filter=loud\n' })
    const tree = treeOf(repo.write({ 'a.md': 'one\n', 'b.md': 'two\n' }))
    expect([tree.peek('a.md'), tree.peek('b.md')]).toEqual(['one\n', 'TWO\n'])
  })

  it('in Git LFS, whose filter is not run', () => {
    const repo = new TestRepo({ '.gitattributes': '*.md filter=lfs\n' }).write({ 'a.md': 'one\n' })
    repo.git('config', 'filter.lfs.clean', 'touch ../ran; cat')
    const tree = treeOf(repo)
    expect(tree.text('a.md')).toBeUndefined()
    expect(tree.failures.get('a.md').reason).toBe('it is stored in Git LFS')
    expect(existsSync(join(repo.home, 'ran'))).toBe(false)
  })
})

describe.runIf(process.platform === 'linux')('names that are not UTF-8', () => {
  const write = (repo, name, text) => writeFileSync(Buffer.concat([Buffer.from(`${repo.top}/é/`), latin1(name)]), text)
  const textsIn = (snapshot) => snapshot.files.map((path) => [path, snapshot.peek(path)])
  const NAMES = ['é/caf\ufffdE8.md', 'é/caf\ufffdE9.md']

  it('stay apart, and are read from a commit, the index, the disk and a plain folder', () => {
    const repo = new TestRepo()
    mkdirSync(join(repo.top, 'é'))
    write(repo, 'caf\xe8.md', 'grave')
    write(repo, 'caf\xe9.md', 'acute')
    repo.commit()
    write(repo, 'caf\xe9.md', 'edited')
    const repository = new Repository(repo.top, { env: repo.env })
    const tree = repository.workingTree()
    expect(textsIn(tree)).toEqual([
      [NAMES[0], 'grave'],
      [NAMES[1], 'edited'],
    ])
    for (const stored of [repository.index(), repository.commit('HEAD'), repository.commit('HEAD', tree)])
      expect(textsIn(stored)).toEqual([
        [NAMES[0], 'grave'],
        [NAMES[1], 'acute'],
      ])
    rmSync(join(repo.top, '.git'), { recursive: true })
    expect(textsIn(treeOf(repo))).toEqual(textsIn(tree))
  })
})

it('names a line of a test that changes in bytes that are not UTF-8', () => {
  const test = (text, rest = '') => ({ 'a.test.js': latin1(`// \xa9\nexpect(f()).toBe('${text}')\n${rest}`) })
  const findings = (head) => brief(new TestRepo(test('é')).write(head).check(marker).findings)
  expect(findings(test('ü'))).toEqual(['warning core/unreadable a.test.js:2'])
  expect(findings(test('é', "expect(g()).toBe('ü')\n"))).toEqual([])
})
