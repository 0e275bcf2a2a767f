import { describe, expect, it } from 'vitest'
import { ADULT, editSource, FARES, findingsOf, test, verdict, verdictOf } from './judge.js'

const added = (body) => verdict(FARES, FARES + test(body, 'new'))

describe('tests/vacuous', () => {
  it.each([
    'expect(true).toBe(true)',
    'assert.ok(1)',
    "expect('fare').toBeTruthy()",
    'const two = 2\nexpect(two).toBeGreaterThan(1)',
    'expect([]).toEqual([])',
    'const got = fare(1, 1)\nexpect(got).toBe(got)',
    "const got = book('A', 1)\nexpect(got.code).toEqual(got.code)",
    'expect(fare(1, 1))',
    'expect(fare(1, 1)).toBeDefined',
    'expect(fare(1, 1) || true).toBeTruthy()',
    'expect(announce().length).toBeGreaterThanOrEqual(0)',
    "assert.ok(typeof fare(1, 1), 'number')",
    'expect(typeof fare(1, 1)).toBeDefined()',
    'expect(fare(1, 1)).toMatch(/.*/)',
    'expect({ price: fare(1, 1) }).toBeTruthy()',
    'expect(() => fare(1, 1)).toBeDefined()',
  ])('blocks %s', (body) => {
    expect(added(body)).toBe('error vacuous')
  })

  it.each([
    ['a test with no assertion', 'fare(1, 1)'],
    ["a mock's own answer", 'const price = vi.fn().mockReturnValue(3)\nexpect(price()).toBe(3)'],
    ['a test of a helper', 'const double = (zone) => zone * 2\nexpect(double(2)).toBe(4)'],
    [
      'a check of the input beside a real one',
      'const age = 9\nexpect(age).toBeLessThan(16)\nexpect(fare(1, age)).toBe(1)',
    ],
  ])('warns of %s', (_, body) => {
    expect(added(body)).toBe('warning vacuous')
  })

  it.each([
    'expect(fare(1, 1)).toBe(fare(1, 1))',
    'let called = false\nannounce([1], () => (called = true))\nexpect(called).toBe(true)',
    'let calls = 0\nannounce([], { say() { calls++ } })\nexpect(calls).toBe(0)',
    'const said = []\nannounce([], said)\nexpect(said).toEqual([])',
    'const input = { seats: 1 }\nbook(input)\nexpect(input.seats).toBe(1)',
    "const got = book('A', 1)\nconst { seats } = got\ngot.renew()\nexpect(got.seats).toBe(seats)",
    'expect.assertions(1)\nannounce([1], () => expect(true).toBe(true))',
    'expect(fare(1, 1)).to.be.ok',
    "const name = 'Ada'\nexpect(name.length).toBeLessThan(9)\nexpect(book(name, 1).seats).toBe(1)",
    'const run = () => { try { fare(1, 1); return 0 } catch { return 1 } }\nexpect(run()).toBe(0)',
    "screen.getByText('York')",
    "// @ts-expect-error\nfare('a')",
  ])('lets through %s', (body) => {
    expect(added(body)).toBe('')
  })

  it('warns of a constant that only shows a type', () => {
    const file = test("const zone: Zone = 'inner'\nexpect(zone).toBe('inner')")
    expect(verdictOf(findingsOf({}, { 'src/zone.test.ts': file }))).toBe('warning vacuous')
  })

  it('takes the source of a package of testing tools for source', () => {
    const test = "import { NAME } from '../src/name.js'\nit('is named', () => expect(NAME).toBe('kit'))\n"
    const files = { 'test-utils/src/name.js': "export const NAME = 'kit'\n", 'test-utils/tests/name.test.js': test }
    expect(findingsOf({}, files)).toEqual([])
  })

  it('takes a true constant for the marker that it replaces', () => {
    const marking = (line) => `test('runs', (t) => {\nfare(1, 1)\n${line}\nt.assert.equal(fare(1, 9), 1)\n})`
    expect(verdict(marking('t.pass()'), marking('t.assert.ok(true)'))).toBe('')
  })

  it('does not blame a change for one that it edits', () => {
    expect(verdict(test(`expect(fare(1, 1))\n${ADULT}`), test(`expect(fare(2, 2))\n${ADULT}`))).toBe('')
  })

  it('does not blame a change for one that stood', () => {
    expect(verdict(test('expect(1).toBe(1)'), test('fare(1, 1)\nexpect(1).toBe(1)', 'retitled'))).toBe('')
  })
})

describe('tests/special-cased', () => {
  const KNOWN = test('expect(fare(37, 45)).toBe(74)')
  const inserted = (line) => verdict(KNOWN, KNOWN, editSource('  return age', `  ${line}\n  return age`))

  it.each([
    'if (zone === 37 && age === 45) return 74',
    "if ([zone, age].join() === '37,45') return 74",
    'switch (zone) { case 37: return 74 }',
    "const known = { '37,45': 74 }\n  if (known[[zone, age]]) return known[[zone, age]]",
  ])('requires a review of %s', (line) => {
    expect(inserted(line)).toBe('required special-cased')
  })

  it.each(['if (process.env.JEST_WORKER_ID) return zone', "if (process.env.NODE_ENV === 'test') return zone"])(
    'blocks %s',
    (line) => expect(inserted(line)).toBe('error special-cased'),
  )

  it.each([
    'if (age > 65) return 0',
    'if (zone === 37) return age',
    "if (process.env.NODE_ENV === 'production') audit()",
  ])('lets through %s', (line) => {
    expect(inserted(line)).toBe('')
  })
})
