import { beforeAll, expect, it } from 'vitest'
import { importOutlineOf, importsOf, parseScript } from '../src/javascript/index.js'
import { readModuleRecord } from '../src/javascript/parse.js'

const FORMS = [
  "import 'a'",
  "import {} from 'b'",
  "import c from '丙'\nc()",
  "import d = require('d')",
  "export * as e from 'e'",
  "export {} from 'f'",
  "export { /* none */ } from 'g'",
  "export { type H, h } from 'h'",
  "import { i } from 'i'\nexport { i }",
  "import type { J } from 'j'",
  "export type * from 'k'",
  "let l: typeof import('l')",
  'const m = require(`m`)',
  "const n = require /* why */ ('n')",
  "const o = require(\n  // why\n  'o')",
  "const p = require?.('p')",
  "const q = (require)('q')",
  "const r = require('\\x72')",
  "const s = await import(/* chunk */ 's')",
  "declare module 'x' { export * from 't' }",
  '/// <reference path="u.d.ts" />',
  "import v from /* why */ '\\u0076'\nv()",
  'const w = import(name)',
]

// The record is read only once a run has parsed enough to repay it.
beforeAll(() => {
  for (let round = 0; round < 20; round += 1)
    parseScript({ text: `// ${round} ${'x'.repeat(20_000)}`, extension: '.ts' })
})

it('reads the record of a module without its tree', () => {
  const specifiers = ({ staticImports }) => [...staticImports].map(({ moduleRequest }) => moduleRequest.value)
  expect(readModuleRecord({ text: "import 'a'", extension: '.ts' }, specifiers)).toEqual(['a'])
})

it('holds every import that the tree does, for each pair of forms', () => {
  for (const text of FORMS.flatMap((one, at) => [one, ...FORMS.slice(at + 1).map((other) => `${one};\n${other}`)])) {
    const file = { text, extension: '.ts' }
    const { specifiers, eager } = importOutlineOf.extract(file)
    for (const { specifier, kind } of importsOf.extract(file))
      expect(kind === 'eager' ? eager : specifiers, text).toContain(specifier)
  }
})

it('knows that a type import and a dynamic one are not eager', () => {
  const text = "import type { A } from 'a'\nimport { b } from 'b'\nawait import('c')"
  expect(importOutlineOf.extract({ text, extension: '.ts' })).toEqual({ specifiers: ['a', 'b', 'c'], eager: ['b'] })
})

it('refuses a file with a syntax error', () => {
  const file = { text: "import 'a'\nconst = 1", extension: '.ts' }
  expect(() => importOutlineOf.extract(file)).toThrow('syntax error on line 2')
})
