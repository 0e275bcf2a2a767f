// A test whose text stays is not lowered, unless something that it mentions changes.
import { describe, expect, it } from 'vitest'
import { nativeLanguages } from '../../src/languages/native.js'
import { findingsOf, verdictOf } from '../judge.js'

const verdict = (base, edits) => verdictOf(findingsOf(base, edits))

describe('Python', () => {
  const helper = (check) => `def check(total):\n    assert ${check}\n`
  const [EXACT, LOOSE] = [helper('total == 3'), helper('total is not None')]

  it.each([
    ['by its name', 'from helpers import check', 'check(till.total())'],
    ['after a comment that ends in a full stop', 'from helpers import check', '# Sum it.\n    check(till.total())'],
    ['through its module', 'import helpers', 'helpers.check(till.total())'],
    ['through its module, over two lines', 'import helpers', '(helpers\n        .check(till.total()))'],
    ['through an import in the test', '', 'from helpers import check\n    check(till.total())'],
    ['through a module that the test imports', '', 'import helpers\n    helpers.check(till.total())'],
  ])('sees a weaker helper that is called %s', (_, top, body) => {
    const test = `import till\n${top}\ndef test_total():\n    till.open()\n    ${body}\n`
    const base = { 'tests/test_till.py': test, 'tests/helpers.py': EXACT }
    expect(verdict(base, { 'tests/helpers.py': LOOSE })).toBe('error weakened')
    expect(verdict(base, { 'tests/helpers.py': `# Shared.\n${EXACT.replace('3', '3  # Three.')}` })).toBe('')
  })

  it('sees a weaker method of the test class', () => {
    const file = (check) =>
      `import till\nclass TestTill:\n    def check(self, total):\n        assert ${check}\n    def test_total(self):\n        self.check(till.total())\n`
    expect(verdict({ 'test_till.py': file('total == 3') }, { 'test_till.py': file('total is not None') })).toBe(
      'error weakened',
    )
  })

  it('sees a mock that a decorator adds to an unedited body', () => {
    const file = (top) =>
      `import till\nfrom unittest.mock import patch\n${top}def test_total():\n    assert till.total() == 3\n`
    const mocked = file('@patch("till.total", lambda: 3)\n')
    expect(verdict({ 'test_till.py': file('') }, { 'test_till.py': mocked })).toMatch(/^error/)
  })

  it('does not let a variable of one test change another', () => {
    const file = (more) =>
      `import pytest, till\n@pytest.mark.parametrize("expect", ["ok", "Error"])\ndef test_a(expect):\n    if expect.startswith("ok"):\n        assert till.take() == 1\n${more}`
    const more = 'def test_b(expect):\n    if till.is_open():\n        expect = 2\n    assert till.total() == expect\n'
    expect(verdict({ 'test_till.py': file('') }, { 'test_till.py': file(more) })).toBe('')
  })

  it('does not let an import in one test change another', () => {
    const file = (first) =>
      `import till\nfrom pytest import raises\n${first}def test_b():\n    with raises(KeyError):\n        till.take()\n`
    const first = 'def test_a():\n    from till import raises\n    assert raises() == 1\n'
    expect(verdict({ 'test_till.py': file('') }, { 'test_till.py': file(first) })).toBe('')
  })
})

describe('Rust', () => {
  const helper = (check) => `pub fn check(total: u8) {\n    ${check};\n}\n`
  const [EXACT, LOOSE] = [helper('assert_eq!(total, 3)'), helper('assert!(total > 0)')]
  const MANIFEST = {
    'Cargo.toml': '[package]\nname = "till"\nedition = "2021"\n',
    'src/lib.rs': 'pub fn total() -> u8 { 3 }\n',
  }

  it.each([
    ['by its name', 'use checks::check;', 'check(till::total());'],
    ['by another name', 'use checks::check as sure;', 'sure(till::total());'],
    ['by its path', '', 'checks::check(till::total());'],
    ['by a path over two lines', '', 'checks\n::check(till::total());'],
    ['through a renamed module', 'use checks as c;', 'c::check(till::total());'],
    ['through an import in the test', '', 'use checks::check;\ncheck(till::total());'],
  ])('sees a weaker helper that is called %s', (_, top, body) => {
    const test = `mod checks;\n${top}\n#[test]\nfn totals() {\n${body}\n}\n`
    const base = { ...MANIFEST, 'tests/till.rs': test, 'tests/checks.rs': EXACT }
    expect(verdict(base, { 'tests/checks.rs': LOOSE })).toBe('error weakened')
  })

  it('sees an attribute that turns an unedited body round', () => {
    const file = (more) => `#[test]\n${more}fn totals() {\n    assert_eq!(till::total(), 3);\n}\n`
    expect(verdict({ 'tests/till.rs': file('') }, { 'tests/till.rs': file('#[should_panic]\n') })).toMatch(/^error/)
  })
})

it('sees a weaker helper that a JavaScript test loads for itself', () => {
  const helper = (check) => `export function check(total) { expect(total).${check} }\n`
  const test = `import { total } from '../till.js'
test('totals', async () => { const { check } = await import('./helpers.js'); check(total()) })\n`
  const base = { 'test/till.test.js': test, 'test/helpers.js': helper('toBe(3)') }
  expect(verdict(base, { 'test/helpers.js': helper('toBeDefined()') })).toBe('error weakened')
})

it.each([
  ['.py', 'def f():\n    return '],
  ['.rs', 'fn f() -> u8 {\n    '],
])('refuses extreme nesting in a body in %s when the file is read', (extension, opening) => {
  const { lower } = nativeLanguages.find(({ extensions }) => extensions.includes(extension))
  for (const gap of ['', '\n']) {
    const text = `${opening}${`(${gap}`.repeat(5000)}1${')'.repeat(5000)}${extension === '.rs' ? '}' : ''}\n`
    expect(() => lower({ text, extension })).toThrow(/nested more than/)
  }
})
