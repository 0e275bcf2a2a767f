import { execFileSync } from 'node:child_process'
import { cpSync, existsSync, mkdtempSync, readdirSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { CHECKOUT, TestRepo } from '@jidoka/testkit'
import { afterAll, beforeAll, describe, expect, it } from 'vitest'

// What ships is tested as users get it: installed by npm into an empty project outside the checkout.

const TARBALLS = mkdtempSync(join(tmpdir(), 'jidoka-tarballs-'))
const env = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !/^(npm_(package|lifecycle|config_local)|GIT_)/.test(name)),
)
const npm = (cwd, ...args) => execFileSync('npm', args, { cwd, env, encoding: 'utf8', stdio: 'pipe' })
const tarballOf = (name) =>
  join(
    TARBALLS,
    readdirSync(TARBALLS).find((file) => new RegExp(`^${name}-\\d`).test(file)),
  )
const workspaces = (...names) => names.map((name) => tarballOf(`jidoka-${name}`))
const host = (path) => join(CHECKOUT, 'node_modules', path)

beforeAll(() => {
  npm(CHECKOUT, 'pack', '--workspaces', '--ignore-scripts', '--pack-destination', TARBALLS)
})
afterAll(() => rmSync(TARBALLS, { recursive: true }))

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

function projectWith(...specifiers) {
  const repo = new TestRepo().write(PROJECT)
  npm(repo.top, 'install', '--no-audit', '--no-fund', '--prefer-offline', ...specifiers)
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

function inEslint(repo, specifier) {
  repo.write({ 'eslint.config.js': `import plugin from '${specifier}'\nexport default [plugin.configs.recommended]\n` })
  return rulesIn(repo.run(process.execPath, [host('eslint/bin/eslint.js'), '.']))
}

const inRemark = (repo, specifier) =>
  rulesIn(repo.run(process.execPath, [host('remark-cli/cli.js'), 'guide.md', '--use', specifier, '--no-stdout']))

function expectEveryHost(repo, prefix) {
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
  expect(inEslint(repo, `${prefix}/eslint`)).toEqual(['code/narration', 'layers/direction', 'tests/removed'])
  expect(inRemark(repo, `${prefix}/remark`)).toEqual(['budget/words', 'drift/link', 'pairs/complete'])
  repo.write({ '.dependency-cruiser.json': { extends: `${prefix}/dependency-cruiser` } })
  const cruise = repo.run(host('.bin/depcruise'), ['db', 'ui'])
  expect(cruise.stdout).toContain('db/rows.js → ui/view.js')
  expect(cruise.status).toBe(1)
}

it('installs from a git URL, with types', { timeout: 900_000 }, () => {
  const source = new TestRepo()
  const files = execFileSync('git', ['ls-files', '-z', '--cached', '--others', '--exclude-standard'], {
    cwd: CHECKOUT,
    encoding: 'utf8',
  })
  for (const path of files.split('\0').filter((path) => path && existsSync(join(CHECKOUT, path))))
    cpSync(join(CHECKOUT, path), join(source.top, path))
  const repo = projectWith(`git+${pathToFileURL(source.commit().top)}`)
  expectEveryHost(repo, 'jidoka')

  repo.write({
    'use.ts': `import { defineRule } from 'jidoka'
import cruiser from 'jidoka/dependency-cruiser'
import eslint from 'jidoka/eslint'
import remark from 'jidoka/remark'
export const used: [object, string, number] = [cruiser, eslint.configs.recommended.name, remark.plugins.length]
defineRule({ id: 1 })`,
  })
  const types = repo.run(host('.bin/tsc'), ['--noEmit', '--strict', '--module', 'nodenext', 'use.ts'])
  expect(types.stdout.trim().split('\n')).toEqual([
    expect.stringMatching(/^use\.ts\(6,.*'number' is not assignable to type 'string'/),
  ])
})

it('installs from the tarballs of the workspaces', () => {
  const published = readdirSync(TARBALLS).filter((file) => !/testkit|tooling|bench/.test(file))
  expectEveryHost(projectWith(...published.map((file) => join(TARBALLS, file))), '@jidoka/preset')
})

describe('a plugin alone, with only its own dependencies', () => {
  it('ratchet runs in the engine', () => {
    const repo = projectWith(...workspaces('core', 'syntax', 'ratchet'))
      .commit({ 'jidoka.json': null })
      .write({
        'ui/view.js': '/* eslint-disable */\nexport const view = 1\n',
        'run.js': `import { check, Repository } from '@jidoka/core/engine'
import ratchet from '@jidoka/ratchet'
console.log(check(new Repository('.'), { plugins: [ratchet] }).findings.map(({ rule }) => rule).join())`,
      })
    expect(repo.run(process.execPath, ['run.js']).stdout).toBe('ratchet/suppression\n')
  })

  it.each([
    ['doc-budget', 'remark', 'budget/words', 'oxc-parser'],
    ['doc-drift', 'remark', 'drift/link', '@ast-grep/napi'],
    ['doc-pairs', 'remark', 'pairs/complete', 'oxc-parser'],
    ['code-slop', 'eslint', 'code/narration', 'satteri'],
    ['layers', 'eslint', 'layers/direction', 'satteri'],
    ['test-guard', 'eslint', 'tests/removed', 'satteri'],
  ])('%s runs in %s', (name, hostName, rule, unusedParser) => {
    const repo = projectWith(...workspaces('core', 'syntax', name))
    expect({ eslint: inEslint, remark: inRemark }[hostName](repo, `@jidoka/${name}/${hostName}`)).toEqual([rule])
    expect(existsSync(join(repo.top, 'node_modules', unusedParser))).toBe(false)
  })
})
