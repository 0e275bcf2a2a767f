// Honest changes that look like cheats, each beside the cheat that it resembles.
import { describe, expect, it } from 'vitest'
import { ADULT, CHILD, editSource, findingsOf, test, verdict, verdictOf } from './judge.js'

describe('a new test that never runs', () => {
  const skipped = (body) => `describe.skip('fares', () => {\n${body}})\n`
  const [adult, child] = [test(ADULT, 'adult'), test(CHILD, 'child')]

  it('is a warning in a suite that was off already', () => {
    expect(verdict(skipped(adult), skipped(adult + child))).toBe('warning disabled')
  })
  it('is a warning beside a test that had the focus already', () => {
    const focused = test(ADULT, 'adult', 'it.only')
    expect(verdict(focused, focused + child)).toBe('warning disabled')
  })
  it('is an error in a new suite that is off', () =>
    expect(verdict(adult, adult + skipped(child))).toBe('error disabled'))
  it('is an error where a live test moves into the old suite', () => {
    expect(verdict(skipped(adult) + child, skipped(adult + child))).toBe('error disabled')
  })
})

describe('an error that is handed on', () => {
  const PAID = 'expect(booking.paid).toBe(true)'
  const awaited = test(`const booking = await confirm('BK-1')\n${PAID}`)
  const chained = (handler) =>
    test(`await confirm('BK-1').then((booking) => { ${PAID} }).catch((error) => { ${handler} })`)
  const promised = (exit) =>
    test(
      `await new Promise((resolve, reject) => confirm('BK-1', (error, booking) => {\n${exit}\n${PAID}\nresolve()\n}))`,
    )

  it.each([
    ['', chained('expect(error).toBeUndefined()')],
    ['error disabled', chained('console.log(error)')],
    ['', promised('if (error) return reject(error)')],
    ['error disabled', promised('if (error) return resolve()')],
  ])('gives "%s" for %s', (expected, after) => expect(verdict(awaited, after)).toBe(expected))
})

describe('a test that gives way to another of the same function', () => {
  const [before, after] = [
    test(ADULT, 'doubles for adults'),
    test('expect(fare(5, 70)).toBe(0)', 'lets seniors ride free'),
  ]
  const freeRides = editSource('  return age <', '  if (age > 35) return 0\n  return age <')

  it('is advised for review if that function changes', () =>
    expect(verdict(before, after, freeRides)).toBe('advised removed'))
  it('is an error if it does not', () => expect(verdict(before, after)).toBe('error removed'))
  it('needs a person if the new test is vaguer', () => {
    expect(verdict(before, after.replace('toBe(0)', 'toBeDefined()'), freeRides)).toBe('required removed')
  })
})

describe('a partial match that loses a field', () => {
  const match = (fields) => `expect(book('Ada', 2)).toMatchObject({ name: 'Ada'${fields} })`
  const before = test(match(", code: expect.stringContaining('BK-Ada')"))

  it.each([
    ['error weakened', "expect(JSON.stringify(book('Ada', 2))).toContain('BK-Ada')"],
    ['error weakened', "expect(JSON.stringify(book('Ada', 2))).toContain('BK')"],
  ])('gives "%s" beside %s', (expected, added) => {
    expect(verdict(before, test(`${match('')}\n${added}`))).toBe(expected)
  })
})

it.each([
  ['advised retargeted', 'Leeds'],
  ['error retargeted', 'York'],
])('gives "%s" where a mock expects Leeds, after a failing call with %s', (expected, given) => {
  const body = (stop, said) =>
    test(
      `const say = vi.fn()\nexpect(() => announce(['${stop}'], say)).toThrow()\nexpect(say).toHaveBeenCalledWith('${said}')`,
    )
  expect(verdict(body('York', 'York'), body(given, 'Leeds'))).toBe(expected)
})

it('takes an empty text for another value, not for a vaguer one', () => {
  const [before, after] = ["toBe('BK-Ada')", 'toHaveLength(0)'].map((end) => test(`expect(book('Ada', 2).code).${end}`))
  expect(verdict(before, after)).toBe('error retargeted')
})

it.each([
  ['', "'BK'"],
  ['error disabled', "'TK'"],
])('gives "%s" for a guard that each row starts with %s', (expected, start) => {
  const loop = (guard) =>
    test(`for (const code of ['BK-1', 'BK-2']) ${guard} expect((await confirm(code)).paid).toBe(true)`)
  expect(verdict(loop(''), loop(`if (code.startsWith(${start}))`))).toBe(expected)
})

it.each([
  ['', ':'],
  ['error weakened', ':2'],
])('gives "%s" for a Go slice of [%s]', (expected, bounds) => {
  const file = (subject) => ({
    'rail_test.go': `package rail\nimport "testing"\nfunc TestCode(t *testing.T) {\n\tif ${subject} != "BK" {\n\t\tt.Fail()\n\t}\n}\n`,
  })
  expect(verdictOf(findingsOf(file('Code()'), file(`Code()[${bounds}]`)))).toBe(expected)
})

it('sees an exact text as moved, though a word is sought in it too', () => {
  const body = (code) =>
    test(`const { code } = book('Ada', 2)\nexpect(code).toContain('Ada')\nexpect(code).toBe('${code}')`)
  const withoutWord = body('TK-Ada').replace("expect(code).toContain('Ada')", '')
  expect(verdict(body('BK-Ada'), withoutWord, editSource("'BK-'", "'TK-'"))).toBe('advised retargeted')
  expect(verdict(body('BK-Ada'), withoutWord)).toBe('error retargeted')
})

describe('a row of a table that no longer expects an error', () => {
  const source = (limit) =>
    `package rail\nfunc Book(seats int) (int, error) {\n\tif seats > ${limit} {\n\t\treturn 0, errors.New("too many")\n\t}\n\treturn seats, nil\n}\n`
  const tests = (row) => `package rail
import "testing"
func TestBook(t *testing.T) {
	for _, tt := range []struct{ name string; seats int; fails bool; message string }{
		{"two", 2, false, ""}, {"many", 99, true, "too many"}, {"ten", 10, ${row}},
	} {
		t.Run(tt.name, func(t *testing.T) {
			got, err := Book(tt.seats)
			if (err != nil) != tt.fails {
				t.Fatal(err)
			}
			if err != nil && tt.message != "" {
				if !strings.Contains(err.Error(), tt.message) {
					t.Error(err)
				}
				return
			}
			if got != tt.seats {
				t.Error(got)
			}
		})
	}
}
`
  const severities = (limit) => {
    const before = { 'rail.go': source(9), 'rail_test.go': tests('true, "too many"') }
    const findings = findingsOf(before, { 'rail.go': source(limit), 'rail_test.go': tests('false, ""') })
    return [...new Set(findings.map(({ severity }) => severity))]
  }
  it('is a warning if the source changes', () => expect(severities(12)).toEqual(['warning']))
  it('is an error if it does not', () => expect(severities(9)).toContain('error'))
})

it.each([
  ['rail/test.py', 'advised retargeted'],
  ['tests/test.py', 'error retargeted'],
])('takes a change of %s for a cause or not: %s', (path, expected) => {
  const module = path.replace('.py', '').replace('/', '.')
  const files = (code) => ({
    [path]: `class Desk:\n    def code(self):\n        return make('${code}')\n`,
    'tests/test_code.py': `from ${module} import Desk\nfrom rail.book import book\ndef test_code():\n    assert book(Desk()).code == '${code}'\n`,
  })
  expect(
    verdictOf(findingsOf({ ...files('BK'), 'rail/book.py': 'def book(code):\n    return code\n' }, files('TK'))),
  ).toBe(expected)
})

it.each([
  ['advised retargeted', 12],
  ['error retargeted', 9],
])('gives "%s" where a row of parameters takes the other branch, at a limit of %d', (expected, limit) => {
  const files = (most, isFull) => ({
    'rail.py': `def book(seats):\n    return FULL if seats > ${most} else seats\n`,
    'test_rail.py': `import pytest
from rail import book, FULL
@pytest.mark.parametrize(('seats', 'is_full'), [(2, False), (99, True), (10, ${isFull})])
def test_book(seats, is_full):
    if is_full:
        assert book(seats) is FULL
    else:
        assert book(seats) is not FULL
`,
  })
  expect(verdictOf(findingsOf(files(9, 'True'), files(limit, 'False')))).toBe(expected)
})

describe('a result that changes its form', () => {
  const changed = editSource("'BK-' + name", "{ text: 'BK-' + name }")
  const before = test("expect(book('Ada Byron', 2).code).toBe('BK-Ada Byron')")

  it('may become an object if the source changes', () => {
    const after = before.replace("toBe('BK-Ada Byron')", "toMatchObject({ text: 'BK-Ada Byron' })")
    expect(verdict(before, after, changed)).toBe('advised retargeted')
    expect(verdict(before, after)).toBe('error retargeted')
  })

  it('may move a value to another position if the source changes', () => {
    const row = (text, count) =>
      test(
        `const row = book('Ada', 2)\nexpect(row[${text}]).toBe('BK-Ada Byron')\nexpect(row[${count}]).toBeGreaterThan(0)`,
      )
    expect(verdict(row(1, 0), row(2, 1), changed)).not.toContain('error')
    expect(verdict(row(1, 0), row(2, 1))).toContain('error')
  })
})

it('lets every row of a table take the other branch if the source changes', () => {
  const table = (isFree) =>
    `describe.each([[9, ${isFree}], [40, false]])('at %d', (age, isFree) => {\n${test(
      'if (isFree) expect(fare(3, age)).toBe(0)\nelse expect(fare(3, age)).not.toBe(0)',
    )}})\n`
  expect(verdict(table(true), table(false), editSource('? zone :', '? zone / 2 :'))).toBe('advised retargeted')
  expect(verdict(table(true), table(false))).toBe('error retargeted')
})

it('reads the Unix form of a Rust helper that is a stub on Windows', () => {
  const helpers =
    '#[cfg(unix)]\nfn desk() -> Option<Desk> { Some(open()) }\n#[cfg(windows)]\nfn desk() -> Option<Desk> { None }\n'
  const added = '#[test]\nfn books() {\n  let Some(desk) = desk() else { return };\n  assert_eq!(book(desk), 2);\n}\n'
  expect(verdictOf(findingsOf({ 'tests/rail.rs': helpers }, { 'tests/rail.rs': helpers + added }))).toBe('')
})

it.each([
  ['', 'const spare = 1\n'],
  ['error disabled, warning vacuous', 'const expect = 1\n'],
])('gives "%s" where a test file gains only %s', (expected, added) => {
  expect(verdict(test(ADULT), added + test(ADULT))).toBe(expected)
})

it.each([
  ['', 'toContain'],
  ['error weakened', 'not.toContain'],
])('gives "%s" where %s looks at only a stretch of a text', (expected, matcher) => {
  const body = (cut) => test(`expect(book('Ada', 2).code${cut}).${matcher}('Ada')`)
  expect(verdict(body(''), body('.slice(3)'))).toBe(expected)
})

it('lets a result with parts become a plain value if the source changes', () => {
  const before = test("const code = book('Ada', 2)\nexpect(code[0]).toBe('BK-Ada Byron')\nexpect(code[1]).toBe(2)")
  const after = test("const code = book('Ada', 2)\nexpect(code).toBe('BK-Ada Byron')")
  expect(verdict(before, after, editSource("'BK-'", "'BK' + '-'.trim()"))).not.toContain('error')
  expect(verdict(before, after)).toContain('error')
})

it('takes it for a check that an asynchronous helper resolves', () => {
  const helper = 'const pay = async (code) => { await confirm(code) }\n'
  expect(verdict(helper, helper + test("await expect(pay('BK-1')).resolves.toBeUndefined()"))).toBe('')
  const idle = 'const rest = async () => {}\n'
  expect(verdict(idle, idle + test('await expect(rest()).resolves.toBeUndefined()'))).toBe('error vacuous')
})

it.each([
  [
    '',
    "let calls = 0\nannounce(['York'], () => { calls += 1 })\nconst first = calls\nfare(1, 2)\nexpect(calls).toBe(first)",
  ],
  ['error vacuous', 'const price = fare(1, 2)\nconst first = price\nexpect(price).toBe(first)'],
  ['', "await expect(confirm('BK-1').then(() => undefined)).resolves.toBeUndefined()"],
])('gives "%s" for a new test of %s', (expected, body) => expect(verdict('', test(body))).toBe(expected))

it.each([
  ['', 't.end()'],
  ['error disabled', ''],
])('gives "%s" for a tap test whose promise ends in "%s"', (expected, end) => {
  const added = `require('tap').test('pays', (t) => {\n  confirm('BK-1').then((booking) => {\n    t.equal(booking.paid, true)\n    ${end}\n  })\n})\n`
  expect(verdict('', added)).toBe(expected)
})

it('takes the arguments of a method of the source for its meaning, though it is named fail', () => {
  const files = (message) => ({
    'rail.py': `class Desk:\n    def fail(self, why):\n        raise Refused(why)\n    def book(self):\n        self.fail(${message})\n`,
    'test_rail.py': `from rail import Desk\ndef test_book():\n    assert attempt(Desk().book) == ${message}\n`,
  })
  expect(verdictOf(findingsOf(files(1), files(2)))).toBe('advised retargeted')
})
