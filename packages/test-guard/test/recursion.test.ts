import fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import { ADULT, CHILD, findingsOf, test, verdict, verdictOf } from './judge.js'

const range = (count, make) => Array.from({ length: count }, (_, at) => make(at))

/** Each language's file, and its ways for a helper to lead to `call`. */
const LANGUAGES = {
  JavaScript: {
    path: 'src/rail.test.js',
    file: (helpers, last) =>
      `import { fare } from './rail.js'\n${helpers}\nit('works', () => {\nexpect(fare(h0(1))).toBe(1)\n${last}\n})\n`,
    helper: (name, parts) => `function ${name}(n) { return [${parts}] }`,
    check: 'expect(fare(0)).toBe(0)',
    ways: [
      (call) => call,
      (call) => `() => ${call}`,
      (call) => `() => () => ${call}`,
      (call) => `(() => ${call})()`,
      (call) => `{ child() { return ${call} } }`,
      (call) => `{ get next() { return ${call} } }`,
      (call) => `new (class { next() { return ${call} } })()`,
      (call) => `vi.fn(() => ${call})`,
      (call) => `[1, 2].map(() => ${call})`,
      (call) => `Promise.resolve().then(() => ${call})`,
      (call) => `n > 3 ? null : () => ${call}[0]()`,
    ],
  },
  Python: {
    path: 'test_rail.py',
    file: (helpers, last) =>
      `from rail import fare\n${helpers}\ndef test_works():\n    assert fare(h0(1)) == 1\n    ${last}\n`,
    helper: (name, parts) => `def ${name}(n):\n    return [${parts}]`,
    check: 'assert fare(0) == 0',
    ways: [
      (call) => call,
      (call) => `(lambda: ${call})`,
      (call) => `{"a": lambda: ${call}}`,
      (call) => `Mock(side_effect=lambda: ${call})`,
    ],
  },
  Go: {
    path: 'rail_test.go',
    file: (helpers, last) =>
      `package rail\nimport "testing"\n${helpers}\nfunc TestWorks(t *testing.T) {\nif Fare(h0(1)) != 1 { t.Fatal("one") }\n${last}\n}\n`,
    helper: (name, parts) => `func ${name}(n int) any { return []any{${parts}} }`,
    check: 'if Fare(0) != 0 { t.Fatal("zero") }',
    ways: [
      (call) => call,
      (call) => `func() any { return ${call} }`,
      (call) => `&N{next: func() any { return ${call} }}`,
    ],
  },
  Rust: {
    path: 'tests/rail.rs',
    file: (helpers, last) =>
      `use rail::fare;\n${helpers}\n#[test]\nfn works() {\nassert_eq!(fare(h0(1)), 1);\n${last}\n}\n`,
    helper: (name, parts) => `fn ${name}(n: i32) -> N { vec![${parts}] }`,
    check: 'assert_eq!(fare(0), 0);',
    ways: [(call) => call, (call) => `Box::new(move || ${call})`, (call) => `N { next: Box::new(|| ${call}) }`],
  },
  Java: {
    path: 'src/test/java/RailTest.java',
    file: (helpers, last) =>
      `class RailTest {\n${helpers}\n@Test void works() {\nassertEquals(1, Rail.fare(h0(1)));\n${last}\n}\n}\n`,
    helper: (name, parts) => `static Object ${name}(int n) { return List.of(${parts}); }`,
    check: 'assertEquals(0, Rail.fare(0));',
    ways: [(call) => call, (call) => `() -> ${call}`, (call) => `new N() { Object next() { return ${call}; } }`],
  },
}

describe.each(Object.entries(LANGUAGES))('%s', (_, { path, file, helper, check, ways }) => {
  function expectJudged(helpers) {
    const [whole, cut] = [check, ''].map((last) => ({ [path]: file(helpers.join('\n'), last) }))
    expect(verdictOf(findingsOf(whole, cut))).toBe('error removed')
    expect(verdictOf(findingsOf(cut, whole))).toBe('')
  }

  it('judges a test whose helpers call one another in any way', () => {
    const calls = fc.array(fc.tuple(fc.constantFrom(...ways), fc.nat()), { minLength: 1, maxLength: 3 })
    const property = fc.property(fc.array(calls, { minLength: 1, maxLength: 4 }), (bodies) => {
      const partsOf = (body) => body.map(([way, callee]) => way(`h${callee % bodies.length}(n + 1)`))
      expectJudged(bodies.map((body, at) => helper(`h${at}`, partsOf(body))))
    })
    fc.assert(property, { seed: 20261230, numRuns: 25 })
  })

  it('judges a test at the head of a long chain of helpers', () => {
    for (const way of ways.slice(0, 2))
      expectJudged(range(1500, (at) => helper(`h${at}`, at === 1499 ? 'n' : way(`h${at + 1}(n)`))))
  })

  it('judges a test whose many helpers all call one another', () => {
    for (const way of ways.slice(0, 2))
      expectJudged(
        range(12, (at) =>
          helper(
            `h${at}`,
            range(12, (callee) => way(`h${callee}(n)`)),
          ),
        ),
      )
  })
})

it.each([
  ['named re-exports', (next) => `export { want } from '${next}'`],
  ['wildcard re-exports', (next) => `export * from '${next}'`],
  ['constants', (next) => `import { want as next } from '${next}'\nexport const want = next`],
  ['CommonJS modules', (next) => `exports.want = require('${next}').want`],
])('follows a long chain of %s', (_, link) => {
  const chain = Object.fromEntries(range(1500, (at) => [`test/c${at}.js`, link(`./c${at + 1}.js`)]))
  const end = (value) => ({ 'test/c1500.js': `export const want = ${value}\n` })
  const text = `import { want } from '../test/c0.js'\n${test('expect(fare(3, 40)).toBe(want)')}`
  expect(verdict(text, text, { base: { ...chain, ...end(6) }, head: end(7) })).toBe('error retargeted')
})

it('follows long chains of constants and aliases in one file', () => {
  const top = `const c0 = 6, f0 = fare\n${range(5000, (at) => `const c${at + 1} = [c${at}], f${at + 1} = f${at}\n`).join('')}`
  const first = 'expect(f5000(1)).toEqual(c5000)'
  expect(verdict(top + test(`${first}\n${ADULT}`), top + test(first))).toBe('error removed')
})

it('follows a recursive helper to the bottom of a value that is written out', () => {
  const helper = `function same(got, want) {
    if (want.child) same(got.child, want.child)
    else expect(got.name).toBe(want.name)
  }\n`
  const withName = (name) => helper + test(`same(book(), { child: { child: { child: { name: '${name}' } } } })`)
  expect(verdict(withName('Ada'), withName('Bo'))).toBe('advised retargeted')
})

it('sees into a wrapper that is nested in itself', () => {
  const nested = (body) =>
    `const within = (run) => run()\n${test(`within(() => within(() => within(() => {\n${body}\n})))`)}`
  expect(verdict(nested(`${ADULT}\n${CHILD}`), nested(ADULT))).toBe('error removed')
})

it('names a changed test whose assertions lie too deep to follow', () => {
  const chain = range(300, (at) => `function h${at}() { h${at + 1}() }\n`).join('')
  const withEnd = (body) => ({ 'a.test.js': `${chain}function h300() {\n${body}\n}\n${test('h0()')}` })
  expect(findingsOf(withEnd(`${ADULT}\n${CHILD}`), withEnd(ADULT))).toMatchObject([
    {
      rule: 'tests/removed',
      severity: 'error',
      file: 'a.test.js',
      message: expect.stringContaining('too far to follow'),
    },
  ])
})
