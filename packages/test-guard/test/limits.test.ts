import { describe, expect, it } from 'vitest'
import { ADULT, CHILD, findingsOf, IMPORT, SOURCE, TAXES, TEST, test, verdict, verdictOf } from './judge.js'

const range = (count, make = (at) => at) => Array.from({ length: count }, (_, at) => make(at))
const files = (count, make) => Object.fromEntries(range(count, make))
const FARE = "import { fare } from '../src/rail.js'\n"

describe('the users of a helper', () => {
  const helper = (strict) => `export function eq(got, want, isStrict) {\nexpect(got).toBeDefined()\n${strict}\n}\n`
  const STRICT = 'if (isStrict) expect(got).toBe(want)'
  const callers = (from, name = 'eq') =>
    files(450, (at) => [
      `test/a${1000 + at}.test.js`,
      `${FARE}import { ${name} } from '${from}'\n${test(`${name}(fare(${at}), ${at}, ${at === 449})`)}`,
    ])
  const cut = (others, home = 'test/helpers.js') =>
    verdictOf(findingsOf({ ...others, [home]: helper(STRICT) }, { [home]: helper('') }))

  it('are all judged, however many', () => {
    expect(cut(callers('./helpers.js'))).toBe('error removed')
  })

  it('are found behind a barrel that renames it, and in another package', () => {
    const barrel = { 'test/kit/index.js': "export { eq as same } from '../helpers.js'\n" }
    expect(cut({ ...callers('./kit', 'same'), ...barrel })).toBe('error removed')
    const others = { ...callers('../kit/test/helpers.js'), 'kit/package.json': '{}' }
    expect(cut(others, 'kit/test/helpers.js')).toBe('error removed')
  })

  it('are found through other helpers', () => {
    const link = (at) =>
      `import { f${at + 1} } from './h${at + 1}.js'\nexport const f${at} = (...all) => f${at + 1}(...all)\n`
    const base = {
      ...files(6, (at) => [`test/h${at}.js`, link(at)]),
      'test/h6.js': "export { eq as f6 } from './helpers.js'\n",
      'test/a.test.js': `${FARE}import { f0 } from './h0.js'\n${test('f0(fare(1), 2, true)')}`,
    }
    expect(cut(base)).toBe('error removed')
  })

  it.each([
    [
      'tests/helpers.py',
      (line) => `def eq(got, want):\n    assert got is not None\n${line ? '    assert got == want\n' : ''}`,
      { 'tests/test_a.py': 'from rail import fare\nfrom helpers import eq\n\ndef test_a():\n    eq(fare(1), 2)\n' },
    ],
    [
      'helpers_test.go',
      (line) =>
        `package a\nimport "testing"\nfunc eq(t *testing.T, got, want int) {\n${line ? 'if got != want { t.Fatal("no") }' : ''}\n}\n`,
      { 'a_test.go': 'package a\nimport "testing"\nfunc TestA(t *testing.T) { eq(t, Fare(1), 2) }\n' },
    ],
  ])('are found for a short name in %s', (path, textOf, users) => {
    expect(verdictOf(findingsOf({ ...users, [path]: textOf(true) }, { [path]: textOf(false) }))).toContain(
      'error removed',
    )
  })

  it('are all judged for a fixture, also one that is large and read by a helper', () => {
    const fixture = (last) => ({
      'test/fixtures/fares.json': JSON.stringify({ fares: [...range(19), last], padding: 'x'.repeat(600_000) }),
    })
    const users = files(20, (at) => [
      `test/a${10 + at}.test.js`,
      `${FARE}import { data } from './helpers.js'\n${test(`expect(fare(${at})).toBe(data.fares[${at}])`)}`,
    ])
    const reader = { 'test/helpers.js': "import all from './fixtures/fares.json'\nexport const data = all\n" }
    expect(verdictOf(findingsOf({ ...users, ...reader, ...fixture(19) }, fixture(7)))).toContain('retargeted')
  })
})

describe.each([
  ['for', (rows, body) => `for (const a of ${rows}) for (const b of ${rows}) for (const c of ${rows}) {\n${body}\n}`],
  ['forEach', (rows, body) => `${rows}.forEach((a) => ${rows}.forEach((b) => ${rows}.forEach((c) => {\n${body}\n})))`],
])('a million rounds of %s', (_, loop) => {
  const [SUM, SIGN] = ['expect(fare(a, b)).toBe(c)', 'expect(tax(a + b + c)).toBeGreaterThan(0)']
  const grid = (rows, body, rest = '') => `const rows = [${rows}]\n${test(`${loop('rows', body)}\n${rest}`)}`
  const whole = grid(range(100), `${SUM}\n${SIGN}`, ADULT)

  it.each([
    ['an assertion after them', grid(range(100), `${SUM}\n${SIGN}`)],
    ['an assertion in them', grid(range(100), SIGN, ADULT)],
    ['their last row', grid(range(99), `${SUM}\n${SIGN}`, ADULT)],
    ['most rows', grid(range(3), `${SUM}\n${SIGN}`, ADULT)],
  ])('do not hide the removal of %s', (_, after) => {
    expect(verdict(whole, after)).toBe('error removed')
  })

  it('may gain rows and assertions', () => {
    expect(verdict(whole, grid([-1, ...range(103)], `${CHILD}\n${SUM}\n${SIGN}`, ADULT))).toBe('')
  })
})

it('lets a long range grow, but not shrink', () => {
  const upTo = (end) => test(`for (let zone = 0; zone < ${end}; zone++) expect(fare(zone, 9)).toBe(zone)`)
  expect(verdict(upTo(100), upTo(20))).toBe('error weakened')
  expect(verdict(upTo(100), upTo(200))).toBe('')
})

it('sees each of the many results of a helper', () => {
  const table = (first) =>
    `function want(n) {\n${range(12, (at) => `if (n === tax(${at})) return ${at || first}\n`).join('')}}\n`
  const check = test('expect(fare(1)).toBe(want(book()))')
  expect(verdict(table(5) + check, table(6) + check)).toBe('error retargeted')
})

it('names a check whose expected value comes from a changed helper that is too large to follow', () => {
  const helper = (result) => ({
    'test/helpers.js': `export function want() {\n${range(100, (at) => `prepare(${at})\n`).join('')}return ${result}\n}\n`,
  })
  const text = `import { want } from '../test/helpers.js'\n${test('expect(fare(3, 40)).toBe(want())')}`
  expect(verdict(text, text, { base: helper(6), head: helper(7) })).toBe('advised retargeted')
})

it('takes no edit of a large program for a cause, unless the test leads to it', () => {
  const extra = (result) => range(40, (at) => `export const other${at} = () => ${result}\n`).join('')
  const [base, head] = [1, 2].map((result) => ({ 'src/rail.js': SOURCE + extra(result) }))
  expect(verdict(test(ADULT), test(ADULT.replace('6', '7')), { base, head })).toBe('error retargeted')
})

describe('a test file that cannot be parsed', () => {
  const flow = (...checks) => `// @flow\n${IMPORT}type Row = {| n: ?number |}\n${test(checks.join('\n'))}`
  const outcome = (head) => verdictOf(findingsOf({ [TEST]: flow(ADULT, CHILD) }, head, { mayBeUnreadable: true }))

  it.each([
    ['deleted', { [TEST]: null }, 'error removed'],
    ['emptied', { [TEST]: '' }, 'error removed'],
    ['renamed away', { [TEST]: null, 'src/rail.txt': flow(ADULT, CHILD) }, 'error removed'],
    ['deleted with some source', { [TEST]: null, 'src/rail.js': '' }, 'required removed'],
    ['cut', { [TEST]: flow(ADULT) }, 'required removed'],
    ['extended', { [TEST]: flow(ADULT, CHILD, TAXES) }, ''],
    ['moved', { [TEST]: null, 'src/fare.test.js': flow(ADULT, CHILD) }, ''],
    ['repaired', { [TEST]: IMPORT + test(`${ADULT}\n${CHILD}`) }, ''],
  ])('is %s', (_, head, wanted) => {
    expect(outcome(head)).toBe(wanted)
  })

  it('is told from a broken fixture', () => {
    expect(findingsOf({ 'test/cases/broken.js': 'let = = 1\n' }, { 'test/cases/broken.js': null })).toEqual([])
  })
})
