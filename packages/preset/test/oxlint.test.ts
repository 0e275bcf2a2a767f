import { mkdirSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { CHECKOUT, TestRepo } from '@jidoka/testkit'
import { expect, it } from 'vitest'

const LAYERS = [
  { name: 'ui', files: ['ui/**'] },
  { name: 'db', files: ['db/**'] },
]
const UPWARD = "export { view } from '../ui/view.js'\n"
const TEST = "import { view } from './view.js'\n\ntest('shows', () => {\n  expect(view).toBe(1)\n})\n"
const PROJECT = {
  '.gitignore': 'node_modules\n.oxlintrc.json\n',
  'jidoka.json': { layers: LAYERS },
  'ui/view.ts': 'export const view = 1\n',
  'ui/view.test.ts': TEST,
}
const RECOMMENDED = { extends: ['./node_modules/jidoka/dist/oxlint-recommended.json'] }

/** A repository with this checkout linked in, as `jidoka` and as the single plugins. */
function project(files) {
  const repo = new TestRepo({ ...PROJECT, ...files })
  mkdirSync(join(repo.top, 'node_modules'))
  symlinkSync(CHECKOUT, join(repo.top, 'node_modules/jidoka'), 'junction')
  symlinkSync(join(CHECKOUT, 'node_modules/@jidoka'), join(repo.top, 'node_modules/@jidoka'), 'junction')
  return repo
}

function oxlint(repo, config) {
  repo.write({ '.oxlintrc.json': { ...config, categories: { correctness: 'off' } } })
  const { stdout, stderr } = repo.run('oxlint', ['--format', 'json'])
  expect(stdout + stderr).toMatch(/^\{/)
  return JSON.parse(stdout)
    .diagnostics.map(({ code, severity, filename, message, labels: [label] }) => ({
      title: `${severity} ${code} ${filename}:${label?.span.line}`,
      message,
      marked:
        label && Buffer.from(repo.read(filename)).subarray(label.span.offset).subarray(0, label.span.length).toString(),
    }))
    .sort((a, b) => a.title.localeCompare(b.title))
}
const titlesOf = (diagnostics) => diagnostics.map(({ title }) => title)

it('reports what check --all does, at the same place and with the fix in the message', () => {
  const repo = project({ 'db/a.ts': `\ufeff/* 😀 */ ${UPWARD}`, 'db/b.ts': `// 中\r\n${UPWARD}` })
  const { findings } = JSON.parse(repo.jidoka(['check', '--all', '--rule', 'layers/', '--format', 'json']).stdout)
  expect(findings).toHaveLength(2)
  expect(oxlint(repo, RECOMMENDED)).toEqual(
    findings.map(({ rule, file, line, message, fix }) => ({
      title: `error jidoka(${rule}) ${file}:${line}`,
      message: `${message} ${fix}`,
      marked: "'../ui/view.js'",
    })),
  )
})

it('warns of the tests of a file that was emptied', () => {
  const repo = project().write({ 'ui/view.test.ts': '' })
  expect(titlesOf(oxlint(repo, RECOMMENDED))).toEqual(['warning jidoka(tests/removed) ui/view.test.ts:1'])
})

it('honours waivers', () => {
  const repo = project().write({ 'db/a.ts': UPWARD, 'db/b.ts': UPWARD })
  const { findings } = JSON.parse(repo.jidoka(['check', '--rule', 'layers/', '--format', 'json']).stdout)
  expect(repo.jidoka(['waive', findings[0].fingerprint, '--reason', 'The view moves down next week.']).status).toBe(0)
  expect(titlesOf(oxlint(repo, RECOMMENDED)).filter((title) => title.includes('layers/'))).toEqual([
    'error jidoka(layers/direction) db/b.ts:1',
  ])
})

it('shows a rule that jidoka.json lowers as a warning, in the files where that rule of warnings is on', () => {
  const files = Object.fromEntries([...'abc'].map((name) => [`db/${name}.ts`, UPWARD]))
  const repo = project({ ...files, 'jidoka.json': { layers: LAYERS, rules: { 'layers/direction': 'warn' } } })
  const overrides = [{ files: ['db/[ac].ts'], rules: { 'jidoka/layers/warnings': 'off' } }]
  expect(titlesOf(oxlint(repo, { ...RECOMMENDED, overrides }))).toEqual([
    'error jidoka(layers/direction) db/a.ts:1',
    'error jidoka(layers/direction) db/c.ts:1',
    'warning jidoka(layers/warnings) db/b.ts:1',
  ])
})

it('runs the single plugins under their own ids, with options', () => {
  const repo = project().write({
    'db/a.ts': `${UPWARD}export const a = 1\n`,
    'ui/view.test.ts': "test('shows', () => {})\n",
  })
  const names = { layers: 'layers', tests: 'test-guard', code: 'code-slop' }
  const config = {
    jsPlugins: Object.entries(names).map(([name, plugin]) => ({ name, specifier: `@jidoka/${plugin}/eslint` })),
    rules: { 'layers/direction': 'error', 'tests/removed': 'warn', 'code/file-size': ['warn', { maxLines: 1 }] },
  }
  expect(titlesOf(oxlint(repo, config))).toEqual([
    'error layers(direction) db/a.ts:1',
    'warning code(file-size) db/a.ts:1',
    'warning tests(removed) ui/view.test.ts:1',
  ])
})
