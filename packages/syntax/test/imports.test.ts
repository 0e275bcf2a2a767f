import { describe, expect, it } from 'vitest'
import { importsOf, typeExportsOf } from '../src/javascript/index.js'

const importsIn = (text, extension = '.ts') => importsOf.extract({ text, extension })
const kinds = (text, extension?) => importsIn(text, extension).map(({ kind, specifier }) => `${kind} ${specifier}`)

describe('forms', () => {
  it.each([
    ["import 'a'", 'eager'],
    ["import {} from 'a'", 'eager'],
    ["import x from 'a' with { type: 'json' }\nx()", 'eager'],
    ["import x = require('a')", 'eager'],
    ["export import x = require('a')", 'eager'],
    ["export * as x from 'a'", 'eager'],
    ["export {} from 'a'", 'eager'],
    ["export { type A, b } from 'a'", 'eager'],
    ['const x = require(`a`)', 'eager'],
    ["const s = `${require('a')} and ${1} more`", 'eager'],
    [";(() => require('a'))()", 'eager'],
    ["class A { static x = require('a') }", 'eager'],
    ["class A { x = require('a') }", 'lazy'],
    ["function f() { return require('a') }", 'lazy'],
    ["await import(/* chunk */ 'a')", 'lazy'],
    ["import type { A } from 'a'", 'type'],
    ["import { type A } from 'a'", 'type'],
    ["import type x = require('a')", 'type'],
    ["export type * from 'a'", 'type'],
    ["export { type A } from 'a'", 'type'],
    ["let x: typeof import('a')", 'type'],
    ["declare module 'x' { export * from 'a' }", 'type'],
  ])('%s is %s', (text, kind) => expect(kinds(text)).toEqual([`${kind} a`]))

  it.each([
    'import(name)',
    "function require(id) {}\nrequire('a')",
    'import(`./${name}.js`)',
    "require('./' + name)",
    "loader.require('a')",
    "require.resolve('a')",
    "// import 'a'\nconst text = \"require('a')\"",
    "/** @type {import('a').A} */\nlet ignoredByTypeScript",
  ])('%s is none', (text) => expect(kinds(text)).toEqual([]))

  it('reads JSDoc types and references, but not prose', () => {
    const text =
      "/// <reference path='a.d.ts' />\n/** @import { B } from 'b' */\n/** Not import('x'). @type {import('c').C} */"
    expect(kinds(text, '.js')).toEqual(['type ./a.d.ts', 'type b', 'type c'])
  })

  it('gives the place of the specifier, the names taken, and whether the code copes without it', () => {
    expect(importsIn("const é = 1\nexport { a as b } from './x'\ntry { require('y') } catch {}")).toEqual([
      {
        specifier: './x',
        kind: 'eager',
        names: ['a'],
        reexport: true,
        at: { line: 2, column: 24, endLine: 2, endColumn: 29 },
      },
      { specifier: 'y', kind: 'eager', names: ['*'], optional: true, at: expect.objectContaining({ line: 3 }) },
    ])
  })
})

describe('an import that TypeScript erases', () => {
  const kindWith = (use, extension?) => importsIn(`import { A } from 'a'\n${use}`, extension)[0].kind

  it.each([
    'let x: A<number>',
    'class B implements A {}',
    'interface B extends A {}',
    'const x = y as A, z = f<A>()',
    'let x: typeof A',
    'export type { A }',
    'const x: A = { A: 1 }.A',
    'declare class B extends A {}',
  ])('is a type with `%s`', (use) => expect(kindWith(use)).toBe('type'))

  it.each([
    '',
    'let x: A = new A()',
    'class B extends A<number> {}',
    'export { A }',
    'export default A',
    'const x = { A }',
    'const x = A as unknown',
    'const x = <unknown>A',
    'const x = `${A} ${1}`',
    'enum E { X = A.x }',
    '@A() export class B {}',
    'class B { constructor(@A() x: string) {} }',
    'class B { @A() x: string }',
    'abstract class B { abstract f(): void; g() { A() } }',
  ])('is not with `%s`', (use) => expect(kindWith(use)).toBe('eager'))

  it('is not with JSX, nor ever in JavaScript', () => {
    expect([kindWith('const x = <A.Item />', '.tsx'), kindWith('/** @type {A} */', '.js')]).toEqual(['eager', 'eager'])
  })
})

describe('components', () => {
  it('reads both scripts of a Vue file, and counts a use in the template', () => {
    const text = `<!-- <script>import 'old'</script> -->
<template><user-card /></template>
<script src="./logic.js"></script>
<script setup lang="ts" generic="T extends Map<string, number>">
import UserCard from './UserCard.vue'
import { Shape } from './shape'
defineProps<Shape>()
</script>`
    expect(kinds(text, '.vue')).toEqual(['eager ./logic.js', 'eager ./UserCard.vue', 'type ./shape'])
    expect(importsIn(text, '.vue')[1].at).toMatchObject({ line: 5, column: 22 })
  })

  it('reads Svelte, less data blocks', () => {
    const text = `<script module>import 'a'</script>{#if x < 1}{@html \`<script>\${x}</script>\`}{/if}
<script type="application/ld+json">{ "a": 1 }</script><script lang='ts'>import 'b'</script>`
    expect(kinds(text, '.svelte')).toEqual(['eager a', 'eager b'])
  })

  it("reads Astro's front matter and its bundled scripts", () => {
    const text =
      "---\nimport A from 'a'\nif (!A) return null\n---\n<script is:inline src='./x.js' /><script>import 'b'</script>"
    expect(kinds(text, '.astro')).toEqual(['eager a', 'eager b'])
  })
})

it('tells exports that are only types', () => {
  const text =
    'export interface A {}\ntype B = 1\nexport { B as C }\nexport type D = 1\nexport const D = 1\nexport class E {}'
  expect(typeExportsOf.extract({ text, extension: '.ts' })).toEqual(['A', 'C'])
})
