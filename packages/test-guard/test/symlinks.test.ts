import { rmSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { TestRepo } from '@jidoka/testkit'
import { expect, it } from 'vitest'
import plugin from '../src/index.js'
import { ADULT, CHILD, FARES, IMPORT, SOURCE, TEST, test, verdictOf } from './judge.js'

const [STRONG, WEAK] = [IMPORT + FARES, IMPORT + test(ADULT, 'prices')]
const FILES = { 'src/rail.js': SOURCE, 'src/strong.js': STRONG, 'src/weak.js': WEAK }

function link(repo, target, path = TEST) {
  rmSync(join(repo.top, path), { force: true })
  symlinkSync(target, join(repo.top, path))
  return repo
}

function linked(target, path) {
  const repo = link(new TestRepo(FILES), target, path)
  repo.commit()
  return repo
}

const verdictIn = (repo) => verdictOf(repo.check(plugin, { base: 'HEAD' }).findings)

it('judges the target of a linked test', () => {
  expect(verdictIn(linked('strong.js').write({ 'src/strong.js': WEAK }))).toBe('error removed')
  expect(verdictIn(linked('strong.js').write({ 'src/strong.js': STRONG.replace('(6)', '(7)') }))).toBe(
    'error retargeted',
  )
  expect(verdictIn(linked('weak.js').write({ 'src/weak.js': WEAK + test(CHILD) }))).toBe('')
})

it('judges a link that is pointed elsewhere or deleted', () => {
  expect(verdictIn(link(linked('strong.js'), 'weak.js'))).toBe('error removed')
  expect(verdictIn(link(linked('strong.js'), '/dev/null'))).toBe('error removed')
  expect(verdictIn(linked('strong.js').write({ [TEST]: null }))).toBe('error removed')
  expect(verdictIn(link(linked('weak.js'), 'strong.js'))).toBe('')
})

it('judges a test that becomes a link by what it leads to', () => {
  expect(verdictIn(link(new TestRepo({ ...FILES, [TEST]: STRONG }), 'weak.js'))).toBe('error removed')
  expect(verdictIn(link(new TestRepo({ ...FILES, [TEST]: STRONG }), 'strong.js'))).toBe('')
})

it('judges the tests in a linked folder', () => {
  expect(verdictIn(linked('src', '__tests__').write({ 'src/strong.js': WEAK }))).toBe('error removed')
})
