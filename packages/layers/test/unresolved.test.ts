import { expect, it } from 'vitest'
import { briefly, changed, using } from './support.js'

const manifest = (dependencies, more = {}) => ({ 'package.json': { dependencies, ...more } })
const BASE = {
  ...manifest({ zod: '^4' }),
  'src/users.ts': 'export const users = []\n',
  'src/a.ts': using('./users.js', 'zod'),
}
const fixesOf = (head) => changed(BASE, head).map(({ file, line, fix }) => `${file}:${line} ${fix}`)

it('names the nearest file or package', () => {
  expect(fixesOf({ 'src/b.ts': using('./Users', '../lib/users.js', 'zodd') })).toEqual([
    expect.stringMatching(/^src\/b.ts:1 Did you mean '.\/users'/),
    expect.stringMatching(/^src\/b.ts:2 Did you mean '.\/users.js'/),
    expect.stringMatching(/^src\/b.ts:3 Did you mean zod\?/),
  ])
})

it('finds the untouched import that a rename or a deletion breaks', () => {
  expect(fixesOf({ 'src/users.ts': null, 'src/db/people.ts': BASE['src/users.ts'] })).toEqual([
    "src/a.ts:1 It led to the file that is now src/db/people.ts: import './db/people.js'.",
  ])
  expect(fixesOf({ 'src/users.ts': null })).toEqual([expect.stringContaining('This change deletes src/users.ts')])
})

it('finds an import that reached a deleted file under another name', () => {
  const base = {
    ...BASE,
    'src/a.ts': using('people'),
    'tsconfig.json': { compilerOptions: { paths: { people: ['./src/users.ts'] } } },
  }
  expect(briefly(base, { 'src/users.ts': null })).toEqual(['warning layers/unresolved src/a.ts:1'])
})

it('finds the untouched import that an edit to a manifest or a tsconfig breaks', () => {
  expect(briefly(BASE, manifest({}))).toEqual(['warning layers/unresolved src/a.ts:2'])
  const alias = (folder) => ({ 'tsconfig.json': { compilerOptions: { paths: { 'app/*': [`./${folder}/*`] } } } })
  expect(briefly({ ...BASE, ...alias('src'), 'b.ts': using('app/users') }, alias('lib'))).toEqual([
    'warning layers/unresolved b.ts:1',
  ])
})

it('is silent on all that something accounts for', () => {
  const base = {
    ...manifest(
      { '@types/scope__typed': '1', '@docusaurus/core': '3' },
      { name: 'self', peerDependencies: { peer: '1' } },
    ),
    '.gitignore': 'generated/\ndist/\n',
    'app/package.json': {},
    'app/vite.config.js': "export default { resolve: { alias: { '@parts': '/x', helpers: '/y' } } }\n",
    'types.d.ts': "declare module 'virtual-icons/*'\n",
  }
  const specifiers = ['peer', 'self', '@scope/typed', '@theme/Layout', '@parts/button', 'helpers', 'virtual-icons/home']
  const head = {
    'app/a.ts': using(...specifiers, 'node:fs', 'astro:content', './generated/client', './$types', './dist/index.js'),
    'app/optional.cjs': "try { require('fsevents') } catch {}\n",
    'app/fixtures/b.ts': using('./gone', 'anything'),
  }
  expect(briefly(base, head)).toEqual([])
})

it('says nothing of packages without a manifest, nor of an old dead import that moves', () => {
  const text = (specifier) => using(specifier) + '// Long enough to be followed.\n'.repeat(5)
  expect(
    briefly({ 'a.ts': text('./gone') }, { 'a.ts': null, 'src/a.ts': text('../gone'), 'b.ts': using('zod') }),
  ).toEqual([])
})
