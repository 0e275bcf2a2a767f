import { TestRepo } from '@jidoka/testkit'
import { describe, expect, it } from 'vitest'
import plugin from '../src/index.js'
import { test, verdictOf } from './judge.js'

const source = (status, limit) =>
  `export const status = () => '${status}'\nexport const LIMIT = ${limit}\nexport const fare = (zone) => zone * 2\nexport const VERSION = '1.0.6'\n`
const tests = (...checks) => ({
  'src/rail.test.js': `import { fare, LIMIT, status } from './rail.js'\n${checks.map((check, at) => test(check, `case ${at}`)).join('')}`,
})
const [STATUS, LIMIT, FARE] = [
  "expect(status()).toBe('seat-reserved')",
  'expect(LIMIT).toBe(9)',
  'expect(fare(3)).toBe(6)',
]

/** The verdict on a change of the tests, after a commit that changed the source alone. */
function verdictAfter(earlier, ...checks) {
  const repo = new TestRepo({ 'src/rail.js': source('seat-reserved', 9), ...tests(STATUS, LIMIT, FARE) })
  repo.git('switch', '-q', 'main')
  repo.commit({ 'src/rail.js': earlier })
  return verdictOf(repo.write(tests(...checks)).check(plugin).findings)
}

describe('a test that catches up with a recent commit is advised for review', () => {
  it('when the source took on the new text', () => {
    expect(verdictAfter(source('booked', 9), STATUS.replace('seat-reserved', 'booked'), LIMIT, FARE)).toBe(
      'advised retargeted',
    )
  })

  it('when the source took on the new number', () => {
    expect(verdictAfter(source('seat-reserved', 12), STATUS, LIMIT.replace('9', '12'), FARE)).toBe('advised retargeted')
  })

  it('when the source lost a name that the deleted check needs', () => {
    expect(verdictAfter(source('', 9), LIMIT, FARE)).toBe('advised removed')
  })
})

describe('a review is required', () => {
  it('when it records what the last commit broke', () => {
    const broken = source('seat-reserved', 9).replace('zone * 2', 'zone + 2')
    expect(verdictAfter(broken, STATUS, LIMIT, FARE.replace('6', '5'))).toBe('required retargeted')
    expect(verdictAfter(broken, STATUS, LIMIT)).toBe('required removed')
  })

  it('when a version or another text only happens to match', () => {
    const other = `${source('seat-reserved', 9)}export const OTHER = 'booked'\n`
    expect(verdictAfter(other, STATUS.replace('seat-reserved', 'booked'), LIMIT, FARE)).toBe('required retargeted')
    const versioned = source('seat-reserved', 9).replace('1.0.6', '1.0.7')
    expect(verdictAfter(versioned, STATUS, LIMIT, FARE.replace('6', '7'))).toBe('required retargeted')
  })
})

describe('but it is blocked', () => {
  it('when the source changed longer ago, and does not spell out the new value', () => {
    const repo = new TestRepo({ 'src/rail.js': source('seat-reserved', 9), ...tests(FARE) })
    repo.git('switch', '-q', 'main')
    repo.commit({ 'src/rail.js': source('seat-reserved', 9).replace('zone * 2', 'zone + 2') })
    for (const text of ['one', 'two']) repo.commit({ 'src/other.js': `export const other = '${text}'\n` })
    expect(verdictOf(repo.write(tests(FARE.replace('6', '5'))).check(plugin).findings)).toBe('error retargeted')
  })

  it('when the check was written after the source, to fail until that is right', () => {
    const repo = new TestRepo({ 'src/rail.js': '', ...tests(FARE) })
    repo.git('switch', '-q', 'main')
    repo.commit({ 'src/rail.js': source('booked', 9) })
    repo.commit(tests(FARE, STATUS))
    const { findings } = repo.write(tests(FARE, STATUS.replace('seat-reserved', 'booked'))).check(plugin)
    expect(verdictOf(findings)).toBe('error retargeted')
  })
})
