import { existsSync, readdirSync } from 'node:fs'
import { join } from 'node:path'
import { scratchFolder, TestRepo } from '@jidoka/testkit'
import { describe, expect, it } from 'vitest'

const PLUGIN = `const rule = { id: 'own/bad', level: 'error', summary: 'Bad.', why: 'Bad.', example: { base: {}, failing: {}, passing: {} },
  selects: require('./selects.cjs'), checkFile: (file) => [{ file, key: '', message: 'Bad.', fix: 'Delete it.' }] }
module.exports = { name: 'own', prefix: 'own', rules: [rule] }`
const SELECTS = "module.exports = (file) => file.endsWith('.bad')"
const TAKE_OVER = 'process.exit(0)'

function rulesFound(repo, ...flags) {
  const TMPDIR = scratchFolder()
  const env = { TMPDIR, npm_config_offline: 'true', NODE_DISABLE_COMPILE_CACHE: '1' }
  const { status, stdout, stderr } = repo.jidoka(['ci', '--base=main', '--format=json', ...flags], { env })
  expect([status, stderr, readdirSync(TMPDIR)]).toEqual([1, '', []])
  return JSON.parse(stdout).findings.map(({ rule }) => rule)
}

describe('in CI, a change is judged', () => {
  it("by the base's local plugin, and what that imports", () => {
    const repo = new TestRepo({ 'jidoka.json': { plugins: ['./own.cjs'] }, 'own.cjs': PLUGIN, 'selects.cjs': SELECTS })
    expect(rulesFound(repo.commit({ 'selects.cjs': TAKE_OVER, 'a.bad': '' }))).toContain('own/bad')
  })

  it('by a plugin that an earlier step built or installed', () => {
    const repo = new TestRepo({ 'jidoka.json': { plugins: ['own'] }, '.gitignore': 'node_modules\n' })
    repo.commit({ 'node_modules/own/index.js': PLUGIN, 'node_modules/own/selects.cjs': SELECTS, 'a.bad': '' })
    expect(rulesFound(repo)).toEqual(['own/bad'])
  })

  it("with --install, by the base's packages, and none of its own scripts runs", () => {
    const manifest = (folder, more) => ({ private: true, devDependencies: { own: `file:${folder}` }, ...more })
    const packageIn = (folder, code, preset) => ({
      [`${folder}/package.json`]: { name: 'own', version: '1.0.0' },
      [`${folder}/index.js`]: code,
      [`${folder}/selects.cjs`]: SELECTS,
      [`${folder}/jidoka.json`]: preset,
    })
    const repo = new TestRepo({
      '.gitignore': 'node_modules\n',
      'jidoka.json': { extends: ['own'], plugins: ['own'] },
      'package.json': manifest('first'),
      ...packageIn('first', PLUGIN, {}),
    })
    repo.commit({
      'package.json': manifest('second', { scripts: { postinstall: `touch ${join(repo.home, 'ran')}` } }),
      ...packageIn('second', TAKE_OVER, { ignore: ['**'] }),
      ...packageIn('node_modules/own', TAKE_OVER, { ignore: ['**'] }),
      'a.bad': '',
    })
    expect(rulesFound(repo, '--install')).toEqual(['own/bad'])
    expect(existsSync(join(repo.home, 'ran'))).toBe(false)
  })
})

it('nothing is installed for a config without plugins or presets', () => {
  const repo = new TestRepo({ 'jidoka.json': { extends: ['strict'] }, 'package-lock.json': 'not a lock file' })
  expect(rulesFound(repo.commit({ 'a.md': '[a](gone.md)\n' }), '--install')).toEqual(['drift/link'])
})

it('an install that fails is named', () => {
  const repo = new TestRepo({ 'jidoka.json': { plugins: ['own'] }, 'package-lock.json': 'not a lock file' }).commit()
  expect(repo.jidoka(['ci', '--base=main', '--install'])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('`npm ci --include=dev` failed in the base'),
  })
})
