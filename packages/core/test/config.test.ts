import { existsSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { brief, findingsOfTree, TestRepo } from '@jidoka/testkit'
import { describe, expect, it } from 'vitest'
import { lines, marker } from './marker-plugin.js'

const under = (config, files = {}) => brief(findingsOfTree(marker, { 'jidoka.json': config, ...files }))

it.each([
  ['{ "rules": ', 'jidoka.json is not valid JSON'],
  ['[]', 'the top level is not valid'],
  [{ ignores: [] }, 'unknown key "ignores". Did you mean "ignore"?'],
  [{ rules: { 'mark/lung': 'off' } }, 'unknown rule "mark/lung". Did you mean "mark/long"?'],
  [{ rules: { 'mark/long': ['error', { maximum: 1 }] } }, 'unknown option "maximum" of mark/long. Did you mean "max"?'],
  [
    { rules: { 'mark/long': ['error', { max: 'many' }] } },
    '"rules > mark/long > max" is not valid. Its type is "string". Expected "integer"',
  ],
  [{ rules: { 'mark/long': 'warning' } }, /"error","warn","off"/],
  [{ overrides: [{ files: ['a'], rules: { 'mark/bat': 'off' } }] }, 'Did you mean "mark/bad"?'],
  [{ overrides: [{ rules: {} }] }, /required property "files"/],
  [{ extends: ['recomended'] }, 'Did you mean "recommended"?'],
  [{ extends: './jidoka.json' }, 'extends itself'],
  [{ plugins: ['not-installed'] }, 'Could not load the plugin "not-installed"'],
])('refuses %j and names the cause', (config, cause) => {
  expect(() => under(config)).toThrow(cause)
})

it('reads comments, trailing commas, CRLF and a byte-order mark', () => {
  expect(under('\ufeff{\r\n  // why\r\n  "rules": { "mark/bad": "warn", },\r\n}\r\n', { 'a.txt': 'BAD\n' })).toEqual([
    'warning mark/bad a.txt:1',
  ])
})

it('lets later overrides win, and keeps options when only the level changes', () => {
  const overrides = [
    { files: ['docs'], rules: { 'mark/long': 'warn' } },
    { files: ['docs/**', '!docs/a.txt'], rules: { 'mark/long': 'off' } },
  ]
  const files = { 'a.txt': lines(2), 'docs/a.txt': lines(2), 'docs/b.txt': lines(2) }
  expect(under({ rules: { 'mark/long': ['error', { max: 1 }] }, overrides }, files)).toEqual([
    'error mark/long a.txt:1',
    'warning mark/long docs/a.txt:1',
  ])
})

it('extends an installed package', () => {
  const files = {
    '.gitignore': 'node_modules\n',
    'node_modules/team/jidoka.json': { rules: { 'mark/bad': 'warn' } },
    'a.txt': 'BAD\n',
  }
  expect(under({ extends: ['recommended', 'team'] }, files)).toEqual(['warning mark/bad a.txt:1'])
})

describe('a third-party plugin', () => {
  const plugin = `import { writeFileSync } from 'node:fs'
writeFileSync(new URL('../ran', import.meta.url), '')
const checkFile = (file) => (file === 'a.txt' ? [{ file, key: '', message: 'No.', fix: 'Remove it.' }] : [])
export default { name: 'own', prefix: 'own', rules: [{ id: 'own/no', level: 'warn', why: 'Because.', checkFile }] }`
  const files = { 'own.mjs': plugin, 'jidoka.json': { plugins: ['./own.mjs'], rules: { 'own/no': 'error' } } }

  it('runs when the base names it', () => {
    expect(brief(new TestRepo(files).write({ 'a.txt': 'a\n' }).check(marker).findings)).toEqual([
      'error own/no a.txt:1',
    ])
  })

  it('is not executed when only the change names it', () => {
    const repo = new TestRepo({}).write({ ...files, 'a.txt': 'a\n' })
    expect(repo.check(marker).findings).toEqual([])
    expect(existsSync(join(repo.home, 'ran'))).toBe(false)
  })

  it('is missed aloud when it is not installed, even if the change edits the config', () => {
    const repo = new TestRepo({ 'jidoka.json': { plugins: ['absent'] } }).write({
      'jidoka.json': { plugins: ['absent'], ignore: [] },
    })
    expect(() => repo.check(marker)).toThrow('Could not load the plugin "absent"')
  })
})

it('refuses a chain of configs that doubles at each step', () => {
  const steps = Array.from({ length: 30 }, (_, at) => [
    `${at}.json`,
    { extends: at < 29 ? Array(2).fill(`./${at + 1}.json`) : [] },
  ])
  expect(() => under({ extends: './0.json' }, Object.fromEntries(steps))).toThrow('more than 1,000 configs')
})

it('takes no path through node_modules and back for an installed package', () => {
  const repo = new TestRepo({ 'jidoka.json': { extends: './node_modules/../../outside.json' } })
  writeFileSync(join(repo.top, '../outside.json'), '{}')
  expect(() => repo.check(marker, { all: true })).toThrow('which was not found')
})
