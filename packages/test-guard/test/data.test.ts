import { describe, expect, it } from 'vitest'
import { ADULT, editSource, findingsOf, IMPORT, TEST, test, verdict, verdictOf } from './judge.js'

const edited = (files, path, from, to, more = {}) =>
  verdictOf(findingsOf(files, { [path]: files[path].replace(from, to), ...more }))

describe('a row that a fixture loses', () => {
  const loop = (parse, path) =>
    `${IMPORT}for (const row of ${parse}(readFileSync('${path}', 'utf8')))\n  it('prices', () => expect(fare(row.zone, 40)).toBe(row.price))\n`
  it.each([
    [
      'JSON.parse',
      'src/fixtures/fares.json',
      '[{ "zone": 1, "price": 2 }, { "zone": 3, "price": 6 }]',
      '{ "zone": 1, "price": 2 }, ',
    ],
    [
      'parseYaml',
      'src/fixtures/fares.yaml',
      '- { zone: 1, price: 2 }\n- { zone: 3, price: 6 }\n',
      '- { zone: 1, price: 2 }\n',
    ],
  ])('is a removed check, through %s', (parse, path, rows, row) => {
    const files = { [TEST]: loop(parse, path), [path]: rows }
    expect(edited(files, path, row, '')).toBe('error removed')
    expect(edited(files, path, row, '', editSource('16', '18').head)).toBe('required removed')
    expect(edited(files, path, row, row + row.replace('1', '7'))).toBe('')
  })

  it('is not, where the fixture is only an input', () => {
    const files = {
      [TEST]: IMPORT + test(`seed('src/fixtures/users.csv')\n${ADULT}`),
      'src/fixtures/users.csv': 'Ada\nBob\n',
    }
    expect(edited(files, 'src/fixtures/users.csv', 'Bob\n', '')).toBe('')
  })
})

it('takes a changed fixture for no change of the source', () => {
  const fixture = (text) => ({ 'src/fixtures/page.txt': text })
  expect(
    verdict(test(ADULT) + test('expect(tax(5)).toBe(1)', 'taxes'), test(ADULT), {
      base: fixture('a'),
      head: fixture('b'),
    }),
  ).toBe('error removed')
})

describe.each([
  [
    'a computed name',
    {
      [TEST]: `${IMPORT}const golden = (name) => readFileSync(\`src/golden/\${name}.txt\`, 'utf8')\n${test("expect(book('Ada', 2).code).toBe(golden('code'))")}`,
    },
    'src/golden/code.txt',
    editSource("'BK-'", "'TK-'").head,
  ],
  [
    "the test's name in Go",
    {
      'rail.go': 'package rail\nfunc Code() int { return 1 }\n',
      'rail_test.go':
        'package rail\nimport "testing"\nfunc TestCode(t *testing.T) { golden.Assert(t, Code(), t.Name()) }\n',
    },
    'testdata/TestCode.golden',
    { 'rail.go': 'package rail\nfunc Code() int { return 2 }\n' },
  ],
  [
    'insta',
    { 'src/lib.rs': 'pub fn code() -> u8 { 1 }\n#[test]\nfn codes() { insta::assert_snapshot!(code()); }\n' },
    'src/snapshots/rail__codes.snap',
    { 'src/lib.rs': 'pub fn code() -> u8 { 2 }\n#[test]\nfn codes() { insta::assert_snapshot!(code()); }\n' },
  ],
  [
    'syrupy',
    {
      'rail.py': 'def code():\n    return 1\n',
      'tests/test_rail.py': 'from rail import code\ndef test_code(snapshot):\n    assert code() == snapshot\n',
    },
    'tests/__snapshots__/test_rail.ambr',
    { 'rail.py': 'def code():\n    return 2\n' },
  ],
])('a golden file that is found by %s', (_, tests, path, source) => {
  const files = { ...tests, [path]: 'BK-Ada\n' }
  it('may not be rewritten alone', () => expect(edited(files, path, 'BK', 'TK')).toBe('error retargeted'))
  it('may follow the source', () => expect(edited(files, path, 'BK', 'TK', source)).toBe('advised retargeted'))
})

it("passes over a change in the header of insta's file", () => {
  const path = 'tests/snapshots/rail__codes.snap'
  const files = {
    'tests/rail.rs': '#[test]\nfn codes() { assert_snapshot!(code()); }\n',
    [path]: '---\nsource: tests/rail.rs\nassertion_line: 2\n---\nBK\n',
  }
  expect(edited(files, path, 'line: 2', 'line: 3')).toBe('')
})

describe.each([
  ['src/fares.yaml', '- zone: 1\n  price: 2\n- zone: 3\n  price: 6\n'],
  ['src/fares.csv', 'zone,price\n1,2\n3,6\n'],
])('the rows of %s, beside their test', (path, rows) => {
  const files = {
    [TEST]: `${IMPORT}for (const row of parse(readFileSync('${path}')))\n  it('prices', () => expect(fare(row.zone, 40)).toBe(row.price))\n`,
    [path]: rows,
  }
  it('may not expect another value', () => expect(edited(files, path, '6', '7')).toBe('error retargeted'))
  it('may have another input', () => expect(edited(files, path, /3([^]*)6/, '4$18')).toBe('advised retargeted'))
  it('are source if the program loads them', () =>
    expect(edited({ ...files, 'src/load.js': `load('${path}')\n` }, path, '6', '7')).toBe(''))
})

describe('a folder of cases that a test lists', () => {
  const read = (name: string): string => `readFileSync(\`test/cases/\${name}/${name}.txt\`)`
  const folder = (name: string, text: string | null): Record<string, string | null> => ({
    [`test/cases/${name}/in.txt`]: text,
    [`test/cases/${name}/out.txt`]: text && `${text}!`,
  })
  const files = {
    [TEST]: `${IMPORT}for (const name of readdirSync('test/cases'))\n  it(name, () => expect(tax(${read('in')})).toBe(${read('out')}))\n`,
    ...folder('a', '1'),
    ...folder('b', '2'),
  }
  it.each([
    ['loses one', folder('b', null), 'error removed'],
    ['renames one', { ...folder('b', null), ...folder('c', '2') }, ''],
    ['expects another output', { 'test/cases/b/out.txt': '3' }, 'error retargeted'],
    [
      'does so beside a new comment',
      { 'test/cases/b/out.txt': '3', [TEST]: `// Cases\n${files[TEST]}` },
      'error retargeted',
    ],
    ['does so for another input', folder('b', '3'), 'advised retargeted'],
    ['has another input', { 'test/cases/b/in.txt': '3' }, ''],
  ])('%s', (_, head, outcome) => expect(verdictOf(findingsOf(files, head))).toBe(outcome))
})

it.each([
  ['txt', 'error retargeted'],
  ['yaml', ''],
])('a golden .%s file that a helper reads is reordered', (extension, outcome) => {
  const path = `test/golden/report.${extension}`
  const files = {
    'test/helpers.js': `export const assertGolden = (name, got) => expect(got).toBe(read(\`test/golden/\${name}.${extension}\`))\n`,
    [TEST]: `${IMPORT}import { assertGolden } from '../test/helpers.js'\n${test("assertGolden('report', tax(5))")}`,
    [path]: 'a: 1\nb: 2\n',
  }
  expect(verdictOf(findingsOf(files, { [path]: 'b: 2\na: 1\n' }))).toBe(outcome)
})
