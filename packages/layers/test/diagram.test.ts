import { rewrite } from '@jidoka/core/engine'
import fc from 'fast-check'
import { expect, it } from 'vitest'
import { bestOrder, weightAgainst } from '../src/diagram/order.js'
import { briefly, changed, config, layer, SHOP, STACK, standing, using } from './support.js'

const MARKED = '# Design\n\n<!-- jidoka:layers -->\n\nThe rest.\n'
const CODE = { ...SHOP, 'src/ui/a.ts': using('../service/api') }

/** The files, with the page as `--fix` leaves it. */
function drawn(files, page = MARKED) {
  const edits = standing({ ...files, 'design.md': page }).flatMap(({ problem }) => problem.edits ?? [])
  return { ...files, 'design.md': rewrite(Buffer.from(page), edits).toString() }
}

it('draws a block from its first marker, and then settles', () => {
  const files = drawn(CODE)
  const diagram = '```mermaid\nflowchart TD\n  ui["ui"]\n  service["service"]\n  db["db"]\n  ui --> service\n```'
  expect(files['design.md']).toBe(
    `# Design\n\n<!-- jidoka:layers -->\n\n${diagram}\n\n<!-- /jidoka:layers -->\n\nThe rest.\n`,
  )
  expect(standing(files)).toEqual([])
})

it('fails when an arrow comes or goes, or the block is edited, but not for a further import', () => {
  const base = drawn(CODE)
  expect(changed(base, { 'src/ui/b.ts': using('../db/rows') })).toMatchObject([
    { rule: 'layers/diagram', file: 'design.md', line: 3, message: expect.stringContaining('lacks `ui --> db`') },
  ])
  const stale = ['error layers/diagram design.md:3']
  expect(briefly(base, { 'src/ui/a.ts': null })).toEqual(stale)
  expect(briefly(base, { 'design.md': base['design.md'].replace('--> service', '--> db') })).toEqual(stale)
  expect(briefly(base, { 'src/ui/b.ts': using('../service/api'), 'src/ui/b.test.ts': using('../db/rows') })).toEqual([])
})

it('follows a change to the layers', () => {
  const [base, more] = [drawn(CODE), { ...config([...STACK, layer('util')]), 'src/util/a.ts': '' }]
  expect(briefly(base, more)).toEqual(['error layers/diagram design.md:3'])
  expect(briefly(base, drawn({ ...CODE, ...more }, base['design.md']))).toEqual([])
})

it('does not blame a change for a diagram that was stale, nor read a marker in code', () => {
  const head = {
    'design.md': `${MARKED}More.\n`,
    'src/ui/b.ts': using('../service/api'),
    'how.md': `~~~md\n${MARKED}~~~\n`,
  }
  expect(briefly({ ...CODE, 'design.md': MARKED }, head)).toEqual([])
})

it('keeps a name as text', () => {
  const page = drawn({
    ...SHOP,
    ...config([{ ...STACK[0], name: 'end' }, { ...STACK[1], name: '"]\n<b>`' }, STACK[2]]),
  })['design.md']
  expect(page).toContain('  layer1["end"]\n  layer2["#34;#93;#10;#60;b#62;#96;"]\n')
})

it('finds an order that no other beats, and a sound one for a large knot', () => {
  const orders = (nodes) =>
    nodes.length === 0
      ? [[]]
      : nodes.flatMap((first) => orders(nodes.filter((node) => node !== first)).map((rest) => [first, ...rest]))
  fc.assert(
    fc.property(fc.array(fc.constantFrom(0, 0, 1, 5), { minLength: 25, maxLength: 25 }), (weights) => {
      const weight = (from, to) => (from === to ? 0 : weights[from * 5 + to])
      const least = Math.min(...orders([0, 1, 2, 3, 4]).map((order) => weightAgainst(order, weight)))
      expect(bestOrder(5, weight).toSorted()).toEqual([0, 1, 2, 3, 4])
      expect(weightAgainst(bestOrder(5, weight), weight)).toBe(least)
    }),
    { seed: 1 },
  )
  const stack = (from, to) => (from > to ? 3 : Number(from === 0 && to === 29))
  expect(weightAgainst(bestOrder(30, stack), stack)).toBe(1)
})

it('warns of a diagram that stays without its markers', () => {
  const files = drawn(CODE)
  const bare = files['design.md'].replace(/<!--.*-->/g, '')
  expect(briefly(files, { 'design.md': bare })).toEqual(['warning layers/diagram design.md:1'])
  expect(briefly(files, { 'design.md': '# Design\n' })).toEqual([])
})
