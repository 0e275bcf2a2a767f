import { symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { Repository } from '@jidoka/core/engine'
import { TestRepo } from '@jidoka/testkit'
import { expect, it } from 'vitest'
import { resolveImport } from '../src/resolve/index.js'

const empty = (...paths) => Object.fromEntries(paths.map((path) => [path, '']))

/** Each specifier must lead to a path, or to `kind` or `kind name`. */
function expectRoutes(files, from, routes) {
  const repo = files instanceof TestRepo ? files : new TestRepo().write(files)
  const snapshot = new Repository(repo.top, { env: repo.env }).workingTree()
  const found = Object.keys(routes).map((specifier) => {
    const to = resolveImport(snapshot, from, specifier)
    return [specifier, to.kind === 'file' ? to.path : [to.kind, ...('name' in to ? [to.name] : [])].join(' ')]
  })
  expect(Object.fromEntries(found)).toEqual(routes)
}

it('resolves relative paths as Node, TypeScript and bundlers do', () => {
  const files = empty(
    'src/a.ts',
    'src/a.js',
    'src/a/index.ts',
    'src/b.mts',
    'src/c.d.ts',
    'src/d.service.tsx',
    'src/e.css',
  )
  const more = { ...empty('src/index.ts', 'src/f.ios.js', 'src/old/main.js'), 'src/old/package.json': { main: 'main' } }
  expectRoutes({ ...files, ...more }, 'src/x.ts', {
    './a': 'src/a.ts',
    './a.js': 'src/a.ts',
    './a/': 'src/a/index.ts',
    '.': 'src/index.ts',
    './b.mjs': 'src/b.mts',
    './c.js': 'src/c.d.ts',
    './d.service': 'src/d.service.tsx',
    './e.css?inline': 'src/e.css',
    'raw-loader!./e.css': 'src/e.css',
    './f': 'src/f.ios.js',
    './old': 'src/old/main.js',
    './A': 'missing',
    '../../outside': 'unseen',
  })
  expectRoutes(files, 'src/x.js', { './a': 'src/a.js', './a.js': 'src/a.js' })
})

it('tells packages, built-ins and what a snapshot cannot hold', () => {
  expectRoutes({ '.gitignore': '*.gen.ts\n*.js\ndist\n' }, 'x.ts', {
    '@scope/name/deep': 'package @scope/name',
    constructor: 'package constructor',
    'fs/promises': 'builtin fs/promises',
    'node:test': 'builtin test',
    'virtual:routes': 'unseen',
    '$app/state': 'unseen',
    'https://example.com/a.js': 'unseen',
    './routes.gen': 'unseen',
    './dist/index.js': 'unseen',
    './lib/helper.js': 'missing',
  })
})

it('follows symlinks', () => {
  const repo = new TestRepo().write(empty('shared/a.ts', 'app/x.ts'))
  symlinkSync('../shared', join(repo.top, 'app/common'))
  symlinkSync('../shared/a.ts', join(repo.top, 'app/b.ts'))
  expectRoutes(repo, 'app/x.ts', { './common/a': 'shared/a.ts', './b.js': 'shared/a.ts' })
})

it('applies paths from the config that sets them, through a chain of extends', () => {
  const files = {
    ...empty('libs/ui/a.ts', 'libs/special.ts', 'second/b.ts', 'app/src/own.ts'),
    'config/base.json': `{ // aliases
      "compilerOptions": { "paths": { "@x/*": ["../libs/*", "../second/*"], "@x/ui/b": ["../libs/special.ts"],
      "own/*": ["\${configDir}/src/*"], } } }`,
    'config/loop.json': { extends: './loop' },
    'app/tsconfig.json': { extends: ['@tsconfig/node20', '../config/base', '../config/loop.json'] },
    'package.json': { dependencies: { '@x/real': '1' } },
  }
  expectRoutes(files, 'app/src/x.ts', {
    '@x/ui/a.js': 'libs/ui/a.ts',
    '@x/b': 'second/b.ts',
    '@x/ui/b': 'libs/special.ts',
    'own/own': 'app/src/own.ts',
    '@x/gone': 'missing',
    '@x/real': 'package @x/real',
  })
})

it('applies baseUrl and rootDirs, from a jsconfig too', () => {
  const files = {
    ...empty('src/ui/a.js', 'src/redis.js', 'src/util.js', 'src/constants.js', 'gen/ui/b.js'),
    'jsconfig.json': { compilerOptions: { baseUrl: 'src', rootDirs: ['src', 'gen'], paths: { '*': ['types/*'] } } },
  }
  expectRoutes(files, 'src/redis.js', {
    'ui/a': 'src/ui/a.js',
    'ui/gone': 'missing',
    './ui/b': 'gen/ui/b.js',
    constants: 'src/constants.js',
    util: 'builtin util',
    redis: 'package redis',
  })
})

it('takes the aliases of the referenced project that includes the file', () => {
  const project = (folder) => ({ include: [folder], compilerOptions: { paths: { '@/*': [`./${folder}/*`] } } })
  const files = {
    ...empty('web/a.ts', 'api/a.ts'),
    'tsconfig.json': { files: [], references: [{ path: './tsconfig.web.json' }, { path: './tsconfig.api.json' }] },
    'tsconfig.web.json': project('web'),
    'tsconfig.api.json': project('api'),
  }
  expectRoutes(files, 'web/x.ts', { '@/a': 'web/a.ts' })
  expectRoutes(files, 'api/x.ts', { '@/a': 'api/a.ts' })
})

it('knows the aliases that frameworks generate, and shrugs at a broken tsconfig', () => {
  const files = { ...empty('src/lib/a.ts', 'src/b.vue'), 'tsconfig.json': '{ nonsense', 'package.json': '[]' }
  expectRoutes(files, 'src/x.ts', {
    '$lib/a': 'src/lib/a.ts',
    '@/b.vue': 'src/b.vue',
    '~/gone': 'unseen',
    '#app': 'unseen',
  })
})

it("follows a manifest's imports, and its own name", () => {
  const imports = { '#db/*': { types: './out/db/*.d.ts', default: './out/db/*.js' }, '#fetch': 'undici' }
  const files = {
    ...empty('code/db/rows.ts', 'code/index.ts'),
    'package.json': { name: 'shop', main: 'out/index.js', exports: './out/index.js', imports },
    'tsconfig.build.json': { compilerOptions: { rootDir: 'code', outDir: 'out' } },
  }
  expectRoutes(files, 'test/x.ts', {
    '#db/rows': 'code/db/rows.ts',
    '#fetch': 'package undici',
    '#gone': 'missing',
    shop: 'code/index.ts',
    '..': 'code/index.ts',
    '../out/db/rows.js': 'code/db/rows.ts',
  })
})

const MEMBERS = {
  ...empty('packages/ui/src/index.tsx', 'packages/ui/src/parts/button.tsx', 'packages/ui/src/theme/index.ts'),
  ...empty('packages/db/src/index.ts', 'packages/db/src/pool.ts', 'packages/db/test/react/index.js'),
  'packages/ui/package.json': {
    name: '@shop/ui',
    exports: {
      '.': { browser: './dist/web.js', import: './dist/shop-ui.esm.js' },
      './*': './dist/esm/parts/*.mjs',
      './theme': { types: './dist/types/theme/index.d.ts' },
    },
  },
  'packages/db/package.json': { name: 'db', main: 'lib/index.js' },
  'packages/db/test/react/package.json': { name: 'react' },
}

it.each([
  ['npm', { 'package.json': { workspaces: ['packages/*'] } }],
  ['Yarn', { 'package.json': { workspaces: { packages: ['./packages/*/'] } } }],
  ['pnpm', { 'pnpm-workspace.yaml': "packages:\n  - 'packages/**'\n  - '!**/test/**' # fixtures\n" }],
  ['Lerna', { 'lerna.json': { packages: ['packages/*'] } }],
])('finds the source of an unbuilt %s workspace', (_, root) => {
  expectRoutes({ ...root, ...MEMBERS }, 'packages/app/x.ts', {
    '@shop/ui': 'packages/ui/src/index.tsx',
    '@shop/ui/button': 'packages/ui/src/parts/button.tsx',
    '@shop/ui/theme': 'packages/ui/src/theme/index.ts',
    db: 'packages/db/src/index.ts',
    'db/lib/pool': 'packages/db/src/pool.ts',
    'db/dist/pool.js': 'packages/db/src/pool.ts',
    'db/src/pool': 'packages/db/src/pool.ts',
    'db/gone': 'missing',
    react: 'package react',
  })
})

it('follows what a dependency says: a link, an alias, or the registry', () => {
  const dependencies = { store: 'file:../packages/db', look: 'workspace:@shop/ui@*', db: 'npm:other@1' }
  const files = {
    ...MEMBERS,
    ...empty('app/src/a.ts'),
    'package.json': { workspaces: ['packages/*', 'app'] },
    'packages/db/tsconfig.shared.json': { compilerOptions: { paths: { 'me/*': ['${configDir}/src/*'] } } },
    'app/package.json': { dependencies },
    'app/tsconfig.json': { extends: 'store/tsconfig.shared.json' },
  }
  expectRoutes(files, 'app/x.ts', {
    store: 'packages/db/src/index.ts',
    look: 'packages/ui/src/index.tsx',
    db: 'package db',
    'me/a': 'app/src/a.ts',
  })
})
