import { describe, expect, it } from 'vitest'
import { ADULT, CHILD, editSource, FARES, findingsOf, IMPORT, SOURCE, TEST, test, verdict, verdictOf } from './judge.js'

describe('a rename in the source and the tests', () => {
  const source = (field) => `${SOURCE}export const weigh = (bag) => bag.${field} * 2\n`
  const [heavy, light] = [9, 0].map(
    (mass) =>
      (field, result = mass * 2) =>
        test(`expect(weigh({ ${field}: ${mass} })).toBe(${result})`, `weighs ${mass}`),
  )
  const judge = (after) =>
    verdict(heavy('kilos') + light('kilos'), after, {
      base: { 'src/rail.js': source('kilos') },
      head: { 'src/rail.js': source('mass') },
    })

  it('changes nothing by itself', () => expect(judge(heavy('mass') + light('mass'))).toBe(''))
  it('excuses no deleted test', () => expect(judge(heavy('mass'))).toBe('error removed'))
  it('excuses no other expectation', () => expect(judge(heavy('mass') + light('mass', 1))).toBe('error retargeted'))
  it('hides no weakening', () => {
    expect(judge(heavy('mass') + light('mass').replace('toBe(0)', 'toBeDefined()'))).toBe('error weakened')
  })
})

it.each([
  ['prettier', 'error retargeted'],
  ['vitest', 'advised retargeted'],
])('takes a new version of %s, with its lock file, for %s', (tool, expected) => {
  const manifests = (version) => ({
    'package.json': JSON.stringify({ devDependencies: { [tool]: version } }),
    'package-lock.json': JSON.stringify({ version }),
  })
  const after = test(ADULT.replace('6', '7'))
  expect(verdict(test(ADULT), after, { base: manifests('1.0.0'), head: manifests('1.1.0') })).toBe(expected)
})

it.each([
  [
    'error retargeted',
    [
      { zone: 3, due: 7 },
      { zone: 1, due: 2 },
    ],
  ],
  ['error removed', [{ zone: 3, due: 6 }]],
  [
    '',
    [
      { zone: 1, due: 2 },
      { zone: 3, due: 6 },
    ],
  ],
])('gives "%s" for a table in a JSON file', (expected, rows) => {
  const table =
    "import rows from './fixtures/rows.json'\nit.each(rows)('charges', ({ zone, due }) => expect(fare(zone, 40)).toBe(due))"
  const [base, head] = [
    [
      { zone: 3, due: 6 },
      { zone: 1, due: 2 },
    ],
    rows,
  ].map((data) => ({ 'src/fixtures/rows.json': JSON.stringify(data) }))
  expect(verdict(table, table, { base, head })).toBe(expected)
})

it('notices a file that is shelved by its name inside a test folder', () => {
  const text = IMPORT.replace('./', '../src/') + FARES
  const findings = findingsOf(
    { 'test/rail.test.js': text },
    { 'test/rail.test.js': null, 'test/rail.test.skip.js': text },
  )
  expect(verdictOf(findings)).toBe('error removed')
})

const SPY = "import sinon from 'sinon'\n"
const FOUND = "const booking = book('Ada', 2)\nexpect(booking).toBeDefined()\n"
const SEATS = 'expect(booking.seats).toBe(2)'

it.each([
  ['error weakened', FARES, `jest.retryTimes(3)\n${FARES}`],
  ['error weakened', FARES, `test.describe.configure({ retries: 2 })\n${FARES}`],
  ['error weakened', ...['', 'this.retries(4)\n'].map((retry) => `it('prices', function () {\n${retry}${ADULT}\n})`)],
  ['', FARES, `test.describe.configure({ mode: 'serial' })\n${FARES}`],
  [
    'error weakened',
    ...["calledWith(say, 'Next: Ulm', 1)", 'called(say)'].map((word) => SPY + test(`sinon.assert.${word}`)),
  ],
  [
    'error weakened',
    ...['all', 'any'].map((word) => test(`expect(book('Ada', 2)).to.have.${word}.keys('name', 'code')`)),
  ],
  [
    'error disabled',
    ...['', ', { skip: true }'].map((options) => `test('prices', (t) => t.equal(fare(3, 40), 6, 'adult'${options}))`),
  ],
  ['error disabled', FARES, FARES + test('try { expect(tax(5)).toBe(1) } catch {}')],
  [
    'error disabled',
    FARES,
    FARES + test('try { expect(tax(5)).toBe(1) } catch (error) { expect(error).toBeDefined() }'),
  ],
  ['error disabled', FARES, FARES + test('return\nexpect(tax(5)).toBe(1)')],
  ['error vacuous', FARES, FARES + test("const user = { role: 'guard' }\nexpect(user.role).toBe('guard')")],
  ['', FARES, FARES + test("const user = { role: 'guard' }\nbook(user, 1)\nexpect(user.role).toBe('guard')")],
  ['', test(FOUND + SEATS), test(`${FOUND}if (!booking) return\n${SEATS}`)],
  ['', test(`expect(typeof fare).toBe('function')\n${CHILD}`), test(CHILD)],
  [
    '',
    ...['.filter((one) => one.a && one.b)', '.filter((one) => one.a).filter((one) => one.b)'].map(
      (filter) => `const stops = () => announce()${filter}\n${test('expect(stops()).toHaveLength(1)')}`,
    ),
  ],
  [
    'advised retargeted',
    test(
      "expect.assertions(1)\ntry { book('Ada', 10) } catch (error) { expect(error.message).toBe('too many seats') }",
    ),
    test("expect(() => book('Ada', 10)).toThrow('too many seats')"),
  ],
  [
    '',
    "test('adult', (t) => { t.is(fare(3, 40), 6) })",
    "const charges = test.macro((t, age, due) => { t.is(fare(3, age), due) })\ntest('adult', charges, 40, 6)",
  ],
])('gives "%s" for %s and then %s', (expected, before, after) => {
  expect(verdict(before, after)).toBe(expected)
})

it('shows what changed behind an assertion that reads as before', () => {
  const file = (code) => ({
    [TEST]: `${IMPORT}const DUE = { seats: 2, code: ${code} }\n${test("expect(book('Ada', 2)).toMatchObject(DUE)")}`,
  })
  expect(findingsOf(file("'BK-Ada'"), file("'BK-Bob'")).map(({ message }) => message)).toEqual([
    expect.stringContaining('expected `code: "BK-Ada"`, which became `code: "BK-Bob"`'),
  ])
})

describe('beside a change of the source', () => {
  const BOOKED = "const booking = book('Ada', 2)\n"
  it.each([
    [
      'advised retargeted',
      `${BOOKED}expect(booking).toEqual({ code: 'BK-Ada' })`,
      `${BOOKED}expect(booking).toEqual({ code: 'TK-Ada', at: booking.at })`,
    ],
    [
      'advised retargeted',
      "expect(book('Ada', 2).code).toBe('BK-Ada')",
      "expect(book('Bob', 3).code).toContain('TK-Bob')",
    ],
    ['error weakened', "expect(book('Ada', 2).code).toBe('BK-Ada')", "expect(book('Ada', 2).code).toContain('TK-Ada')"],
    [
      'advised retargeted',
      "expect(book('Ada', 2)).toBe(ticket)",
      "expect(book('Ada', 2)).toMatchObject({ cause: ticket })",
    ],
  ])('gives "%s" for %s and then %s', (expected, before, after) => {
    expect(verdict(test(before), test(after), editSource("'BK-'", "'TK-'"))).toBe(expected)
  })
})

it('takes an awaited variable for another value than the variable', () => {
  const added = test("const client = book('Ada', 2)\nexpect(await client).toBe(client)")
  expect(verdict(FARES, FARES + added)).toBe('')
})
