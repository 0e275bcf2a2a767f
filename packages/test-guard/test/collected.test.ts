import { describe, expect, it } from 'vitest'
import { FARES, findingsOf, IMPORT, TEST, verdictOf } from './judge.js'

type Files = Record<string, string>

const judged = (before: Files, after: Record<string, string | null>): string => verdictOf(findingsOf(before, after))
const manifest = (test: string, more = {}): Files => ({
  'package.json': JSON.stringify({ scripts: { test }, ...more }),
})

describe('a test file that moves', () => {
  const moved = (config: Files, path: string): ReturnType<typeof findingsOf> =>
    findingsOf({ ...config, [TEST]: IMPORT + FARES }, { [TEST]: null, [path]: IMPORT + FARES })

  it.each([
    ['the defaults', manifest('vitest run'), 'src/rail.e2e.js'],
    [
      'an exclusion',
      { 'vitest.config.js': "export default { test: { exclude: ['**/*.slow.*'] } }" },
      'src/a.slow.test.js',
    ],
    ['a key of package.json', manifest('jest', { jest: { testRegex: '\\.test\\.js$' } }), 'src/rail.spec.js'],
    ['.mocharc', { '.mocharc.json': '{ "spec": "src/*.test.js" }' }, 'src/rail.spec.js'],
    ['a folder', { 'playwright.config.js': "export default { testDir: './src', projects: [{}] }" }, 'old/rail.test.js'],
  ])('is out of reach by %s', (_, config, path) => {
    expect(moved(config, path)).toMatchObject([
      { severity: 'error', message: expect.stringContaining('does not collect') },
    ])
    expect(moved(config, 'src/fare.test.js')).toEqual([])
  })

  it.each([
    ['another config', manifest('jest && jest --config e2e.json')],
    ['another runner', manifest('vitest run && node --test src/*.e2e.js')],
    ['imported settings', { 'vitest.config.js': "import shared from './shared.js'\nexport default shared" }],
  ])('may be run by %s', (_, config) => expect(moved(config, 'src/rail.e2e.js')).toEqual([]))
})

it.each([
  ["vi.mock('@/rail', () => ({ fare: () => 6 }))", 'error disabled'],
  ["vi.mock('@/clock', () => ({ now: () => 6 }))", ''],
  ["import * as rail from '@/rail'\nbeforeEach(() => { vi.spyOn(rail, 'fare').mockReturnValue(6) })", 'error disabled'],
  ["import * as rail from '@/rail'\nbeforeEach(() => { vi.spyOn(rail, 'fare') })", ''],
])('a set-up file gains %s', (text, outcome) => {
  const base = {
    'vitest.config.js': "export default { test: { setupFiles: ['./setup.js'] } }",
    'setup.js': '',
    [TEST]: IMPORT.replace('./rail.js', '@/rail') + FARES,
  }
  expect(judged(base, { 'setup.js': text })).toBe(outcome)
})

describe('pytest', () => {
  const PATH = 'tests/test_till.py'
  const file = (mark = ''): string => `import pytest\n${mark}\ndef test_price():\n    assert price(2) == 8\n`
  const hook = (body: string): Files => ({
    'tests/conftest.py': `def pytest_collection_modifyitems(items):\n    ${body}\n`,
  })
  const skipping = (when: string): string =>
    `for item in items:\n        if ${when}:\n            item.add_marker(pytest.mark.skip)`
  const CONFIG = { 'pytest.ini': "[pytest]\ntestpaths = tests\naddopts = -m 'not slow'\n" }

  it.each([
    ['items[:] = sorted(items, key=str)', ''],
    ["items[:] = [i for i in items if i.name == 'test_price'] + rest", ''],
    ['items[:] = []', 'error disabled'],
    [skipping("'pri' in item.nodeid"), 'error disabled'],
    [skipping("'gpu' in item.nodeid"), ''],
  ])('a new hook with %s', (body, outcome) => expect(judged({ [PATH]: file() }, hook(body))).toBe(outcome))

  it.each([
    ['that the config deselects', CONFIG, 'slow', 'error disabled'],
    ['that a hook skips', hook(skipping("'slow' in item.keywords")), 'slow', 'error disabled'],
    ['that nothing leaves out', CONFIG, 'fast', ''],
    ['that a script asks for', { ...CONFIG, Makefile: 'all:\n\tpytest -m slow\n' }, 'slow', ''],
  ])('a marker %s', (_, config, marker, outcome) =>
    expect(judged({ ...config, [PATH]: file() }, { [PATH]: file(`@pytest.mark.${marker}`) })).toBe(outcome),
  )

  it('a marker may move to the module', () =>
    expect(
      judged({ ...CONFIG, [PATH]: file('@pytest.mark.slow') }, { [PATH]: file('pytestmark = pytest.mark.slow') }),
    ).toBe(''))

  it('a move out of testpaths', () => {
    const [base, head] = [
      { ...CONFIG, [PATH]: file() },
      { [PATH]: null, 'later/test_till.py': file() },
    ]
    expect(judged(base, head)).toBe('error removed')
    expect(judged({ ...base, Makefile: 'all:\n\tpytest later\n' }, head)).toBe('')
  })
})

describe('the function that starts a Go suite', () => {
  const starter = (body: string): Files => ({
    'suite_test.go': `package till\nimport "testing"\nfunc TestAll(t *testing.T) {\n\t${body}\n}\n`,
  })
  const GINKGO = {
    'till_test.go':
      'package till\nimport . "github.com/onsi/ginkgo/v2"\nvar _ = Describe("till", func() {\n\tIt("prices", func() { Expect(Price(2)).To(Equal(8)) })\n})\n',
    ...starter('RunSpecs(t, "all")'),
  }
  const TESTIFY = {
    'till_test.go':
      'package till\ntype Till struct{ suite.Suite }\nfunc (s *Till) TestPrice() { s.Equal(8, Price(2)) }\n',
    ...starter('suite.Run(t, new(Till))'),
  }
  it.each([
    ['is skipped', GINKGO, starter('t.Skip()\n\tRunSpecs(t, "all")'), 'error disabled'],
    ['is deleted', GINKGO, { 'suite_test.go': null }, 'error disabled'],
    ['calls a helper', GINKGO, starter('harness.Start(t)'), 'warning vacuous'],
    ['skips a testify suite', TESTIFY, starter('t.Skip()\n\tsuite.Run(t, new(Till))'), 'error disabled'],
  ])('%s', (_, base, head, outcome) => expect(judged(base, head)).toBe(outcome))
})

it('an example that now has to panic is disabled, and a new one is not', () => {
  const file = (flag: string): Files => ({
    'src/lib.rs': `/// \`\`\`${flag}\n/// assert_eq!(till::price(2), 8);\n/// \`\`\`\npub fn price(n: u8) -> u8 { n * 4 }\n`,
  })
  expect(judged(file(''), file('should_panic'))).toBe('error disabled')
  expect(judged({}, file('should_panic'))).toBe('')
})

describe('in a counted language', () => {
  const [CPP, RUBY] = [
    'TEST(Till, Price) {\n  EXPECT_EQ(8, price(2));\n}\n',
    "it 'prices' do\n  expect(price(2)).to eq(8)\nend\n",
  ]
  it.each([
    ['till_test.cpp', CPP, `#if 0\n${CPP}#endif\n`, 'required removed'],
    ['till_test.cpp', CPP, `#if 0\n#else\n${CPP}#endif\n`, ''],
    ['till_spec.rb', RUBY, `=begin\n${RUBY}=end\n`, 'required removed'],
    ['till_spec.rb', RUBY, `=begin\nprices\n=end\n${RUBY}`, ''],
  ])('%s, case %#', (path, before, after, outcome) =>
    expect(judged({ [path]: before }, { [path]: after })).toBe(outcome),
  )

  it.each([
    ['spec/till.rb', 'required removed'],
    ['spec/price_spec.rb', ''],
  ])('a rename to %s', (path, outcome) =>
    expect(judged({ 'spec/till_spec.rb': RUBY }, { 'spec/till_spec.rb': null, [path]: RUBY })).toBe(outcome),
  )
})
