import { brief } from '@jidoka/testkit'
import { expect, it } from 'vitest'
import { briefly, changed, config, layer, SHOP, STACK, standing, using } from './support.js'

it('reports a layer without files where the config names it, with the nearest folder', () => {
  const findings = changed(SHOP, config([...STACK, layer('servise')]))
  expect(findings).toMatchObject([
    { file: 'jidoka.json', line: 22, fix: expect.stringContaining('Did you mean src/service?') },
  ])
})

it('reports a layer that a change empties, unless the layer goes too or was empty before', () => {
  expect(briefly(SHOP, { 'src/ui': null })).toEqual(['warning layers/coverage jidoka.json:4'])
  expect(briefly(SHOP, { 'src/ui': null, ...config(STACK.slice(1)) })).toEqual([])
  expect(
    briefly({ ...SHOP, ...config([...STACK, layer('later')]), 'src/db/b.ts': '' }, { 'src/db/b.ts': null }),
  ).toEqual([])
})

it('reports a new source file beside the layers, and nothing else', () => {
  const others = [
    'src/old.ts',
    'src/a.test.ts',
    'src/env.d.ts',
    'src/a.css',
    'scripts/a.ts',
    'vite.config.ts',
    'src/ui/a.ts',
  ]
  const head = Object.fromEntries(['src/helpers/a.ts', ...others].map((path) => [path, `// ${path}\n`]))
  expect(briefly({ ...SHOP, 'src/old.ts': '' }, head)).toEqual(['warning layers/coverage src/helpers/a.ts:1'])
})

it('lets a layer arrive together with its files', () => {
  expect(briefly(SHOP, { ...config([...STACK, layer('helpers')]), 'src/helpers/a.ts': '' })).toEqual([])
})

it('asks only that some of the ready-made layers be used', () => {
  const preset = { 'jidoka.json': { extends: ['recommended', 'layers/domains'] } }
  expect(brief(standing({ ...preset, 'src/cart/service.ts': '' }))).toEqual([])
  expect(brief(standing({ ...preset, 'lib/cart/service.ts': '' }))).toEqual(['warning layers/coverage jidoka.json:1'])
})

it('reports a new way around the layers, whichever end the change adds', () => {
  const [entrance, exit] = [{ 'src/db/b.ts': using('../util') }, { 'src/util.ts': using('./ui/a') }]
  const base = { ...SHOP, 'src/ui/a.ts': '', 'src/util.ts': '' }
  const warning = ['warning layers/coverage src/db/b.ts:1']
  expect(briefly({ ...base, ...exit }, entrance)).toEqual(warning)
  expect(briefly({ ...base, ...entrance }, exit)).toEqual(warning)
  expect(
    briefly(base, { 'src/db/b.ts': using('./__mocks__/m'), 'src/db/__mocks__/m.ts': using('../../ui/a') }),
  ).toEqual(warning)
  expect(briefly(base, entrance)).toEqual([])
  expect(briefly({ ...base, ...entrance, ...exit }, { 'src/db/b.ts': `${using('../util')}run()\n` })).toEqual([])
})
