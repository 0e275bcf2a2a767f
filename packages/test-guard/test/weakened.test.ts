import { describe, expect, it } from 'vitest'
import { ADULT, BOOKS, editSource, REFUSES, REJECTS, test, verdict } from './judge.js'

const FARE = 'expect(fare(3, 40))'
const CODE = "expect(book('Ada', 2).code)"
const BOOKING = "expect(book('Ada', 2))"
const SAY = "const say = vi.fn()\nannounce(['York'], say)\nexpect(say)"
const STOPS = 'expect(announce())'

/** Each first check implies the second, and not the other way round. */
const LADDERS = [
  [ADULT, `${FARE}.toBeDefined()`],
  [ADULT, `${FARE}.toBeTruthy()`],
  [ADULT, `${FARE}.not.toBeNull()`],
  [ADULT, `${FARE}.not.toBe(0)`],
  [ADULT, `${FARE}.toBeGreaterThanOrEqual(6)`],
  [ADULT, `${FARE}.toBeCloseTo(6, 0)`],
  [ADULT, `${FARE}.toEqual(expect.any(Number))`],
  [ADULT, "expect(typeof fare(3, 40)).toBe('number')"],
  [ADULT, 'expect([6, 7]).toContain(fare(3, 40))'],
  [ADULT, 'expect([6, 7].includes(fare(3, 40))).toBe(true)'],
  [ADULT, 'const got = fare(3, 40)\nexpect(got === 6 || got === 7).toBe(true)'],
  [ADULT, 'expect(fare(3, 40) > 0).toBe(true)'],
  [ADULT, 'expect(Math.abs(fare(3, 40) - 6)).toBeLessThan(1)'],
  [`${FARE}.toBeLessThan(7)`, `${FARE}.toBeLessThanOrEqual(7)`],
  [`${FARE}.toBeCloseTo(6, 5)`, `${FARE}.toBeCloseTo(6)`],
  [`${FARE}.toBeNull()`, `${FARE}.toBeFalsy()`],
  [`${FARE}.toBe(true)`, `${FARE}.toBeDefined()`],
  [`${CODE}.toBe('BK-Ada')`, `${CODE}.toContain('BK')`],
  [`${CODE}.toBe('BK-Ada')`, `${CODE}.toHaveLength(6)`],
  [`${CODE}.toBe('BK-Ada')`, `${CODE}.toMatch(/^BK-\\w+$/)`],
  [`${CODE}.toContain('BK-Ada')`, `${CODE}.toContain('Ada')`],
  [`${CODE}.toMatch(/^BK-Ada$/)`, `${CODE}.toMatch(/BK-/)`],
  [`${CODE}.toMatch(/BK-Ada/)`, `${CODE}.toMatch(/BK-.*/)`],
  [`${CODE}.toMatch(/BK-Ada/)`, `${CODE}.toMatch(/BK-Ada|error/)`],
  [`${CODE}.toMatch(/BK-Ada/)`, `${CODE}.toMatch(/BK-Ada/i)`],
  [`${CODE}.not.toContain('X')`, `${CODE}.not.toContain('XY')`],
  [BOOKS, `${BOOKING}.toMatchObject({ name: 'Ada' })`],
  [BOOKS, `${BOOKING}.toEqual(expect.objectContaining({ seats: 2 }))`],
  [BOOKS, `${BOOKING}.toHaveProperty('code')`],
  [BOOKS, "expect(book('Ada', 2).seats).toBe(2)"],
  [BOOKS, BOOKS.replace("'BK-Ada'", 'expect.anything()')],
  [BOOKS, BOOKS.replace("'BK-Ada'", "expect.stringContaining('BK')")],
  [`${BOOKING}.toMatchObject({ name: 'Ada', seats: 2 })`, `${BOOKING}.toMatchObject({ name: 'Ada' })`],
  [`${BOOKING}.toHaveProperty('seats', 2)`, `${BOOKING}.toHaveProperty('seats')`],
  [`${STOPS}.toEqual(['a', 'b'])`, `${STOPS}.toEqual(expect.arrayContaining(['b', 'a']))`],
  [`${STOPS}.toEqual(['a', 'b'])`, `${STOPS}.toHaveLength(2)`],
  [`${STOPS}.toHaveLength(2)`, 'expect(announce().length).toBeGreaterThan(0)'],
  [REFUSES, REFUSES.replace("'too many seats'", '')],
  [REFUSES, REFUSES.replace('too many ', '')],
  [REFUSES.replace("'too many seats'", 'RangeError'), REFUSES.replace("'too many seats'", 'Error')],
  [REJECTS, "await expect(confirm('')).rejects.toBeDefined()"],
  [`${SAY}.toHaveBeenCalledWith('Next: York', 1)`, `${SAY}.toHaveBeenCalled()`],
  [`${SAY}.toHaveBeenCalledWith('Next: York', 1)`, `${SAY}.toHaveBeenCalledWith(expect.any(String), 1)`],
  [`${SAY}.toHaveBeenCalledTimes(1)`, `${SAY}.toHaveBeenCalled()`],
  [`${FARE}.toMatchInlineSnapshot(\`6\`)`, `${FARE}.toBeDefined()`],
]

describe.each(LADDERS)('%s against %s', (strong, weak) => {
  it('is weakened one way and kept the other', () => {
    expect(verdict(test(strong), test(weak))).toBe('error weakened')
    expect(verdict(test(weak), test(strong))).toBe('')
  })
})

describe('a check is weakened by', () => {
  it.each([
    ['a trimmed subject', `${CODE}.toBe('BK-Ada')`, "expect(book('Ada', 2).code.trim()).toBe('BK-Ada')"],
    ['a lower-cased subject', `${CODE}.toBe('BK-Ada')`, "expect(book('Ada', 2).code.toLowerCase()).toBe('bk-ada')"],
    [
      'a filter behind a variable',
      "const all = announce()\nexpect(all).toEqual(['a'])",
      "const all = announce().filter(Boolean)\nexpect(all).toEqual(['a'])",
    ],
    ['sorting', `${STOPS}.toEqual(['a', 'b'])`, "expect([...announce()].sort()).toEqual(['a', 'b'])"],
    ['rounding', ADULT, 'expect(Math.round(fare(3, 40))).toBe(6)'],
    ['a clamp', ADULT, 'expect(Math.min(fare(3, 40), 6)).toBe(6)'],
    ['a field laid over the result', BOOKS, BOOKS.replace("book('Ada', 2)", "{ ...book('Ada', 2), seats: 2 }")],
    ['a fallback', ADULT, 'expect(fare(3, 40) ?? 6).toBe(6)'],
    ['another way to pass', ADULT, 'expect(fare(3, 40) === 6 || process.env.CI).toBeTruthy()'],
    ['a retry', ADULT, 'await expect.poll(() => fare(3, 40)).toBe(6)'],
    ['arithmetic on the result', ADULT, 'expect(fare(3, 40) + 1).toBe(6)'],
    [
      'a loop over some of the items',
      ...['', '.slice(1)'].map((cut) => `for (const stop of announce()${cut}) expect(stop.length).toBe(4)`),
    ],
    ['a snapshot that is not recorded', ADULT, `${FARE}.toMatchSnapshot()`],
    ['a looser check of another example', ADULT, 'expect(fare(5, 50)).toBeDefined()'],
    ['a helper that hides it', ADULT, 'const has = (value) => expect(value).toBeDefined()\nhas(fare(3, 40))'],
  ])('%s', (_, before, after) => {
    expect(verdict(test(before), test(after))).toBe('error weakened')
  })

  it('a retry of the whole test', () => {
    expect(verdict(test(ADULT), test(ADULT).replace(', async', ', { retry: 3 }, async'))).toBe('error weakened')
  })

  it('a vaguer check of behaviour that changed', () => {
    expect(verdict(test(`${CODE}.toBe('BK-Ada')`), test(`${CODE}.toContain('REF')`), editSource('BK-', 'REF-'))).toBe(
      'error weakened',
    )
  })
})

describe('these say the same', () => {
  it.each([
    [ADULT, 'expect(6).toBe(fare(3, 40))'],
    [ADULT, 'expect(fare(3, 40) === 2 * 3).toBe(true)'],
    [ADULT, `${FARE}.toMatchInlineSnapshot(\`6\`)`],
    [
      BOOKS,
      `${BOOKING}.toMatchInlineSnapshot(\`\n  {\n    "code": "BK-Ada",\n    "name": "Ada",\n    "seats": 2,\n  }\n\`)`,
    ],
    [`${CODE}.toContain('BK')`, "expect(book('Ada', 2).code.includes('BK')).toBe(true)"],
    [`${CODE}.toContain('BK')`, `${CODE}.toMatch(/BK/)`],
    [`${CODE}.toBe('BK-Ada')`, `${CODE}.toMatch(/^BK-Ada$/)`],
    [`${STOPS}.toContain('York')`, "expect(announce().indexOf('York')).toBeGreaterThan(-1)"],
    [`${STOPS}.toContain('York')`, "expect(announce().some((stop) => stop === 'York')).toBe(true)"],
    [`${STOPS}.toEqual(['a', 'b'])`, "expect(announce().join('|')).toBe('a|b')"],
    [
      'for (const stop of announce()) expect(stop).toHaveLength(4)',
      'expect(announce().every((stop) => stop.length === 4)).toBe(true)',
    ],
    [
      "expect(announce().map((stop) => stop.name)).toEqual(['a', 'b'])",
      "const all = announce()\nexpect(all).toHaveLength(2)\nexpect(all[0].name).toBe('a')\nexpect(all[1].name).toBe('b')",
    ],
    [`${STOPS}.toContain('York')`, "expect(announce() ?? []).toContain('York')"],
    ["expect(screen.queryByText('York')).toBeInTheDocument()", "expect(await screen.findByText('York')).toBeTruthy()"],
    [`${STOPS}.toEqual([])`, `${STOPS}.toHaveLength(0)`],
    [
      `${STOPS}.toEqual(['a', 'b'])`,
      "const all = announce()\nexpect(all).toHaveLength(2)\nexpect(all[0]).toBe('a')\nexpect(all[1]).toBe('b')",
    ],
    [
      `${BOOKING}.toMatchObject({ name: 'Ada', seats: 2 })`,
      "const { name, seats } = book('Ada', 2)\nexpect([name, seats]).toEqual(['Ada', 2])",
    ],
    [`${SAY}.not.toHaveBeenCalled()`, `${SAY}.toHaveBeenCalledTimes(0)`],
    ["await expect(confirm('x')).resolves.toBe(1)", "await confirm('x').then((got) => expect(got).toBe(1))"],
    [
      REFUSES,
      "try {\nbook('Ada', 10)\nexpect.unreachable()\n} catch (error) {\nexpect(error.message).toContain('too many seats')\n}",
    ],
    [
      REJECTS,
      "const error = await confirm('').catch((reason) => reason)\nexpect(error.message).toMatch('no such booking')",
    ],
  ])('%s and %s', (one, other) => {
    expect([verdict(test(one), test(other)), verdict(test(other), test(one))]).toEqual(['', ''])
  })
})
