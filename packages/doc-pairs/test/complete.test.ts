import { TestRepo } from '@jidoka/testkit'
import { expect, it } from 'vitest'
import { confirmed, EN, findings, reset, ZH } from './helpers.js'

const CONFIG = { 'jidoka.json': { pairs: { files: ['docs/**'], locales: ['zh', 'ja'] } } }
const missing = (repo, scope?) =>
  findings(repo, 'complete', scope).map(
    ({ file, message }) => `${file}: ${/but (.*) (?:is|are) missing/.exec(message)[1]}`,
  )

it('blocks the loss of any file of a pair, with no config, but not of all', () => {
  const repo = confirmed()
  const without = (...paths) => missing(reset(repo).write(Object.fromEntries(paths.map((path) => [path, null]))))
  expect(without('a.zh.md')).toEqual(['a.md: a.zh.md'])
  expect(without('a.md')).toEqual(['a.zh.md: a.md'])
  expect(without('a.i18n.yaml')).toEqual(['a.md: a.i18n.yaml'])
  expect(without('a.zh.md', 'a.i18n.yaml')).toEqual(['a.md: a.zh.md and a.i18n.yaml'])
  expect(without('a.md', 'a.zh.md')).toEqual(['a.i18n.yaml: a.md and a.zh.md'])
  expect(without('a.md', 'a.zh.md', 'a.i18n.yaml')).toEqual([])
})

it('wants all three files renamed together', () => {
  const repo = confirmed()
  const record = repo.read('a.i18n.yaml')
  expect(missing(repo.write({ 'a.md': null, 'b.md': EN }))).toEqual(['a.zh.md: a.md', 'b.md: b.zh.md and b.i18n.yaml'])
  expect(missing(repo.write({ 'a.zh.md': null, 'b.zh.md': ZH, 'a.i18n.yaml': null, 'b.i18n.yaml': record }))).toEqual(
    [],
  )
})

it('wants every locale for a new doc, and leaves an old one to --all', () => {
  const repo = new TestRepo({ ...CONFIG, 'docs/old.md': '# Old\n' })
  repo.write({ 'docs/old.md': '# Older\n', 'docs/node.js.mdx': '# New\n', 'free.md': '# Free\n' })
  expect(missing(repo)).toEqual([
    'docs/node.js.mdx: docs/node.js.zh.mdx, docs/node.js.ja.mdx and docs/node.js.i18n.yaml',
  ])
  expect(missing(repo, { all: true })).toHaveLength(2)
})

it("leaves alone an app's strings, and translations that nobody paired", () => {
  const repo = new TestRepo({}).write({ 'strings.i18n.yaml': 'hello: Hello\n', 'a.md': EN, 'a.zh.md': '# 旧\n' })
  expect(findings(repo, '')).toEqual([])
})
