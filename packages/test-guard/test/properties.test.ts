import fc from 'fast-check'
import { expect, it } from 'vitest'
import { IMPORT, findingsOf, verdictOf } from './judge.js'

const SETTINGS = { seed: 20261225, numRuns: 150 }

const facts = fc.uniqueArray(
  fc.record({
    callee: fc.constantFrom('fare', 'book', 'tax'),
    input: fc.integer({ min: 0, max: 30 }),
    want: fc.constantFrom('0', '7', 'null', "'York'", '[1, 2]', "{ seats: 2, name: 'Ada' }"),
  }),
  { minLength: 1, maxLength: 10, selector: ({ callee, input }) => `${callee} ${input}` },
)

/** Ways to write one test that makes some checks. */
const STYLES = [
  (rows, title) =>
    `it('${title}', () => {\n${rows.map((row) => `expect(${row.callee}(${row.input})).toEqual(${row.want})`).join('\n')}\n})`,
  (rows, title) =>
    `test("${title}", function () {\n${rows.map((row, at) => `const got${at} = ${row.callee}( ${row.input} );\nassert.deepStrictEqual(got${at}, ${row.want});`).join('\n')}\n})`,
  (rows, title) =>
    `it.each([${rows.map((row) => `[${row.callee}, ${row.input}, ${row.want}]`)}])('${title}', (run, input, want) => expect(run(input)).to.eql(want))`,
  (rows, title) =>
    `it('${title}', () => {\nfor (const row of [${rows.map((row) => `{ run: ${row.callee}, input: ${row.input}, want: ${row.want} }`)}]) expect(row.run(row.input)).toEqual(row.want)\n})`,
  (rows, title) =>
    `it('${title}', () => {\n${rows.map((row) => `gives(${row.callee}, ${row.input}, ${row.want})`).join('\n')}\n})`,
  (rows, title) =>
    `describe('${title}', () => {\nlet ${rows.map((_, at) => `got${at}`)}\nbeforeEach(() => {\n${rows.map((row, at) => `got${at} = ${row.callee}(${row.input})`).join('\n')}\n})\nit('holds', () => {\n${rows.map((row, at) => `expect(got${at}).toEqual(${row.want})`).join('\n')}\n})\n})`,
]

/** For each check its test, and for each test its style, title and file. */
const layouts = fc.record({
  homes: fc.array(fc.nat(3), { minLength: 10, maxLength: 10 }),
  tests: fc.array(
    fc.record({ style: fc.nat(STYLES.length - 1), title: fc.constantFrom('a', 'b', 'works'), file: fc.nat(1) }),
    { minLength: 4, maxLength: 4 },
  ),
  isReversed: fc.boolean(),
})

function filesOf(rows, { homes, tests, isReversed }) {
  const texts = [0, 1].map(() => `${IMPORT}import { gives } from '../test/helpers.js'\n`)
  tests.forEach(({ style, title, file }, home) => {
    const own = rows.filter((_, at) => homes[at] === home)
    if (own.length > 0) texts[file] += `${STYLES[style](isReversed ? own.toReversed() : own, title)}\n`
  })
  return {
    'src/one.test.js': texts[0],
    'src/two.test.js': texts[1],
    'test/helpers.js': 'export const gives = (run, input, want) => expect(run(input)).toEqual(want)\n',
  }
}

it('never reports a rewrite that keeps every check', () => {
  const property = fc.property(facts, layouts, layouts, (rows, before, after) => {
    expect(verdictOf(findingsOf(filesOf(rows, before), filesOf(rows, after)))).toBe('')
  })
  fc.assert(property, SETTINGS)
})

it('always blocks the removal of one check, whatever else is rewritten', () => {
  const property = fc.property(facts, layouts, layouts, fc.nat(), (rows, before, after, victim) => {
    const left = rows.toSpliced(victim % rows.length, 1)
    expect(verdictOf(findingsOf(filesOf(rows, before), filesOf(left, after)))).toContain('error removed')
  })
  fc.assert(property, SETTINGS)
})
