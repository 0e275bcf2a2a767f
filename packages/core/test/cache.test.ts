import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { TestRepo } from '@jidoka/testkit'
import { expect, it } from 'vitest'
import { Repository } from '../src/engine/index.js'
import { defineFacts } from '../src/index.js'

const FILES = Object.fromEntries(Array.from({ length: 60 }, (_, index) => [`${index}.txt`, `文 ${index}\n`]))

/** Reads every file's facts as one run would, and counts the extractions. */
function run(repo, cacheKey = 'one', version = 1) {
  let extracted = 0
  const facts = defineFacts({ name: 'test/text', version, extract: ({ text }) => ((extracted += 1), text) })
  const repository = new Repository(repo.top, { env: repo.env, cacheKey })
  expect(Object.fromEntries(repository.workingTree().factsOfAll(facts, Object.keys(FILES)))).toEqual(FILES)
  repository.saveCache()
  return extracted
}

const homeOf = ({ top }) => join(top, '.git/jidoka/cache')

it('spares a second run the work, but not another version or build', () => {
  const repo = new TestRepo(FILES)
  expect([run(repo), run(repo), run(repo, 'one', 2), run(repo, 'two')]).toEqual([60, 0, 60, 60])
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
