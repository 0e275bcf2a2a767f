import { brief, findingsOfChange } from '@jidoka/testkit'
import { expect, test } from 'vitest'
import plugin from '../../src/index.js'
import { nativeLanguages } from '../../src/languages/native.js'

function lower(extension: string, text: string): unknown {
  return nativeLanguages.find(({ extensions }) => extensions.includes(extension))?.lower({ text, extension })
}

test('a syntax error that swallows a test is not passed over', () => {
  expect(() => lower('.go', 'package a\n\nvar x = [(\nfunc TestA(t *testing.T) {\n\tassert.True(t, A()')).toThrow(
    /syntax error at line \d/,
  )
})

test('syntax that the grammar does not know is tolerated elsewhere', () => {
  const file = (want: number) => `const X: u8 = 1 $$ 2;\n#[test]\nfn adds() {\n    assert_eq!(add(1, 1), ${want});\n}\n`
  expect(brief(findingsOfChange(plugin, { 'tests/a.rs': file(2) }, { 'tests/a.rs': file(3) }))).toEqual([
    'error tests/retargeted tests/a.rs:4',
  ])
})

test.each([
  ['.py', 'x = '],
  ['.go', 'package a\nvar x = '],
  ['.rs', 'const X: u8 = '],
  ['.java', 'class A { int x = '],
])('extreme nesting in %s is refused', (extension, opening) => {
  const text = `${opening}${'('.repeat(5000)}1${')'.repeat(5000)};${extension === '.java' ? '}' : ''}`
  expect(() => lower(extension, text)).toThrow(/nested more than/)
})

test('lines are right after text in other scripts, with CRLF', () => {
  const file = (want: number) =>
    `# ${'日本語😀'.repeat(20)}\r\ndef test_add():\r\n    assert add(1, 1) == ${want}\r\n\r\n\r\n# End\r\n`
  expect(brief(findingsOfChange(plugin, { 'test_a.py': file(2) }, { 'test_a.py': file(3) }))).toEqual([
    'error tests/retargeted test_a.py:3',
  ])
})
