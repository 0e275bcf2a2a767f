import { rmSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { brief, TestRepo } from '@jidoka/testkit'
import { describe, expect, it } from 'vitest'
import { Repository } from '../src/engine/index.js'
import { lines, marker } from './marker-plugin.js'

const found = (repo, options) => brief(repo.check(marker, options).findings)
const BAD = ['error mark/bad a.txt:1']
const LOST = ['error mark/lost a.txt:1']
const staged = { staged: true }

describe('the working tree', () => {
  it('holds untracked files and earlier commits of the branch, but no ignored file', () => {
    const repo = new TestRepo({ '.gitignore': 'out/\n' })
      .commit({ 'a.txt': 'BAD\n' })
      .write({ 'b.txt': 'BAD b\n', 'out/c.txt': 'BAD\n' })
    expect(found(repo)).toEqual([...BAD, 'error mark/bad b.txt:1'])
  })

  it.each(['--assume-unchanged', '--skip-worktree'])('shows an edit hidden by %s', (flag) => {
    const repo = new TestRepo({ 'a.txt': 'KEEP\n' })
    repo.git('update-index', flag, 'a.txt')
    expect(found(repo.write({ 'a.txt': 'other\n' }))).toEqual(LOST)
  })

  it('does not take a sparse checkout for a deletion', () => {
    const repo = new TestRepo({ 'far/a.txt': 'KEEP\n', 'near/b.txt': 'b\n' })
    repo.git('sparse-checkout', 'set', 'near')
    expect(found(repo)).toEqual([])
  })

  it('is judged against the upstream on the default branch', () => {
    const repo = new TestRepo({ 'a.txt': 'KEEP\n' })
    repo.git('switch', '-q', 'main')
    repo.commit({ 'a.txt': 'other\n' })
    expect(found(repo)).toEqual([])
    repo.git('branch', '--set-upstream-to', 'work')
    expect(found(repo)).toEqual(LOST)
  })

  it('is not blamed for commits that a stale local main lacks', () => {
    const repo = new TestRepo({ 'a.txt': 'KEEP\n' }).commit({ 'a.txt': 'other\n' })
    repo.git('update-ref', 'refs/remotes/origin/main', 'HEAD')
    expect(found(repo.commit({ 'b.txt': 'b\n' }))).toEqual([])
  })

  it('is judged outside git under --all, less ignored files', () => {
    const repo = new TestRepo().write({ 'a.txt': 'BAD\n', '.gitignore': 'out\n', 'out/b.txt': 'BAD\n' })
    rmSync(join(repo.top, '.git'), { recursive: true })
    expect(found(repo, { all: true })).toEqual(BAD)
    expect(() => found(repo)).toThrow('--all')
  })

  it('takes a project in a subfolder for the root of globs', () => {
    const repo = new TestRepo({ 'web/jidoka.json': { ignore: ['b.txt'] } })
    repo.write({ 'web/a.txt': 'BAD 1\n', 'web/b.txt': 'BAD 2\n', 'c.txt': 'BAD 3\n' })
    expect(found(repo, { cwd: 'web' })).toEqual(['error mark/bad web/a.txt:1'])
  })
})

describe('the index', () => {
  it('is judged, not the disk', () => {
    const repo = new TestRepo({})
      .stage({ 'a.txt': 'BAD\n', 'b.txt': 'b\n' })
      .write({ 'a.txt': 'a\n', 'b.txt': 'BAD\n' })
    expect(found(repo, staged)).toEqual(BAD)
  })

  it('is judged before the first commit', () => {
    expect(found(new TestRepo().stage({ 'a.txt': 'BAD\n' }), staged)).toEqual(BAD)
  })

  it('lacks a file that is only intended', () => {
    const repo = new TestRepo({}).write({ 'a.txt': 'a\n' })
    repo.git('add', '--intent-to-add', 'a.txt')
    expect(repo.check(marker, staged).head.files).toEqual([])
  })

  it("may undo the branch's own work, but not the trunk's", () => {
    const repo = new TestRepo({ 'a.txt': 'KEEP old\n' }).commit({ 'a.txt': 'KEEP old\nKEEP new\n' })
    expect(found(repo.stage({ 'a.txt': 'KEEP old\n' }), staged)).toEqual([])
    expect(found(repo.stage({ 'a.txt': 'KEEP new\n' }), staged)).toEqual(LOST)
  })

  it('is not blamed for the other side of a merge', () => {
    const repo = new TestRepo({ 'a.txt': 'KEEP\n' }).commit({ 'b.txt': 'b\n' })
    repo.git('switch', '-qc', 'other', 'main')
    repo.commit({ 'a.txt': 'BAD\n' }).git('switch', '-q', 'work')
    repo.git('merge', '--no-commit', 'other')
    expect(found(repo, staged)).toEqual([])
  })

  describe('during a merge', () => {
    const merging = (ours, theirs, other = 'main') => {
      const repo = new TestRepo({ 'a.txt': 'KEEP old\n' }).commit({ 'b.txt': 'b\n', ...ours })
      repo.git('switch', '-qC', other, 'main')
      repo.commit(theirs).git('switch', '-q', 'work')
      repo.run('git', ['merge', '--no-commit', other])
      return repo
    }
    const [GROWN, OLD] = [{ 'a.txt': 'KEEP old\nKEEP new\n' }, { 'a.txt': 'KEEP old\n' }]

    it.each(['main', 'other'])('answers for dropping what %s added', (other) => {
      const repo = merging({}, GROWN, other)
      expect(found(repo, staged)).toEqual([])
      expect(found(repo.stage(OLD), staged)).toEqual(LOST)
    })

    it('answers for dropping a file that the other side added', () => {
      const repo = merging({}, { 'c.txt': 'KEEP\n' }).stage({ 'c.txt': null })
      expect(found(repo, staged)).toEqual(['error mark/lost c.txt:1'])
    })

    it("may drop the branch's own work", () => {
      expect(found(merging(GROWN, { 'c.txt': 'c\n' }).stage(OLD), staged)).toEqual([])
    })

    it('is not blamed for what either side took out of a file that both edited', () => {
      const [cut, kept] = [{ 'a.txt': 'other\n' }, { 'a.txt': 'other\nKEEP new\n' }]
      expect(found(merging(cut, GROWN).stage(kept), staged)).toEqual([])
      expect(found(merging(GROWN, cut).stage(kept), staged)).toEqual([])
      expect(found(merging(cut, GROWN).stage(cut), staged)).toEqual(LOST)
    })
  })

  it('gives the fingerprint that CI will give', () => {
    const repo = new TestRepo({ 'a.txt': 'KEEP\n' }).commit({ 'b.txt': 'b\n' }).stage({ 'a.txt': 'BAD\n' })
    const prints = (options) => repo.check(marker, options).findings.map(({ fingerprint }) => fingerprint)
    const inHook = prints(staged)
    repo.commit()
    expect(inHook).toHaveLength(2)
    expect(prints({ base: 'main', head: 'work' })).toEqual(inHook)
  })
})

describe('clones', () => {
  function clone(...flags) {
    const repo = new TestRepo({ 'a.txt': 'KEEP\n', 'big.txt': lines(500) }).commit({
      'a.txt': 'other\n',
      'big.txt': lines(400),
    })
    repo.git('config', 'uploadpack.allowFilter', 'true')
    repo.git('clone', '-q', ...flags, `file://${repo.top}`, '../clone')
    return repo
  }
  const range = { cwd: '../clone', base: 'main', head: 'work' }

  it('a bare one that lacks large blobs is judged without a fetch', () => {
    const result = clone('--bare', '--filter=blob:limit=1k').check(marker, range)
    expect(brief(result.findings)).toEqual(LOST)
    expect(result.skipped).toEqual([{ file: 'big.txt', reason: 'its content is not in this clone' }])
  })

  it('one without any blobs is refused', () => {
    expect(() => clone('--bare', '--filter=blob:none').check(marker, range)).toThrow('partial clone')
  })

  it('a shallow one without the base is refused, with the cure', () => {
    const repo = clone('--depth=1')
    expect(() => repo.check(marker, { cwd: '../clone', base: repo.git('rev-parse', 'main') })).toThrow('fetch-depth: 0')
  })
})

describe('odd input', () => {
  it('reads odd names, line ends and encodings like clean ones', () => {
    const utf16 = Buffer.from('\ufeffx\r\nBAD\r\n', 'utf16le')
    const files = {
      '-ü "x".txt': '\ufeffx\r\nBAD',
      '文/le.txt': utf16,
      'be.txt': Buffer.from(utf16).swap16(),
      'cr.txt': 'x\rBAD\r',
    }
    const expected = Object.keys(files)
      .sort()
      .map((path) => `error mark/bad ${path}:2`)
    const repo = new TestRepo({}).write(files)
    expect(found(repo)).toEqual(expected)
    expect(found(repo.commit(), { base: 'main', head: 'work' })).toEqual(expected)
  })

  it('never passes a revision to git as an option', () => {
    const repo = new TestRepo({})
    expect(() => found(repo, { base: '--output=leak' })).toThrow('"--output=leak" is not in this repository')
    expect(repo.git('status', '--porcelain')).toBe('')
  })

  it('follows symlinks inside the repository only', () => {
    const repo = new TestRepo({ 'docs/a.txt': 'inside\n', '../secret.txt': 'outside\n' })
    const links = { alias: 'docs', 'up.txt': '../secret.txt', 'abs.txt': join(repo.home, 'secret.txt'), loop: 'loop' }
    for (const [name, target] of Object.entries(links)) symlinkSync(target, join(repo.top, name))
    const snapshot = new Repository(repo.top, { env: repo.env }).workingTree()
    expect(['alias/a.txt', 'up.txt', 'abs.txt', 'loop', '../secret.txt'].map((path) => snapshot.text(path))).toEqual([
      'inside\n',
      undefined,
      undefined,
      undefined,
      undefined,
    ])
    expect(snapshot.files).toEqual(['docs/a.txt'])
  })
})

it('lists a commit by its difference from another snapshot as it would whole', () => {
  const repo = new TestRepo({ 'a.txt': 'a\n', 'gone/b.txt': 'b\n', kind: 'file\n' }).write({
    'a.txt': 'A\n',
    gone: null,
    kind: null,
  })
  symlinkSync('a.txt', join(repo.top, 'kind'))
  repo
    .commit({ 'new.txt': '' })
    .write({ 'intended.txt': 'x\n', 'untracked.txt': 'y\n' })
    .git('add', '-N', 'intended.txt')
  const repository = new Repository(repo.top, { env: repo.env })
  for (const near of [repository.index(), repository.workingTree(), repository.commit('work')]) {
    expect(new Map(repository.commit('main', near).entries)).toEqual(repository.commit('main').entries)
  }
})

it('finds a string in any encoding, with few needles or many', () => {
  const repo = new TestRepo({ 'a.txt': 'x 文\r\ny', 'b.txt': Buffer.from('\ufeff文\ny', 'utf16le'), 'c.txt': '文 y' })
  for (const others of [[], ['1', '2', '3', '4', '(']]) {
    const snapshot = new Repository(repo.top, { env: repo.env }).index()
    expect(snapshot.mentioning(['文\ny', ...others], snapshot.files)).toEqual(['a.txt', 'b.txt'])
  }
})
