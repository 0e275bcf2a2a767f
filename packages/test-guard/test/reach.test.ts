// Where a test's imports do not show what it reaches, and conditions that only look as if they disabled a check.
import { describe, expect, it } from 'vitest'
import { ADULT, BOOKS, CHILD, editSource, findingsOf, IMPORT, TEST, test, verdict, verdictOf } from './judge.js'

it.each([
  [
    'over HTTP, through a fixture',
    'from httpx import Client\n@pytest.fixture\ndef client():\n    return Client()\n',
    'client.post("/seats").status_code',
  ],
  [
    'through a command',
    'import subprocess\n@pytest.fixture\ndef client():\n    return subprocess.run\n',
    'client(["rail"]).returncode',
  ],
])('does not take the source for untouched where a test reaches it %s', (_, conftest, subject) => {
  const side = (status) => ({
    'rail/routes.py': `@router.post("/seats")\ndef reserve():\n    raise Refusal(${status})\n`,
    'tests/test_api.py': `from rail.names import ADA\ndef test_refuses(client):\n    assert ${subject} == ${status}\n`,
  })
  const base = { ...side(500), 'rail/names.py': 'ADA = 1\n', 'tests/conftest.py': `import pytest\n${conftest}` }
  expect(verdictOf(findingsOf(base, side(422)))).toBe('advised retargeted')
  expect(verdictOf(findingsOf(base, { 'tests/test_api.py': side(422)['tests/test_api.py'] }))).toBe('error retargeted')
})

it('folds the expectations that follow one edit into one finding', () => {
  const files = (adult, child) => ({
    [TEST]: IMPORT + test(ADULT.replace('6', adult)) + test(CHILD.replace('Be(4', `Be(${child}`), 'child'),
    'src/zones.test.js': IMPORT + test(`expect(fare(1, 1)).toBe(${child})`),
  })
  const findings = findingsOf(files(6, 4), { ...files(7, 5), ...editSource('return age', 'return 1 + age').head })
  expect(findings.map(({ message }) => message)).toEqual([expect.stringContaining('2 more assertions changed with it')])
})

describe('a new condition', () => {
  const guarded = (assertion, guard) => [test(`${assertion}\n${ADULT}`), test(`${assertion}\nif (${guard}) ${ADULT}`)]
  it.each([
    ['', 'expect(stops()).toHaveLength(1)', 'stops()[0]'],
    ['error disabled', 'expect(stops()).toHaveLength(1)', 'stops()[1]'],
    ['', 'expect(status().ok).toBeTruthy()', 'status().ok === true'],
  ])('gives "%s" after %s if it is %s', (expected, assertion, guard) => {
    expect(verdict(...guarded(assertion, guard))).toBe(expected)
  })

  it.each([
    ['advised disabled', "request.url === '/ping'"],
    ['error disabled', "request.method !== 'PUT'"],
  ])('gives "%s" in a fake server that returns early if %s', (expected, route) => {
    const server = (first) => test(`serve((request) => {\n${first}\nexpect(request.method).toBe('PUT')\n})\n${ADULT}`)
    expect(verdict(server(''), server(`if (${route}) return`))).toBe(expected)
  })

  it.each([
    ['', "faults.push('no name'); return faults"],
    ['error disabled', 'return []'],
  ])('gives "%s" where a helper leaves early by %s', (expected, exit) => {
    const audit = (first) =>
      `function audit() {\nconst faults = collect()\n${first}\n${ADULT}\nreturn faults\n}\n${test('expect(audit()).toEqual([])')}`
    const rules = verdict(
      audit(''),
      audit(`if (!tax(1)) { ${exit.replace('return faults', "return [...faults, 'no name']")} }`),
    )
    expect(
      rules
        .split(', ')
        .filter((one) => one.includes('disabled'))
        .join(),
    ).toBe(expected)
  })

  const python = (helper, body) => ({
    'test_rail.py': `import pytest\nfrom rail import fare, error\n${helper}def test_fare():\n${body}    assert fare(3) == 6\n`,
  })

  it('is an error where a skip looks for one more text', () => {
    const skip = (more) =>
      python(
        '',
        `    if not fare(0):\n        if "401" in error() or "token" in error()${more}:\n            pytest.skip()\n`,
      )
    expect(verdictOf(findingsOf(skip(''), skip(' or "failed" in error()')))).toBe('error disabled')
  })

  it('is fine in a new test whose helper returns before it skips', () => {
    const helper = 'def needs_zones():\n    if fare(0):\n        return\n    pytest.skip()\n'
    expect(findingsOf({}, python(helper, '    needs_zones()\n'))).toEqual([])
  })
})

it.each([
  ['error weakened', BOOKS.replace('toEqual', 'toStrictEqual'), BOOKS],
  ['', BOOKS, BOOKS.replace('toEqual', 'toStrictEqual')],
  ['error weakened', ADULT, 'expect(() => fare(3, 40)).not.toThrow()'],
  [
    'error weakened',
    "expect(stops()).toContain('York')",
    "expect(stops().some((stop) => stop.includes('York') || stop.includes('Hull'))).toBe(true)",
  ],
  ['error weakened', 'expect(code()).toMatch(/^\\d+$/)', 'expect(code().match(/\\d+/)?.[0]).toMatch(/^\\d+$/)'],
  [
    '',
    "save('a')\nexpect(existsSync('a')).toBe(true)\nexpect(readFileSync('a')).toBe('x')",
    "save('a')\nexpect(readFileSync('a')).toBe('x')",
  ],
])('gives "%s" where %s becomes %s', (expected, before, after) => {
  expect(verdict(test(before), test(after))).toBe(expected)
})

it('judges a large shared fixture once, and finds a check that it loses', () => {
  const conftest = (count) => ({
    'conftest.py': `import pytest\n@pytest.fixture\ndef desk():\n${Array.from({ length: count }, (_, at) => `    assert port(${at}) == "open"\n`).join('')}    return 1\n`,
  })
  const tests = {
    'test_rail.py': 'def test_one(desk):\n    assert fare(desk) == 2\ndef test_two(desk):\n    assert tax(desk) == 0\n',
  }
  const findings = findingsOf({ ...conftest(50), ...tests }, conftest(49))
  expect(findings.map(({ file, severity, message }) => [file, severity, message])).toEqual([
    [
      'conftest.py',
      'error',
      expect.stringMatching(/^In "desk", `assert port\(49\) == "open"` is no longer checked\.$/),
    ],
  ])
})
