import { join } from 'node:path'
import { CHECKOUT, TestRepo } from '@jidoka/testkit'
import spawn from 'cross-spawn'
import { expect } from 'vitest'

// What ships is tested as users get it: installed into an empty project outside the checkout.

export const env = {
  ...Object.fromEntries(
    Object.entries(process.env).filter(([name]) => !/^(npm_(package|lifecycle|config_local)|GIT_)/i.test(name)),
  ),
  npm_config_audit: 'false',
  npm_config_fund: 'false',
  npm_config_prefer_offline: 'true',
  // An install from git builds the same sources that the checkout has just built.
  TURBO_CACHE_DIR: join(CHECKOUT, '.turbo/cache'),
}

export function npm(cwd, ...args) {
  const { status, stdout, stderr } = spawn.sync('npm', args, { cwd, env, encoding: 'utf8' })
  if (status !== 0) throw new Error(`npm ${args.join(' ')}: ${stdout}${stderr}`)
}

export const host = (path) => join(CHECKOUT, 'node_modules', path)

const PROJECT = {
  '.gitignore': 'node_modules\n',
  'package.json': { private: true, type: 'module' },
  'jidoka.json': {
    pairs: { files: ['guide.md'], locales: ['zh'] },
    layers: [
      { name: 'ui', files: ['ui/**'] },
      { name: 'db', files: ['db/**'] },
    ],
  },
  'ui/view.js': 'export const view = 1\n',
  'ui/view.test.js': "import { view } from './view.js'\ntest('shows', () => {\n  expect(view).toBe(1)\n})\n",
}
const SLOP = {
  'db/rows.js': "// NEW: rows\nexport { view } from '../ui/view.js'\n",
  'ui/view.test.js': "import { view } from './view.js'\ntest('shows', () => {})\n",
  'guide.md': `[a](gone.md)\n\n${'word '.repeat(1001)}\n`,
}

/** A project with slop on top of its one commit, after `npm ARGS` has installed into it. */
export function projectAfter(args, files = {}) {
  const repo = new TestRepo().write({ ...PROJECT, ...files })
  npm(repo.top, ...args)
  return repo.commit().write(SLOP)
}

const rulesIn = ({ stdout, stderr }) =>
  [
    ...new Set(
      (stdout + stderr).match(
        /\b(?:budget\/words|code\/narration|pairs\/complete|drift\/link|layers\/direction|tests\/removed)\b/g,
      ),
    ),
  ].sort()

export function inEslint(repo, specifier) {
  repo.write({ 'eslint.config.js': `import plugin from '${specifier}'\nexport default [plugin.configs.recommended]\n` })
  return rulesIn(repo.run(process.execPath, [host('eslint/bin/eslint.js'), '.']))
}

export const inRemark = (repo, specifier) =>
  rulesIn(repo.run(process.execPath, [host('remark-cli/cli.js'), 'guide.md', '--use', specifier, '--no-stdout']))

export function expectEveryHost(repo, prefix) {
  const cli = repo.run(join(repo.top, 'node_modules/.bin/jidoka'), ['check'])
  expect(cli.status).toBe(1)
  expect(rulesIn(cli)).toEqual([
    'budget/words',
    'code/narration',
    'drift/link',
    'layers/direction',
    'pairs/complete',
    'tests/removed',
  ])
  // The server loads a file of its own, and then ends with its input.
  expect(repo.run(join(repo.top, 'node_modules/.bin/jidoka'), ['lsp'], { input: '' })).toMatchObject({
    status: 1,
    stderr: '',
  })
  expect(inEslint(repo, `${prefix}/eslint`)).toEqual(['code/narration', 'layers/direction', 'tests/removed'])
  expect(inRemark(repo, `${prefix}/remark`)).toEqual(['budget/words', 'drift/link', 'pairs/complete'])
  repo.write({ '.dependency-cruiser.json': { extends: `${prefix}/dependency-cruiser` } })
  const cruise = repo.run(host('.bin/depcruise'), ['db', 'ui'])
  expect(cruise.stdout).toContain('db/rows.js → ui/view.js')
  expect(cruise.status).toBe(1)
}
