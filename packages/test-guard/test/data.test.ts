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
