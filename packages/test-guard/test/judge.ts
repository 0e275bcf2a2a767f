import { once } from '@jidoka/core'
import { judgeChange, Repository, setupOf } from '@jidoka/core/engine'
import { TestRepo } from '@jidoka/testkit'
import { expect } from 'vitest'
import plugin from '../src/index.js'

export const TAX = 'export function tax(net) {\n  return net / 5\n}\n'
export const LIMIT = "  if (seats > 9) throw new RangeError('too many seats')\n"
export const SOURCE = `export function fare(zone, age) {
  return age < 16 ? zone : zone * 2
}

export function book(name, seats) {
${LIMIT}  return { name, seats, code: 'BK-' + name }
}

export async function confirm(code) {
  if (code === '') throw new Error('no such booking')
  return { code, paid: true }
}

export function announce(stops, say) {
  for (const stop of stops) say('Next: ' + stop, 1)
}

${TAX}`
export const TEST = 'src/rail.test.js'
export const IMPORT = "import { announce, book, confirm, fare, tax } from './rail.js'\n"

const emptyRepository = once(() => {
  const { top, env } = new TestRepo()
  const repository = new Repository(top, { env })
  return { empty: repository.commit(undefined), setup: setupOf(repository, [plugin]) }
})

/** Judges a change between two sets of files. They are laid over an empty commit, which spares a repository for each case. */
export function findingsOf(before, after, { mayBeUnreadable = false } = {}) {
  const { empty, setup } = emptyRepository()
  const base = empty.with({ 'src/rail.js': SOURCE, ...before })
  const { findings, skipped } = judgeChange(base, base.with(after), setup)
  // A case that gives nothing must not owe that to a fixture which cannot be parsed.
  if (findings.length === 0 && !mayBeUnreadable) expect(skipped).toEqual([])
  return findings
}

/** The distinct outcomes, such as "error removed" or "advised retargeted". */
export const verdictOf = (findings) =>
  [...new Set(findings.map(({ severity, review, rule }) => `${review ?? severity} ${rule.replace('tests/', '')}`))]
    .sort()
    .join(', ')

/** The verdict on a test file that goes from `before` to `after`. */
export function verdict(before, after, { base = {}, head = {} } = {}) {
  return verdictOf(
    findingsOf({ [TEST]: IMPORT + before, ...base }, { [TEST]: after === null ? null : IMPORT + after, ...head }),
  )
}

export const test = (body, title = 'works', opening = 'it') => `${opening}('${title}', async () => {\n${body}\n})\n`
export const editSource = (from, to) => ({ head: { 'src/rail.js': SOURCE.replace(from, to) } })

export const ADULT = 'expect(fare(3, 40)).toBe(6)'
export const CHILD = 'expect(fare(4, 9)).toBe(4)'
export const BOOKS = "expect(book('Ada', 2)).toEqual({ name: 'Ada', seats: 2, code: 'BK-Ada' })"
export const REFUSES = "expect(() => book('Ada', 10)).toThrow('too many seats')"
export const REJECTS = "await expect(confirm('')).rejects.toThrow('no such booking')"
export const TAXES = 'expect(tax(50)).toBe(10)'
export const FARES = test(`${ADULT}\n${CHILD}`, 'prices')
