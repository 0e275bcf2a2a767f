import { cpSync, mkdirSync, mkdtempSync, rmSync, symlinkSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { CHECKOUT, TestRepo } from '@jidoka/testkit'
import { build } from 'esbuild'
import { afterAll, beforeAll, expect, it } from 'vitest'
import { bundleOptions } from '../../tooling/src/esbuild.js'
import plugin from '../src/index.js'

const CRUISER = join(CHECKOUT, 'node_modules/dependency-cruiser/bin/dependency-cruise.mjs')
const installed = mkdtempSync(join(tmpdir(), 'jidoka-layers-'))

// The package as it is installed, with the module built from source.
beforeAll(async () => {
  for (const name of ['package.json', 'dependency-cruiser.js']) {
    cpSync(join(CHECKOUT, 'packages/layers', name), join(installed, name))
  }
  await build({
    ...bundleOptions('packages/cli'),
    entryPoints: ['packages/preset/src/dependency-cruiser.ts'],
    outfile: join(installed, 'dist/dependency-cruiser.js'),
    format: 'esm',
    banner: { js: "const require = (await import('node:module')).createRequire(import.meta.url)" },
  })
})
afterAll(() => rmSync(installed, { recursive: true }))

function project(files, name = '@jidoka/layers') {
  const repo = new TestRepo().write({ '.dependency-cruiser.json': { extends: `${name}/dependency-cruiser` }, ...files })
  mkdirSync(join(repo.home, 'node_modules/@jidoka'), { recursive: true })
  symlinkSync(installed, join(repo.home, 'node_modules', name))
  return repo
}

const cruise = (repo, ...args) => repo.run(process.execPath, [CRUISER, ...args])

/** Both tools' findings as "rule file". */
function compare(repo, folder = 'src') {
  const { stdout, stderr } = cruise(repo, folder, '--output-type', 'json')
  expect(stderr).toBe('')
  const { violations } = JSON.parse(stdout).summary
  const { findings } = repo.check(plugin, { all: true })
  const theirs = violations.map(({ rule, from }) => `${rule.name.split(':')[0]} ${from}`).sort()
  expect(theirs).toEqual(findings.map(({ rule, file }) => `${rule} ${file}`).sort())
  return theirs
}

it('passes the example, and reports what jidoka reports once it is breached', () => {
  const repo = project({}, 'jidoka')
  cpSync(join(CHECKOUT, 'examples/dependency-cruiser'), repo.top, { recursive: true })
  expect(compare(repo)).toEqual([])

  repo.write({
    'src/ui/skips.ts': "export { findBooks } from '~/db'\n",
    'src/ui/denied.ts': "export { readFile } from 'node:fs/promises'\n",
    'src/ui/exempt.test.ts': "export { findBooks } from '~/db/books'\n",
    'src/db/upward.ts': "import type { renderShelf } from '../ui/shelf.js'\nexport type Render = typeof renderShelf\n",
    'src/service/deep.ts': "export { findBooks } from '../db/books'\n",
  })
  expect(compare(repo)).toEqual([
    'layers/direction src/db/upward.ts',
    'layers/direction src/ui/denied.ts',
    'layers/direction src/ui/skips.ts',
    'layers/entry src/service/deep.ts',
  ])
  const { status, stdout } = cruise(repo, 'src', '--output-type', 'err-long')
  expect(status).toBe(4)
  expect(stdout.replace(/\s+/g, ' ')).toMatch(/ui may import only service\..*Add a service function\./)
})

it('keeps domains apart under the ready-made layering, with the options of jidoka.json', () => {
  const imports = (specifier) => `export * from '${specifier}'\n`
  const repo = project({
    'jidoka.json': {
      extends: ['layers/domains'],
      ignore: ['src/cart/repo/old/**'],
      rules: { 'layers/direction': ['error', { exemptTypes: true }] },
    },
    'src/shared/types/log.ts': 'export const log = 1\n',
    'src/providers/log.ts': imports('../shared/types/log'),
    'src/cart/repo/rows.ts': imports('../../providers/log'),
    'src/cart/service/own.ts': imports('../repo/rows'),
    'src/cart/repo/old/up.ts': imports('../../service/own'),
    'src/cart/repo/types.ts': "export type * from '../service/own'\n",
    'src/cart/service/direct.ts': imports('../../shared/types/log'),
    'src/features/user/service.ts': imports('../../cart/repo/rows'),
    'src/main.ts': imports('./cart/service/own'),
  })
  expect(compare(repo)).toEqual([
    'layers/direction src/cart/service/direct.ts',
    'layers/direction src/features/user/service.ts',
  ])
})

it('follows a workspace package that is neither installed nor built', () => {
  const repo = project({
    'jidoka.json': { layers: ['ui', 'db'].map((name) => ({ name, files: [`packages/${name}/**`] })) },
    'package.json': { workspaces: ['packages/*'] },
    'packages/ui/package.json': { name: '@shop/ui', exports: './dist/index.js' },
    'packages/ui/src/index.ts': 'export const view = 1\n',
    'packages/db/src/index.ts': "export * from '@shop/ui'\n",
  })
  expect(compare(repo, 'packages')).toEqual(['layers/direction packages/db/src/index.ts'])
})

it('agrees on cycles and unresolved imports, with no config', () => {
  const repo = project({
    'package.json': {},
    'src/a.ts': "import { b } from './b.js'\nexport const a = b\nexport class A {}\n",
    'src/b.ts': "import { A } from './a'\nexport const b = (_: A) => import('./a')\n",
    'src/dead.ts': "import './gone'\nimport 'invented'\nimport 'node:fs'\nimport 'virtual:routes'\n",
    'src/x.js': "import './y.js'\n",
    'src/y.js': "import './x.js'\n",
  })
  expect(compare(repo)).toEqual([
    'layers/cycle src/x.js',
    'layers/unresolved src/dead.ts',
    'layers/unresolved src/dead.ts',
  ])
})

it('never passes on zero modules', () => {
  const layers = [{ name: 'ui', files: ['src/ui/**'] }]
  const repo = project({ 'jidoka.json': { layers }, 'src/ui/a.ts': '', 'docs/a.md': '' })
  expect(cruise(repo, 'docs')).toMatchObject({ status: 1, stderr: expect.stringContaining('no source file in docs') })

  repo.write({ 'src/ui/A.svelte': '' })
  expect(cruise(repo, 'src')).toMatchObject({ status: 1, stderr: expect.stringContaining('cannot read Svelte') })

  repo.write({ 'src/ui': null, 'src/view/a.ts': '' })
  expect(cruise(repo, 'src')).toMatchObject({ status: 1, stderr: expect.stringContaining('No layer of jidoka.json') })
})
