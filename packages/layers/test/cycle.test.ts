import { brief } from '@jidoka/testkit'
import fc from 'fast-check'
import { expect, it } from 'vitest'
import { componentsFrom } from '../src/graph/components.js'
import { briefly, changed, standing, using } from './support.js'

const CHAIN = { 'a.ts': `${using('./b')}export interface Shape {}\n`, 'b.ts': using('./c'), 'c.ts': using() }
const LOOP = { 'a.ts': using('./b'), 'b.ts': using('./a') }

it('reports a new cycle once, at the added import, with its shortest path', () => {
  expect(changed(CHAIN, { 'c.ts': using('./a', './b') })).toMatchObject([
    { severity: 'error', file: 'c.ts', line: 2, message: 'This import closes a new cycle: c.ts -> b.ts -> c.ts.' },
  ])
})

it('reports each of two new cycles, among new files too', () => {
  const head = { 'c.ts': using('./a'), 'x.cjs': "require('./y.cjs')\n", 'y.cjs': "require('./x.cjs')\n" }
  expect(briefly(CHAIN, head)).toEqual(['error layers/cycle c.ts:1', 'error layers/cycle x.cjs:1'])
})

it.each([
  "import type { Shape } from './a'\nexport let shape: Shape",
  "import { Shape } from './a'\nexport let shape: Shape",
  "export { Shape } from './a'",
  "export const load = () => import('./a')",
  "export const load = () => require('./a')",
  "export { default } from './a?raw'",
  "import * as self from './c'\nexport const names = () => Object.keys(self)",
  `// @generated\n${using('./a')}`,
])('sees no cycle in %s', (text) => expect(briefly(CHAIN, { 'c.ts': text })).toEqual([]))

it('blocks a type import that becomes a value import', () => {
  const base = { ...CHAIN, 'c.ts': "import { all } from './a'\nexport type All = typeof all\n" }
  expect(briefly(base, { 'c.ts': "import { all } from './a'\nexport const c = all\n" })).toEqual([
    'error layers/cycle c.ts:1',
  ])
})

it('lets an old cycle be edited, moved or shortened, and warns when it grows', () => {
  expect(briefly(LOOP, { 'a.ts': `// Edited.\n${using('./b.js')}` })).toEqual([])
  expect(
    briefly(LOOP, { 'a.ts': using('./z'), 'b.ts': null, 'z.ts': `${using('./a.js')}${'// Rewritten.\n'.repeat(20)}` }),
  ).toEqual([])
  expect(briefly({ ...CHAIN, 'c.ts': using('./a') }, { 'b.ts': using('./a') })).toEqual([])
  expect(changed(LOOP, { 'b.ts': using('./a', './c'), 'c.ts': using('./a') })).toMatchObject([
    { severity: 'warning', message: expect.stringContaining('grows from 2 to 3 files') },
  ])
})

it('blocks a new cycle that only leads to an old one, or takes its place', () => {
  const base = { ...LOOP, 'c.ts': using('./a', './d'), 'd.ts': using() }
  expect(briefly(base, { 'd.ts': using('./c') })).toEqual(['error layers/cycle d.ts:1'])
  expect(briefly(base, { 'a.ts': using('./c') })).toEqual(['error layers/cycle a.ts:1'])
})

it('finds a cycle that a deletion closes between untouched files', () => {
  const base = { 'a.ts': using('./b'), 'b.ts': using(), 'b/index.ts': using('../a') }
  expect(briefly(base, { 'b.ts': null })).toEqual(['error layers/cycle a.ts:1'])
})

it('points past a barrel', () => {
  const base = { 'index.ts': "export * from './a'\nexport * from './b'\n", 'a.ts': using(), 'b.ts': '' }
  expect(changed(base, { 'a.ts': using('.') })[0].fix).toContain('import `thing0` from where it is defined')
})

it('lists what stands once for each tangle, and leaves fixtures alone', () => {
  const files = {
    ...LOOP,
    'b.ts': using('./a', './c'),
    'c.ts': using('./b'),
    'test/x.ts': using('./y'),
    'test/y.ts': using('./x'),
  }
  expect(brief(standing(files))).toEqual(['error layers/cycle a.ts:1'])
})

it('groups exactly the nodes that reach one another, however long the chain', () => {
  const node = fc.nat(7)
  fc.assert(
    fc.property(fc.array(fc.tuple(node, node), { maxLength: 16 }), node, node, (edges, a, b) => {
      const next = (from) => edges.filter((edge) => edge[0] === from).map((edge) => edge[1])
      const reaches = (from, to) => {
        const seen = new Set([from])
        for (const each of seen) for (const other of next(each)) seen.add(other)
        return seen.has(to)
      }
      const together = componentsFrom([a, b], next).some((nodes) => nodes.includes(a) && nodes.includes(b))
      expect(together).toBe(reaches(a, b) && reaches(b, a))
    }),
    { seed: 1, numRuns: 500 },
  )
  expect(componentsFrom([0], (from) => [(from + 1) % 50_000])).toHaveLength(1)
})
