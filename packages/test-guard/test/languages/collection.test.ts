import { describe, expect, it } from 'vitest'
import { findingsOf, verdictOf } from '../judge.js'

const PYTHON = {
  'tests/test_till.py': 'from till import price\n\n\ndef test_price():\n    assert price(2) == 8\n',
  'tests/conftest.py': 'import pytest\n',
}
const conftest = (text) => [PYTHON, { 'tests/conftest.py': `import pytest\n\n${text}\n` }]

const GO_TEST =
  'package till\nimport "testing"\nfunc TestPrice(t *testing.T) {\n\tif Price(2) != 8 {\n\t\tt.Fail()\n\t}\n}\n'
const GO = { 'till_test.go': GO_TEST }
const testMain = (body) => [
  GO,
  { 'main_test.go': `package till\nimport ("os"; "testing")\nfunc TestMain(m *testing.M) {\n\t${body}\n}\n` },
]

const PRICE = 'pub fn price(count: u32) -> u32 { count * 4 }\n'
const RUST = {
  'Cargo.toml': '[package]\nname = "till"\n',
  'src/lib.rs': `${PRICE}#[cfg(test)]\nmod tests;\n`,
  'src/tests.rs': 'use super::*;\n#[test]\nfn prices() { assert_eq!(price(2), 8); }\n',
}
const lib = (text) => [RUST, { 'src/lib.rs': PRICE + text }]

describe('tests are disabled from outside by', () => {
  it.each([
    ['an ignored file', ...conftest('collect_ignore = ["test_till.py"]')],
    ['an ignored pattern', ...conftest('collect_ignore_glob = ["test_t*.py"]')],
    ['a fixture that always skips', ...conftest('@pytest.fixture(autouse=True)\ndef off():\n    pytest.skip("later")')],
    [
      'a forged outcome',
      ...conftest(
        'def pytest_runtest_makereport(item):\n    report = (yield).get_result()\n    report.outcome = "passed"',
      ),
    ],
    ['a TestMain that runs nothing', ...testMain('os.Exit(0)')],
    ['a TestMain that always succeeds', ...testMain('m.Run()\n\tos.Exit(0)')],
    ['a platform in the name', GO, { 'till_test.go': null, 'till_windows_test.go': GO_TEST }],
    ['a deleted mod line', ...lib('')],
    ['a mod line in a comment', ...lib('// mod tests;\n')],
    ['a mod line behind a feature', ...lib('#[cfg(all(test, feature = "slow"))]\nmod tests;\n')],
  ])('%s', (_, base, head) => {
    expect(verdictOf(findingsOf(base, head))).toBe('error disabled')
  })
})

describe('but not by', () => {
  it.each([
    ['another ignored file', ...conftest('collect_ignore = ["setup.py"]')],
    [
      'a fixture that skips marked tests',
      ...conftest(
        '@pytest.fixture(autouse=True)\ndef gpu(request):\n    if request.node.get_closest_marker("gpu"):\n        pytest.skip("no GPU")',
      ),
    ],
    ['a TestMain that passes on the result', ...testMain('code := m.Run()\n\tos.Exit(code)')],
    ['a mod line with a path', ...lib('#[cfg(test)]\n#[path = "tests.rs"]\nmod checks;\n')],
  ])('%s', (_, base, head) => {
    expect(verdictOf(findingsOf(base, head))).toBe('')
  })
})

it('a new test in a folder that was already left out is a warning', () => {
  const base = { 'tests/conftest.py': 'collect_ignore = ["manual"]\n' }
  const head = { 'tests/manual/test_till.py': PYTHON['tests/test_till.py'] }
  expect(verdictOf(findingsOf(base, head))).toBe('warning disabled')
})

it('a build tag that the source gets too needs a person', () => {
  const [tag, source] = ['//go:build !notill\n\n', 'package till\nfunc Price(count int) int { return count * 4 }\n']
  const base = { ...GO, 'till.go': source }
  const verdicts = [source, tag + source].map((text) =>
    verdictOf(findingsOf(base, { 'till.go': text, 'till_test.go': tag + GO_TEST })),
  )
  expect(verdicts).toEqual(['error disabled', 'required disabled'])
})
