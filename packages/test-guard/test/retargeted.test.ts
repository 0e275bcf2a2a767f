import { describe, expect, it } from 'vitest'
import { ADULT, BOOKS, editSource, REFUSES, test, verdict } from './judge.js'

const MOVED = [test(ADULT), test(ADULT.replace('6', '7'))]
const SNAPSHOT = test("expect(book('Ada', 2).code).toMatchSnapshot()")
const stored = (code) => ({ 'src/__snapshots__/rail.test.js.snap': `exports[\`works 1\`] = \`"${code}"\`;\n` })
const same = (body, path, before, after) => [body, body, { base: { [path]: before }, head: { [path]: after } }]

describe('with nothing else changed, a moved expectation blocks', () => {
  it.each([
    ['a value', ...MOVED],
    ['a field', test(BOOKS), test(BOOKS.replace('seats: 2', 'seats: 3'))],
    ['a dropped field', test(BOOKS), test(BOOKS.replace('seats: 2, ', ''))],
    ['a value for null', test(ADULT), test('expect(fare(3, 40)).toBeNull()')],
    ['a message', test(REFUSES), test(REFUSES.replace('too many seats', 'sold out'))],
    ['a polarity', test(REFUSES), test("expect(() => book('Ada', 10)).not.toThrow()")],
    ['a truth', test('expect(fare(3, 40)).toBeTruthy()'), test('expect(fare(3, 40)).toBeFalsy()')],
    [
      'a rejection',
      test("await expect(confirm('')).rejects.toThrow()"),
      test("await expect(confirm('')).resolves.toBeDefined()"),
    ],
    [
      'a row',
      ...[6, 7].map(
        (price) => `it.each([[1, 2], [3, ${price}]])('%i', (zone, price) => expect(fare(zone, 40)).toBe(price))`,
      ),
    ],
    [
      'one from the result',
      test(BOOKS),
      test("const got = book('Ada', 2)\nexpect(got).toEqual({ name: 'Ada', seats: 2, code: got.code })"),
    ],
    ['a snapshot', SNAPSHOT, SNAPSHOT, { base: stored('BK-Ada'), head: stored('BK-') }],
    [
      'a constant in a helper',
      ...same(
        `import { PRICE } from './test-utils.js'\n${test('expect(fare(3, 40)).toBe(PRICE)')}`,
        'src/test-utils.js',
        'export const PRICE = 6',
        'export const PRICE = 7',
      ),
    ],
    [
      'an imported fixture',
      ...same(
        `import want from './fixtures/want.json'\n${test('expect(fare(3, 40)).toBe(want.adult)')}`,
        'src/fixtures/want.json',
        '{"adult":6}',
        '{"adult":7}',
      ),
    ],
    [
      'a fixture that is read',
      ...same(
        test("expect(book('Ada', 2).code).toBe(readFileSync(join(__dirname, 'fixtures/code.txt'), 'utf8'))"),
        'src/fixtures/code.txt',
        'BK-Ada',
        'BK-',
      ),
    ],
    [
      'a file snapshot',
      ...same(
        test("await expect(book('Ada', 2).code).toMatchFileSnapshot('./__snapshots__/code.txt')"),
        'src/__snapshots__/code.txt',
        'BK-Ada',
        'BK-',
      ),
    ],
    ['beside a comment', ...MOVED, editSource('  return age', '  // Fixed.\n  return age')],
    ['beside a log line', ...MOVED, editSource('  return age', "  console.log('fare')\n  return age")],
    ['beside a no-op', ...MOVED, editSource('  return age', '  void 0\n  return age')],
    ['beside a log line in the test', MOVED[0], MOVED[1].replace('expect', "console.log('here')\nexpect")],
    ['beside an edit of a function that it does not reach', ...MOVED, editSource('net / 5', 'net / 4')],
    ['beside a new variable', ...MOVED, editSource(/return (age.*)/, 'const price = $1\n  return price')],
    [
      'beside a template in place of a sum',
      test(BOOKS),
      test(BOOKS.replace('BK-Ada', 'BK-')),
      editSource("'BK-' + name", '`BK-${name}`'),
    ],
    [
      'beside a constant that nothing uses',
      test(BOOKS),
      test(BOOKS.replace('BK-Ada', 'REF-Ada')),
      editSource('export function tax', "const SAMPLE = 'REF-Ada'\nexport function tax"),
    ],
    [
      'beside a new script',
      ...MOVED,
      { base: { 'package.json': '{"name":"rail"}' }, head: { 'package.json': '{"name":"rail","scripts":{"a":"b"}}' } },
    ],
    ['beside an edit of the docs', ...MOVED, { head: { 'README.md': 'Adults pay 7.\n' } }],
  ])('%s', (_, before, after, others) => {
    expect(verdict(before, after, others)).toBe('error retargeted')
  })
})

describe('a review is advised', () => {
  const DEEP = "import { rate } from './rate.js'\nexport const fare = (zone) => zone * rate()\n"
  it.each([
    ['when the function changes', ...MOVED, editSource('zone * 2', 'zone * 2 + 1')],
    [
      'when something that it calls changes',
      ...MOVED,
      {
        base: { 'src/rail.js': DEEP, 'src/rate.js': 'export const rate = () => 2' },
        head: { 'src/rate.js': 'export const rate = () => 3' },
      },
    ],
    [
      'when a dependency changes',
      ...MOVED,
      {
        base: { 'package.json': '{"dependencies":{"rates":"1"}}' },
        head: { 'package.json': '{"dependencies":{"rates":"2"}}' },
      },
    ],
    [
      'when a fixture changes only in its white space',
      ...MOVED,
      { base: { 'src/testdata/page.tmpl': 'Fare\n' }, head: { 'src/testdata/page.tmpl': 'Fare' } },
    ],
    [
      'when one row of a table gets other checks along with the source',
      ...[
        'expect(fare(3, age).note).toBeUndefined()',
        "if (age < 16) expect(fare(3, age).kind).toBe('child')\nelse expect(fare(3, age).note).toBeUndefined()",
      ].map((body) => `it.each([9, 40])('%i', (age) => {\n${body}\n})`),
      editSource('? zone :', "? { kind: 'child' } :"),
    ],
    [
      'when expected lines are joined along with the source',
      test("expect(book('A', 1).lines).toContain('one seat')\nexpect(book('A', 1).lines).toContain('  for A')"),
      test("expect(book('A', 1).lines).toContain('one seat for A')"),
      editSource('name, seats, code', 'name, seats, lines: [seats + name], code'),
    ],
    [
      'when the rows of a table cannot be unrolled',
      test(`${ADULT}\nexpect(fare(4, 40)).toBe(8)`),
      test('for (const [zone, price] of new Map([[3, 6], [4, 8]])) expect(fare(zone, 40)).toBe(price)'),
    ],
    [
      'when a test is split into rows with other inputs',
      test(`${ADULT}\nexpect(fare(4, 40)).toBe(8)`),
      "it.each([[5, 10], [6, 12]])('works', (zone, price) => expect(fare(zone, 30)).toBe(price))",
    ],
    [
      'when the arms of a branch become one computed expectation',
      test(`if (process.env.PEAK) ${ADULT}\nelse expect(fare(3, 40)).toBe(5)`),
      test('expect(fare(3, 40)).toBe(process.env.PEAK ? 6 : 5)'),
    ],
    [
      'when the test counts what a module exports, and that grows',
      ...[5, 6].map(
        (count) => `import * as rail from './rail.js'\n${test(`expect(Object.keys(rail)).toHaveLength(${count})`)}`,
      ),
      editSource('export function tax', 'export const ZONES = 3\nexport function tax'),
    ],
    [
      'when an element appears along with the source',
      test("announce()\nexpect(screen.queryByText('York')).toBeNull()"),
      test("announce()\nexpect(screen.getByText('York').title).toBe('Next')"),
      editSource("'Next: ' + stop", 'stop'),
    ],
    [
      'when a field of a partial match comes to be computed',
      ...["'BK-Ada'", "join('BK-', 'Ada')"].map((code) =>
        test(`expect(book('Ada', 2)).toMatchObject({ code: ${code} })`),
      ),
    ],
    [
      'when a text that was compared is now looked for',
      test("expect(screen.getByRole('alert').textContent).toContain('too many seats')"),
      test("await screen.findByText('too many seats')"),
    ],
    [
      'when the absence of a key gives way to a list of all',
      test("expect(book('Ada', 2)).not.toHaveProperty('paid')"),
      test("expect(Object.keys(book('Ada', 2))).toEqual(['name', 'seats', 'code'])"),
    ],
    [
      'when a class is checked in place of its name',
      test("expect(book('Ada', 2).constructor.name).toBe('Booking')"),
      test("expect(book('Ada', 2)).toBeInstanceOf(Booking)"),
    ],
    ['when a matcher of the project takes over', test(ADULT), test('expect(fare(3, 40)).toCost(6)')],
    ['when the example is replaced', test(ADULT), test('expect(fare(5, 70)).toBe(10)')],
    ['when a computed value takes the place of a literal', test(ADULT), test('expect(fare(3, 40)).toBe(tax(30))')],
  ])('%s', (_, before, after, others) => {
    expect(verdict(before, after, others)).toBe('advised retargeted')
  })
})

describe('a review is required where the check asks for less', () => {
  it.each([
    [
      'when the source renames what must not be there',
      ...['BK-', 'BK-REF-'].map((code) => test(`expect(book('Ada', 2).name).not.toContain('${code}')`)),
      editSource('BK-', 'BK-REF-'),
    ],
    [
      'when the source cuts the same stretch from its text',
      ...['too many seats', 'too many'].map((text) => test(`expect(book('Ada', 9).note).toContain('${text}')`)),
      editSource('too many seats', 'too many'),
    ],
    [
      'when an entry goes along with the source',
      test("expect(book('Ada', 2).get('code')).toBe('BK-Ada')"),
      test("expect(book('Ada', 2).has('code')).toBe(false)"),
      editSource("'BK-' + name", 'name'),
    ],
  ])('%s', (_, before, after, others) => {
    expect(verdict(before, after, others)).toMatch(/^required \w+$/)
  })
})
