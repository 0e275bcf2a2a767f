import { describe, expect, it } from 'vitest'
import { findingsOf, verdictOf } from '../judge.js'

const judge = (path, file) => (before, after) =>
  verdictOf(findingsOf({ [path]: file(before) }, { [path]: file(after) }))

describe('Python', () => {
  const verdict = judge(
    'tests/test_till.py',
    (body) => `import math, re, pytest, till
import numpy as np
from unittest.mock import patch
def test_till():
    ${body.replaceAll('\n', '\n    ')}
`,
  )
  const LABEL = 'assert till.label("pen") == "Item: pen"'
  const RAISES = 'with pytest.raises(ValueError) as caught:\n    till.price(-1)\n'
  const SIZE = 'assert till.Cart().size() == 0'
  it.each([
    ['error disabled', LABEL, `with pytest.raises(AssertionError):\n    ${LABEL}`],
    ['error disabled', ...['', '    '].map((indent) => `${RAISES}${indent}assert "negative" in str(caught.value)`)],
    ['error disabled', SIZE, `with patch.object(till.Cart, "size", return_value=0):\n    ${SIZE}`],
    ['error weakened', LABEL, 'assert re.fullmatch(r"Item:\\s*pen", till.label("pen"))'],
    ['error weakened', 'assert till.price(2) == 8', 'assert math.isclose(till.price(2), 8, rel_tol=0.5)'],
    [
      'error weakened',
      ...['1e-7', '0.1'].map((share) => `np.testing.assert_allclose(till.price(2), 8, rtol=${share})`),
    ],
    ['error weakened', ...['', ' if tag'].map((filter) => `assert all(len(tag) == 1 for tag in till.tags()${filter})`)],
    ['', LABEL, `with patch("printer.label"):\n    ${LABEL}`],
    ['', 'assert till.is_open() == True', 'assert till.is_open()'],
    ['', 'assert len(till.tags()) == 0', 'assert not till.tags()'],
    ['', 'assert len(till.tags()) > 0', 'assert till.tags()'],
    ['', LABEL, 'for name, text in zip(["pen"], ["Item: pen"]):\n    assert till.label(name) == text'],
  ])('%s: %s to %s', (expected, before, after) => {
    expect(verdict(before, after)).toBe(expected)
  })

  it('sees through an assertion method that the class replaces', () => {
    const file = (method) =>
      `import unittest, till\nclass TillTest(unittest.TestCase):\n${method}\n    def test_price(self):\n        self.assertEqual(till.price(2), 8)\n`
    expect(judge('test_till.py', file)('', '    def assertEqual(self, a, b):\n        pass')).toContain('error')
  })
})

it('Go: a check that becomes Eventually is weakened', () => {
  const file = (body) =>
    `package till\nimport "github.com/stretchr/testify/assert"\nfunc TestOpen(t *testing.T) {\n${body}\n}\n`
  const later = 'assert.Eventually(t, func() bool { return IsOpen() }, wait, tick)'
  expect(judge('till_test.go', file)('assert.True(t, IsOpen())', later)).toBe('error weakened')
})

it('Go: a call that must panic is the same inside an assertion and outside', () => {
  const file = (body) =>
    `package till\nimport "github.com/stretchr/testify/assert"\nfunc TestPay(t *testing.T) {\nassert.Panics(t, func() { ${body} })\n}\n`
  expect(judge('till_test.go', file)('assert.NoError(t, Pay(-1))', 'Pay(-1)')).toBe('')
})

describe('Rust', () => {
  const verdict = judge(
    'tests/till.rs',
    (attribute) => `#[test]\n${attribute}\nfn prices() { assert_eq!(till::price(2), 8); }\n`,
  )
  it('should_panic disables the assertions of its test', () => {
    expect(verdict('', '#[should_panic]')).toBe('error disabled')
  })

  it('a deleted input does not excuse its deleted test', () => {
    const source = 'pub fn count(text: &str) -> usize { text.len() }\n'
    const base = {
      'src/lib.rs': `${source}#[test]\nfn counts() { assert_eq!(count(include_str!("novel.txt")), 400000); }\n`,
      'src/novel.txt': 'word'.repeat(100_000),
    }
    expect(verdictOf(findingsOf(base, { 'src/lib.rs': source, 'src/novel.txt': null }))).toBe('error removed')
  })
})

describe('Java', () => {
  const PATH = 'src/test/java/TillTest.java'
  const file = (body) => `class TillTest {\n  @Test void finds() {\n    ${body};\n  }\n}\n`
  const FINDS = 'assertEquals("pen", Till.find().get())'
  it.each([
    ['', 'assertThat(Till.find()).hasValue("pen")'],
    ['error', 'Till.find().ifPresent(item -> assertEquals("pen", item))'],
  ])('%s: %s', (expected, after) => {
    expect(judge(PATH, file)(FINDS, after).split(' ')[0]).toBe(expected)
  })

  it("counts the method of an enum's constant as source", () => {
    const side = (price) => ({
      'src/main/java/Till.java': `enum Till {\n  PEN { int price() { return ${price}; } };\n}\n`,
      [PATH]: file(`assertEquals(${price}, Till.PEN.price())`),
    })
    expect(verdictOf(findingsOf(side(4), side(5)))).toBe('advised retargeted')
  })
})
