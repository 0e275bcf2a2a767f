import { describe, expect, it } from 'vitest'
import { ADULT, CHILD, findingsOf, IMPORT, TEST, test, verdict, verdictOf } from './judge.js'

// A test that reads as before is not run, unless something that it depends on differs.
describe('a test that reads as before is judged when the change is in', () => {
  const USES = test('check(fare(3, 40))')
  it.each([
    ['a helper', `const check = (got) => expect(got).MATCHER\n${USES}`],
    [
      'the helper of a helper',
      `const inner = (got) => expect(got).MATCHER\nconst check = (got) => inner(got)\n${USES}`,
    ],
    ['a method', `const tools = { check: (got) => expect(got).MATCHER }\n${test('tools.check(fare(3, 40))')}`],
    [
      'what a function was made from',
      `const make = (f) => (got) => f(got)\nconst check = make((got) => expect(got).MATCHER)\n${USES}`,
    ],
    ['a hook', `afterEach(() => expect(fare(3, 40)).MATCHER)\n${test(CHILD)}`],
    ['a row', `it.each([[(got) => expect(got).MATCHER]])('works', (check) => check(fare(3, 40)))`],
  ])('%s', (_, file) => {
    expect(verdict(file.replace('MATCHER', 'toBe(6)'), file.replace('MATCHER', 'toBeDefined()'))).toBe('error weakened')
  })

  const helper = (matcher) => `export const check = (got) => expect(got).${matcher}\n`

  it('where an import leads', () => {
    const base = { 'src/a/test-utils.js': helper('toBe(6)'), 'src/b/test-utils.js': helper('toBeDefined()') }
    const [before, after] = ['a', 'b'].map((folder) => `import { check } from './${folder}/test-utils.js'\n${USES}`)
    expect(verdict(before, after, { base })).toBe('error weakened')
  })

  it('a module that is imported as a whole', () => {
    const file = `import * as tools from './test-utils.js'\n${test('tools.check(fare(3, 40))')}`
    const [base, head] = ['toBe(6)', 'toBeDefined()'].map((matcher) => ({ 'src/test-utils.js': helper(matcher) }))
    expect(verdict(file, file, { base, head })).toBe('error weakened')
  })

  it('a helper that only the last of many importers uses', () => {
    const importer = (name) =>
      `${IMPORT}import * as tools from './test-utils.js'\n${test(`tools.${name}(fare(3, ${name.length}))`)}`
    const others = Array.from({ length: 20 }, (_, at) => [`src/a${at}.test.js`, importer('show')])
    const [base, head] = ['toBe(6)', 'toBeDefined()'].map((matcher) => ({
      'src/test-utils.js': `export const show = (got) => expect(got).toBe(6)\n${helper(matcher)}`,
    }))
    const files = { ...base, ...Object.fromEntries(others), 'src/z.test.js': importer('check') }
    expect(verdictOf(findingsOf(files, head))).toBe('error weakened')
  })

  it('the folder of its file', () => {
    const file = `${IMPORT}import { check } from './test-utils.js'\n${USES}`
    const base = { [TEST]: file, 'src/test-utils.js': helper('toBe(6)'), 'lib/test-utils.js': helper('toBeDefined()') }
    expect(verdictOf(findingsOf(base, { [TEST]: null, 'lib/rail.test.js': file }))).toBe('error weakened')
  })

  it('an imported table that is cut short', () => {
    const base = { 'src/test-utils.js': 'export const ZONES = [1, 2]\n' }
    const file = (line) =>
      `import { ZONES } from './test-utils.js'\n${line}\n${test('for (const zone of ZONES) expect(fare(zone, 9)).toBe(zone)')}`
    expect(verdict(file(''), file('ZONES.length = 0'), { base })).not.toBe('')
  })
})

it('a new helper and a new test leave the others as they are', () => {
  expect(verdict(test(ADULT), `const unused = () => 1\n${test(ADULT)}${test(CHILD, 'more')}`)).toBe('')
})

it.each([
  ['a long sum', (value) => `expect(fare(1, 1)${' + tax(1)'.repeat(1500)}).toBe(${value})`],
  [
    'a long series of steps',
    (value) => `let got = fare(1, 1)\n${'got = tax(got)\n'.repeat(8000)}expect(got).toBe(${value})`,
  ],
  [
    'a value that doubles at each step',
    (value) =>
      `let big = [1]\n${'big = [big, big]\n'.repeat(60)}expect(book(big, 1).seats).toBe(${value})\nexpect(tax(1)).toEqual(big)`,
  ],
  [
    'a long switch',
    (value) =>
      `switch (tax(1)) { ${Array.from({ length: 3000 }, (_, at) => `case ${at}: tax(${at})`).join(';')} }\nexpect(fare(1, 1)).toBe(${value})`,
  ],
])('judges a test with %s', (_, body) => {
  expect(verdict(test(body(1)), test(body(2)))).toBe('error retargeted')
})
