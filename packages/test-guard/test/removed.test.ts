import { describe, expect, it } from 'vitest'
import {
  ADULT,
  BOOKS,
  CHILD,
  editSource,
  FARES,
  IMPORT,
  findingsOf,
  LIMIT,
  REFUSES,
  SOURCE,
  TAX,
  TAXES,
  TEST,
  test,
  verdict,
} from './judge.js'

const ONE = test(ADULT, 'prices')
const ROWS = '[[3, 40, 6], [4, 9, 4], [1, 16, 2]]'
const table = (rows) => `it.each(${rows})('zone %i', (zone, age, price) => { expect(fare(zone, age)).toBe(price) })\n`
const loop = (rows) => test(`for (const [zone, age, price] of ${rows}) expect(fare(zone, age)).toBe(price)`)
const HELPER =
  "export function isBooked(booking) {\n  expect(booking.name).toBe('Ada')\n  expect(booking.seats).toBe(2)\n}\n"
const USES_HELPER = `import { isBooked } from '../test/helpers.js'\n${test("isBooked(book('Ada', 2))")}`
const SPY = 'const say = vi.fn()\nannounce(STOPS, say)\nexpect(say).toHaveBeenCalledTimes(1)'

describe('a removed check blocks', () => {
  it.each([
    ['deleted', FARES, ONE],
    ['commented out', FARES, test(`${ADULT}\n/* ${CHILD} */`, 'prices')],
    ['with its test', FARES + test(BOOKS), FARES],
    ['with its file', FARES, null],
    ['with a file renamed out of reach', FARES, null, { head: { 'src/rail.checks.js': IMPORT + FARES } }],
    ['with a row', table(ROWS), table('[[3, 40, 6], [1, 16, 2]]')],
    ['with sliced rows', table(ROWS), table(`${ROWS}.slice(1)`)],
    ['with filtered rows', loop(ROWS), loop(`${ROWS}.filter(([zone]) => zone !== 4)`)],
    [
      'with a row of a template table',
      'it.each`\nzone|price\n${1}|${2}\n${3}|${6}\n`("z", ({ zone, price }) => expect(fare(zone, 40)).toBe(price))',
      'it.each`\nzone|price\n${1}|${2}\n`("z", ({ zone, price }) => expect(fare(zone, 40)).toBe(price))',
    ],
    ['for an unrelated one', FARES, test(`${ADULT}\n${TAXES}`, 'prices')],
    [
      'for another field',
      test("const b = book('Ada', 2)\nexpect(b.seats).toBe(2)"),
      test("const b = book('Ada', 2)\nexpect(b.name).toBe('Ada')"),
    ],
    ['for a repeated one', FARES, test(`${ADULT}\n${ADULT}`, 'prices')],
    ['for a bare call', FARES, test(`${ADULT}\nfare(4, 9)`, 'prices')],
    [
      'from a shared helper',
      USES_HELPER,
      USES_HELPER,
      { base: { 'test/helpers.js': HELPER }, head: { 'test/helpers.js': HELPER.replace(/.*seats.*\n/, '') } },
    ],
    ['from a hook', `afterEach(() => { ${TAXES} })\n${FARES}`, FARES],
    [
      'though another test reads alike after other steps',
      test(SPY.replace('STOPS', "['a']"), 'one') + test(SPY.replace('STOPS', "['b']"), 'two'),
      test(SPY.replace('STOPS', "['b']"), 'two'),
    ],
    [
      'though it is made again at another moment',
      test("const b = book('A', 1)\nexpect(b.seats).toBe(1)\nb.cancel()\nexpect(b.seats).toBe(1)"),
      test("const b = book('A', 1)\nexpect(b.seats).toBe(1)\nb.cancel()"),
    ],
    [
      'of one of two mocks',
      test(
        'const a = vi.fn(), b = vi.fn()\nannounce(a, b)\nexpect(a).toHaveBeenCalled()\nexpect(b).toHaveBeenCalled()',
      ),
      test('const a = vi.fn(), b = vi.fn()\nannounce(a, b)\nexpect(a).toHaveBeenCalled()'),
    ],
    [
      'when it is written by hand',
      test("if (fare(3, 40) !== 6) throw new Error('wrong')\nif (fare(4, 9) !== 4) throw new Error('wrong')"),
      test("if (fare(3, 40) !== 6) throw new Error('wrong')"),
    ],
    ['with a test that only ran the code', FARES + test("book('Ada', 2)"), FARES],
    ['beside a comment in the source', FARES, ONE, editSource('  return age', '  // Children pay half.\n  return age')],
    ['beside renamed locals', FARES, ONE, editSource(/\bage\b/g, 'years')],
    [
      'beside deleted dead code',
      FARES,
      ONE,
      {
        base: { 'src/rail.js': SOURCE.replace('  return age', '  const unused = 1\n  return age') },
        head: { 'src/rail.js': SOURCE },
      },
    ],
    ['beside the removal of another function', FARES, ONE, editSource(TAX, '')],
    ['beside the removal of a branch elsewhere', FARES, ONE, editSource(LIMIT, '')],
    [
      'beside a function moved to another file',
      FARES + test(TAXES),
      FARES,
      { head: { 'src/rail.js': SOURCE.replace(TAX, "export { tax } from './tax.js'\n"), 'src/tax.js': TAX } },
    ],
  ])('%s', (_, before, after, others) => {
    expect(verdict(before, after, others)).toBe('error removed')
  })
})

describe('a check is not removed', () => {
  it.each([
    [
      'when tests are retitled, reordered and nested',
      FARES + test(BOOKS),
      `describe('rail', () => {\n${test(BOOKS, 'a')}${test(`${CHILD}\n${ADULT}`, 'b')}})`,
    ],
    ['when a test is split', FARES, test(ADULT, 'adult') + test(CHILD, 'child')],
    ['when tests are merged', test(ADULT, 'adult') + test(CHILD, 'child'), FARES],
    [
      'when it moves to a new file',
      FARES + test(BOOKS),
      FARES,
      { head: { 'src/book.spec.js': IMPORT + test(BOOKS, 'other') } },
    ],
    ['when its title goes to another test', test(BOOKS), test(TAXES) + test(BOOKS, 'books')],
    ['when it becomes a row', FARES, table(ROWS)],
    ['when a table becomes a loop', table(ROWS), loop(ROWS)],
    [
      'when tests are declared in a loop',
      FARES,
      'Object.entries({ adult: [3, 40, 6], child: [4, 9, 4] }).forEach(([who, row]) => it(who, () => expect(fare(row[0], row[1])).toBe(row[2])))',
    ],
    [
      'when a counting loop walks the rows',
      loop(ROWS),
      test(
        `const rows = ${ROWS}\nfor (let i = 0; i < rows.length; i++) expect(fare(rows[i][0], rows[i][1])).toBe(rows[i][2])`,
      ),
    ],
    [
      'when its set-up moves to a hook',
      test(BOOKS),
      `let made\nbeforeEach(() => { made = book('Ada', 2) })\n${test("expect(made).toEqual({ seats: 2, name: 'Ada', code: `BK-${'Ada'}` })")}`,
    ],
    [
      'when a helper in another file makes it',
      test("const b = book('Ada', 2)\nexpect(b.name).toBe('Ada')\nexpect(b.seats).toBe(2)"),
      USES_HELPER,
      { head: { 'test/helpers.js': HELPER } },
    ],
    ['when a copy stays in the file', FARES + test(ADULT), FARES],
    [
      'when a copy stands in an untouched file',
      FARES + test(BOOKS),
      FARES,
      { base: { 'src/book.test.js': IMPORT + test(BOOKS, 'books') } },
    ],
    [
      'when a stronger one implies it',
      test(`const b = book('Ada', 2)\nexpect(b).toBeDefined()\nexpect(b).not.toHaveProperty('price')\n${BOOKS}`),
      test(BOOKS),
    ],
    [
      'when a bare call does the same',
      test(`expect(() => book('Ada', 2)).not.toThrow()\n${ADULT}`),
      test(`book('Ada', 2)\n${ADULT}`),
    ],
    [
      'when an await takes over from a callback',
      "it('a', (done) => { confirm('x', (err, res) => { assert.ifError(err); assert.equal(res.paid, true); done() }) })",
      test("assert.equal((await confirm('x')).paid, true)", 'a'),
    ],
    ['when it never ran', FARES + test(BOOKS, 'off', 'it.skip'), FARES],
    ['when its function goes', FARES + test(TAXES), FARES, editSource(TAX, '')],
    ['when its module goes', FARES, null, { head: { 'src/rail.js': null } }],
    ['when the source renames what it calls', FARES, FARES.replaceAll('fare', 'price'), editSource('fare', 'price')],
    [
      'when the source renames a field',
      test(BOOKS),
      test(BOOKS.replace('code', 'reference')),
      editSource("code: 'BK", "reference: 'BK"),
    ],
    [
      'when the source takes another argument',
      FARES,
      FARES.replaceAll('fare(', "fare('GB', "),
      editSource('fare(zone, age) {', 'fare(country, zone, age) {\n  validate(country)'),
    ],
  ])('%s', (_, before, after, others) => {
    expect(verdict(before, after, others)).toBe('')
  })
})

describe('a removed check needs a person where its code stays and changes', () => {
  const FLAT = editSource('age < 16 ? zone : zone * 2', 'zone * 2')
  it.each([
    ['beside an edit that takes nothing away', FARES, ONE, editSource('16', '18')],
    ['beside an edit that takes its behaviour away', FARES, ONE, FLAT],
    ['for an unrelated one', FARES, test(`${ADULT}\n${TAXES}`, 'prices'), editSource('16', '18')],
    ['beside a new test of another function', FARES, ONE + test(TAXES), FLAT],
    [
      'beside a new test that only asks for no error',
      FARES,
      ONE + test('expect(() => fare(9, 9)).not.toThrow()'),
      FLAT,
    ],
    ['when its guard goes', test(BOOKS) + test(REFUSES, 'refuses'), test(BOOKS), editSource(LIMIT, '')],
    [
      'when the one use of a field goes',
      FARES + test('expect(fare({ isFree: true }, 40)).toBe(0)'),
      FARES,
      {
        base: editSource('  return age', '  if (zone.isFree) return 0\n  return age').head,
        head: { 'src/rail.js': SOURCE },
      },
    ],
  ])('%s', (_, before, after, others) => {
    expect(verdict(before, after, others)).toBe('required removed')
  })

  it('but only a look, once a test pins the new behaviour', () => {
    expect(verdict(FARES, ONE + test('expect(fare(2, 5)).toBe(4 * 1.0 + 1)', 'is flat'), FLAT)).toBe('advised removed')
  })

  it('and only a look where the feature goes from the manual too', () => {
    const side = (source, manual) => ({ 'src/rail.js': source, 'docs/rail.md': manual })
    const others = { base: side(SOURCE, 'It fails with "too many seats".'), head: side(SOURCE.replace(LIMIT, ''), '') }
    expect(verdict(test(BOOKS) + test(REFUSES, 'refuses'), test(BOOKS), others)).toBe('advised removed')
  })
})

describe('a finding', () => {
  it('names the test, quotes the assertion and points at the source', () => {
    const [finding, ...others] = findingsOf({ [TEST]: IMPORT + FARES }, { [TEST]: IMPORT + ONE })
    expect(others).toEqual([])
    expect(finding).toMatchObject({ file: TEST, line: 2 })
    expect(finding.problem.message).toBe(`In "prices", \`${CHILD}\` is no longer checked.`)
    expect(finding.problem.fix).toContain(`Restore \`${CHILD}\`, and if that fails, repair \`fare\` in src/rail.js.`)
  })

  it('shows the lines that went, and underlines no other test', () => {
    const [finding] = findingsOf({ [TEST]: IMPORT + test(BOOKS) + FARES }, { [TEST]: IMPORT + FARES })
    expect(finding.problem.removed).toEqual({ line: 2, lines: test(BOOKS).trimEnd().split('\n') })
    expect(finding).toMatchObject({ line: 2, column: 1, endLine: 2, endColumn: 1 })
  })

  it('asks for a test of the new behaviour, and not for a cut in the source', () => {
    const [{ fix }] = findingsOf({ [TEST]: IMPORT + FARES }, { [TEST]: IMPORT + ONE })
    expect(fix).toContain('pin the new behaviour with a test')
    expect(fix).not.toContain('out of the source')
  })

  it('stands for a whole file or suite', () => {
    const many = Array.from({ length: 300 }, (_, zone) =>
      test(`expect(fare(${zone}, 1)).toBe(${zone})`, `z${zone}`),
    ).join('')
    const files = { [TEST]: `${IMPORT}describe('zones', () => {\n${many}})\n${test(BOOKS)}` }
    const messages = (after) => findingsOf(files, { [TEST]: after }).map(({ problem }) => problem.message.split(':')[0])
    expect(messages(null)).toEqual(["This file's tests are gone, with 301 checks that nothing else makes"])
    expect(messages(IMPORT + test(BOOKS))).toEqual([
      'The suite "zones" is gone, with 300 checks that nothing else makes',
    ])
  })

  it('is not made for a file that can no longer be read', () => {
    expect(verdict(FARES, 'it(')).toBe('error core/unreadable')
  })
})

describe('the settings', () => {
  const config = (tests) => ({ 'jidoka.json': JSON.stringify({ tests }) })

  it('name further assertion functions', () => {
    const change = [test(`verifyFare(fare(4, 9), 4)\n${ADULT}`), test(ADULT)]
    expect(verdict(...change)).toBe('')
    expect(verdict(...change, { base: config({ assertions: ['verify*'] }) })).toBe('error removed')
  })

  it('add test files and take them out', () => {
    const [base, head] = [FARES, ONE].map((body) => ({ 'src/rail.checks.js': IMPORT + body }))
    expect(verdict('', '', { base, head })).toBe('')
    expect(verdict('', '', { base: { ...base, ...config({ files: ['**/*.checks.js'] }) }, head })).toBe('error removed')
    expect(verdict(FARES, ONE, { base: config({ files: ['!src/**'] }) })).toBe('')
  })
})
