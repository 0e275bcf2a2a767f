import { brief, TestRepo } from '@jidoka/testkit'
import { describe, expect, it } from 'vitest'
import plugin from '../src/index.js'
import { briefly, changed, config, layer, SHOP, STACK, standing, using } from './support.js'

const filesOf = (findings) => findings.map(({ file }) => file)

describe('the order', () => {
  it('allows imports downward and within a layer, and blocks every form upward', () => {
    const head = {
      'src/ui/down.ts': using('../db/rows', './view'),
      'src/db/a.ts': "export type View = import('../ui/view.js').View\n",
      'src/db/b.cjs': "exports.load = () => require('../ui/view')\n",
      'src/db/C.svelte': "<p>c</p>\n<script>import '../service/api'</script>\n",
      'src/db/computed.ts': 'export const load = (name) => import(`../ui/${name}`)\n',
      'src/db/a.test.ts': using('../ui/view'),
    }
    expect(briefly(SHOP, head)).toEqual(
      ['C.svelte:2', 'a.ts:1', 'b.cjs:1'].map((at) => `error layers/direction src/db/${at}`),
    )
  })

  it('exempts types and judges tests when told to', () => {
    const rules = { 'layers/direction': ['error', { exemptTypes: true, exemptTests: false }] }
    const files = { 'src/db/a.ts': "export type * from '../ui/view'\n", 'src/db/a.test.ts': using('../ui/view') }
    expect(filesOf(standing({ ...SHOP, ...config(STACK, { rules }), ...files }))).toEqual(['src/db/a.test.ts'])
  })

  it('gives a file to the most specific glob, relative to the config', () => {
    const layers = [
      { name: 'app', files: ['src', '!src/free/**'] },
      { name: 'core', files: ['./src/(core)/{a,b}/'] },
    ]
    const repo = new TestRepo().write({
      'web/jidoka.json': { layers },
      'web/src/main.ts': using('./(core)/b/y'),
      'web/src/(core)/a/x.ts': using('../../main', '../../free/z'),
      'web/src/(core)/b/y.ts': '',
      'web/src/free/z.ts': '',
    })
    expect(brief(repo.check(plugin, { all: true, cwd: 'web' }).findings)).toEqual([
      'error layers/direction web/src/(core)/a/x.ts:1',
    ])
  })

  it('places an unbuilt workspace package, also where the source of its entry is not known', () => {
    const base = {
      ...config(['ui', 'db'].map((name) => ({ name, files: [`packages/${name}/src/**`] }))),
      'package.json': { workspaces: ['packages/*'] },
      'packages/ui/package.json': { name: 'ui', exports: { '.': './dist/bundle.js', './card': './dist/card.js' } },
      'packages/ui/src/parts/card.tsx': '',
    }
    expect(changed(base, { 'packages/db/src/a.ts': using('ui', 'ui/card') }).map(({ message }) => message)).toEqual([
      'The layer db imports packages/ui of ui, a layer above it.',
      'The layer db imports packages/ui/src/parts/card.tsx of ui, a layer above it.',
    ])
  })

  it('denies packages, subpaths, scopes and built-ins', () => {
    const ui = layer('ui', { deny: ['pg', '@aws-sdk/*', 'fs', 'node:os', 'lodash/fp'] })
    const denied = ['pg/lib/pool', '@aws-sdk/client-s3', 'node:fs/promises', 'os', 'lodash/fp']
    const head = { 'src/ui/a.ts': using(...denied, 'pg-format', 'path', 'lodash') }
    expect(changed(config([ui]), head).map(({ line }) => line)).toEqual([1, 2, 3, 4, 5])
  })
})

describe('domains', () => {
  const inDomain = (name, more = {}) => ({ name, files: [`src/<domain>/${name}/**`], ...more })
  const files = {
    'src/cart/service/api.ts': '',
    'src/cart/repo/rows.ts': '',
    'src/shared/repo/log.ts': '',
    'src/user/repo/rows.ts': '',
    'src/user/service/a.ts': using(
      '../repo/rows',
      '../../shared/repo/log',
      '../../cart/service/api',
      '../../cart/repo/rows',
    ),
  }
  const findingsWith = (more) =>
    standing({ ...config([inDomain('service', more), inDomain('repo'), layer('shared')]), ...files })

  it('keeps them apart, and points at the shared layer', () => {
    expect(findingsWith({})).toMatchObject([
      { line: 3, fix: expect.stringContaining('a shared layer (shared)') },
      { line: 4 },
    ])
  })

  it('opens the layers in acrossDomains', () => {
    const findings = findingsWith({ acrossDomains: ['service'] })
    expect(findings).toMatchObject([{ line: 4, fix: expect.stringContaining('may import only service') }])
  })
})

describe('the fix', () => {
  const base = {
    ...SHOP,
    ...config([layer('ui', { mayImport: ['service'], hint: 'Ask for an endpoint.' }), ...STACK.slice(1)]),
  }
  const fixWith = (files) =>
    changed({ ...base, ...files }, { 'src/ui/a.ts': "export { rows } from '../db/rows'\n" })[0].fix

  it('names the route and the hint', () => {
    expect(fixWith({})).toBe(
      'ui may import only service. The allowed route is ui -> service -> db: expose `rows` through service and import that. Ask for an endpoint.',
    )
  })

  it('names the file that wraps the import, and prefers one that re-exports it', () => {
    const wrapper = { 'src/service/list.ts': using('../db/rows') }
    expect(fixWith(wrapper)).toContain('Go through src/service/list.ts')
    const passing = { ...wrapper, 'src/service/pass.ts': "export * from '../db/rows'\n" }
    expect(fixWith(passing)).toContain('Import `rows` from src/service/pass.ts')
  })
})

describe('what is new', () => {
  const OLD =
    "import { view, type View } from '../ui/view'\nexport const old: View = view\n// Long enough to be followed.\n"
  const base = { ...SHOP, 'src/db/old.ts': OLD }

  it('lets an old breach move, or be split in two', () => {
    expect(briefly(base, { 'src/db/old.ts': null, 'src/db/moved.ts': OLD })).toEqual([])
    const split = OLD.replace(', type View }', " } from '../ui/view'\nimport type { View }")
    expect(briefly(base, { 'src/db/old.ts': split })).toEqual([])
  })

  it('blocks a further import of the same file', () => {
    const head = { 'src/db/old.ts': `export { more } from '../ui/view'\n${OLD}` }
    expect(briefly(base, head)).toEqual(['error layers/direction src/db/old.ts:1'])
  })

  it('blocks a move that turns an import upward', () => {
    const text = using('../service/api')
    const head = { 'src/ui/a.ts': null, 'src/db/a.ts': text }
    expect(briefly({ ...SHOP, 'src/ui/a.ts': text }, head)).toEqual(['error layers/direction src/db/a.ts:1'])
  })

  it('lets a layer be renamed along with its glob, or be introduced over old breaches', () => {
    const renamed = { ...config([...STACK.slice(0, 2), layer('store')]), 'src/db': null }
    expect(briefly(base, { ...renamed, 'src/store/old.ts': OLD, 'src/store/rows.ts': SHOP['src/db/rows.ts'] })).toEqual(
      [],
    )
    expect(briefly({ ...base, ...config([]) }, config(STACK))).toEqual([])
  })

  it('blocks an untouched import that a config sends upward, or that a new file connects', () => {
    const alias = (target) => ({ 'tsconfig.json': { compilerOptions: { paths: { thing: [target] } } } })
    const before = { ...SHOP, ...alias('./src/db/rows.ts'), 'src/service/a.ts': using('thing', '../ui/later') }
    expect(briefly(before, alias('./src/ui/view.ts'))).toEqual(['error layers/direction src/service/a.ts:1'])
    expect(briefly(before, { 'src/ui/later.ts': '' })).toEqual(['error layers/direction src/service/a.ts:2'])
  })
})

describe('layers/entry', () => {
  const base = {
    ...SHOP,
    ...config([...STACK.slice(0, 2), layer('db', { entry: ['src/db/index.ts'] })]),
    'src/db/index.ts': "export * from './rows'\n",
  }

  it('guards a layer from other layers and from files in none', () => {
    const head = {
      'src/ui/a.ts': using('../db', '../db/rows'),
      'scripts/seed.ts': using('../src/db/rows'),
      'src/db/b.ts': using('./rows'),
    }
    const findings = changed(base, head)
    expect(brief(findings)).toEqual(['error layers/entry scripts/seed.ts:1', 'error layers/entry src/ui/a.ts:2'])
    expect(findings[0].fix).toBe('Import `thing0` from src/db/index.ts, which re-exports it.')
  })
})
