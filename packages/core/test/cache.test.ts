import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { TestRepo } from '@jidoka/testkit'
import { describe, expect, it } from 'vitest'
import { check, Repository, toReported } from '../src/engine/index.js'
import { defineFacts, definePlugin, defineRule } from '../src/index.js'

const FILES = Object.fromEntries(Array.from({ length: 60 }, (_, index) => [`${index}.txt`, `文 ${index}\n`]))

/** Reads every file's facts as one run would, and counts the extractions. */
function run(repo, cacheKey = 'one', version = 1, files = FILES) {
  let extracted = 0
  const facts = defineFacts({ name: 'test/text', version, extract: ({ text }) => ((extracted += 1), text) })
  const repository = new Repository(repo.top, { env: repo.env, cacheKey })
  expect(Object.fromEntries(repository.workingTree().factsOfAll(facts, Object.keys(files)))).toEqual(files)
  repository.saveCache()
  return extracted
}

const homeOf = ({ top }) => join(top, '.git/jidoka/cache')

it('spares a second run the work, but not another version or build', () => {
  const repo = new TestRepo(FILES)
  expect([run(repo), run(repo), run(repo, 'one', 2), run(repo, 'two')]).toEqual([60, 0, 60, 60])
})

it('keeps a long result in a file of its own, and extracts it again if that file is lost', () => {
  const files = { ...FILES, 'long.txt': '文 '.repeat(10_000) }
  const repo = new TestRepo(files)
  expect([run(repo, 'one', 1, files), run(repo, 'one', 1, files)]).toEqual([61, 0])
  const own = readdirSync(join(homeOf(repo), 'one')).filter((name) => name.endsWith('.txt'))
  expect(own).toHaveLength(1)
  rmSync(join(homeOf(repo), 'one', own[0]))
  expect(run(repo, 'one', 1, files)).toBe(1)
})

it('keeps the caches of two builds at most', () => {
  const repo = new TestRepo(FILES)
  for (const build of ['one', 'two', 'three']) run(repo, build)
  expect(readdirSync(homeOf(repo))).toHaveLength(2)
})

it.each([
  ['cut short', (text) => text.slice(0, -5)],
  ['altered', (text) => text.replace('u6587', 'u6588')],
])('ignores and repairs shards that are %s', (_name, damage) => {
  const repo = new TestRepo(FILES)
  run(repo)
  for (const name of readdirSync(join(homeOf(repo), 'one'))) {
    const file = join(homeOf(repo), 'one', name)
    writeFileSync(file, damage(readFileSync(file, 'utf8')))
  }
  expect([run(repo), run(repo)]).toEqual([60, 0])
})

it('works where it cannot write', () => {
  const repo = new TestRepo(FILES)
  run(repo)
  rmSync(homeOf(repo), { recursive: true })
  writeFileSync(homeOf(repo), 'a file in the way')
  expect([run(repo), run(repo)]).toEqual([60, 60])
})

describe('a second --all', () => {
  let runs = 0
  const inventory = defineRule({
    id: 'test/inventory',
    level: 'error',
    summary: 'Reports all that it can read.',
    why: 'To show a stale result.',
    example: { base: {}, failing: {}, passing: {} },
    checkSnapshot({ snapshot }) {
      runs += 1
      const files = [...snapshot.entries.keys()].sort().map((path) => [path, snapshot.text(path)])
      const { history } = snapshot
      const message = JSON.stringify([
        files,
        [...history.removedPaths()],
        history.textOfBlob(snapshot.peek('wanted') ?? ''),
      ])
      return [{ file: '0.txt', key: '', message, fix: 'None.' }]
    },
  })
  const plugins = [definePlugin({ name: 'test', prefix: 'test', rules: [inventory] })]

  function judge(repo, cacheKey?: string) {
    const repository = new Repository(repo.top, { env: repo.env, cacheKey })
    const { findings, skipped } = check(repository, { all: true, plugins })
    repository.saveCache()
    return { findings: findings.map(toReported), skipped }
  }

  it('runs no rule, and still lists what was skipped', () => {
    const repo = new TestRepo({ ...FILES, 'a.bin': Buffer.alloc(100) })
    const first = judge(repo, 'one')
    runs = 0
    expect(judge(repo, 'one')).toEqual(first)
    expect([runs, first.skipped.length]).toEqual([0, 1])
  })

  it.each([
    ['an edit', (repo) => repo.write({ '1.txt': 'new\n' })],
    ['a rename', (repo) => repo.git('mv', '1.txt', 'one.txt')],
    ['a deletion', (repo) => repo.write({ '1.txt': null })],
    ['other history', (repo) => repo.commit({ 'brief.txt': 'x' }).commit({ 'brief.txt': null })],
    ['an edit to an installed config', (repo) => repo.write({ 'node_modules/c/c.json': { ignore: ['0.txt'] } })],
  ])('notices %s', (_name, alter) => {
    const repo = new TestRepo({
      ...FILES,
      '.gitignore': 'node_modules\n',
      'jidoka.json': { extends: './node_modules/c/c.json' },
      'node_modules/c/c.json': {},
    })
    const before = judge(repo, 'one')
    alter(repo)
    const after = judge(repo, 'one')
    expect(after).not.toEqual(before)
    expect(after).toEqual(judge(repo))
  })

  it('notices a blob that has arrived', () => {
    const repo = new TestRepo(FILES)
    const hashObject = (...flags) => repo.run('git', ['hash-object', '--stdin', ...flags], { input: 'late' }).stdout
    judge(repo.write({ wanted: hashObject().trim() }), 'one')
    hashObject('-w')
    expect(judge(repo, 'one').findings[0].message).toContain('"late"')
  })
})
