import { createHash } from 'node:crypto'
import { TestRepo } from '@jidoka/testkit'
import { expect, it } from 'vitest'
import { confirm, EN, findings, PAIR } from './helpers.js'

const hash = (text) => createHash('sha256').update(text).digest('hex').slice(0, 16)
const recordOf = (files, doc = 'a.md') =>
  confirm(new TestRepo().write(files), doc).read(doc.replace('.md', '.i18n.yaml'))

it('keys sections by their ancestors, and numbers repeats', () => {
  const text = '---\nid: 1\n---\n\n# A & B!\n\n## Run `it`\n\n### 例\n\n## Run it\n\n# C\n'
  expect(recordOf({ 'a.md': text, 'a.zh.md': text }).match(/^\/.*(?=:)/gm)).toEqual([
    '/',
    '/a-b',
    '/a-b/run-it',
    '/a-b/run-it/section',
    '/a-b/run-it~2',
    '/c',
  ])
})

it('hashes prose with links to pairs rewritten, and without code or generated regions', () => {
  const [begin, end] = ['<!-- BEGIN GENERATED x -->', '<!-- END GENERATED x -->']
  const page = (to) =>
    `# T\n\n[b](${to}?q#f "t") [c](c.md) [d]\n\n\`\`\`\ncode\n\`\`\`\n\n${begin}\n\nmade\n\n${end}\n\n[d]: <${to}>\n`
  const files = {
    'd/a.md': page('../b.md'),
    'd/a.zh.md': page('../b.zh.md'),
    'b.md': '',
    'b.zh.md': '',
    'b.i18n.yaml': '',
  }
  const target = 'dsh-translation-target:b.md'
  const expected = hash(`# T\n[b](${target}?q#f "t") [c](c.md) [d]\n${begin}\n${end}\n[d]: <${target}>`)
  expect(recordOf({ ...files, 'd/c.md': '' }, 'd/a.md')).toContain(`/t:\n  en: ${expected}\n  zh: ${expected}\n`)
})

it('writes a first record that holds, and keeps comments and the whole-file form', () => {
  const repo = confirm(new TestRepo().write(PAIR))
  expect(findings(repo, '', { all: true })).toEqual([])
  const first = repo.read('a.i18n.yaml')
  const commented = `# top\n${first.replace('/shop/ship:', '# why\n/shop/ship:')}# end\n`
  expect(
    confirm(repo.write({ 'a.i18n.yaml': commented.replace(/en: \w+/, `en: ${hash('')}`) })).read('a.i18n.yaml'),
  ).toBe(commented)

  const blobs = (hashOf) => `# top\na.md: ${hashOf('a.md')}\na.zh.md: ${hashOf('a.zh.md')}\n`
  confirm(repo.write({ 'a.i18n.yaml': blobs(() => '0'.repeat(40)) }))
  expect(repo.read('a.i18n.yaml')).toBe(blobs((path) => repo.git('hash-object', path)))
})

it('names the locales as configured', () => {
  const config = { pairs: { files: ['*.md'], locales: ['en', 'pt-BR'], defaultLocale: 'de' } }
  const record = recordOf({ 'jidoka.json': config, 'a.md': '# A', 'a.en.md': '# B', 'a.pt-BR.md': '# C' })
  expect(record).toContain(`/a:\n  de: ${hash('# A')}\n  en: ${hash('# B')}\n  pt-BR: ${hash('# C')}\n`)
})

it('refuses a locale that is none', () => {
  const repo = new TestRepo().write({ 'jidoka.json': { pairs: { locales: ['../x'] } }, 'a.md': EN })
  expect(() => findings(repo, '', { all: true })).toThrow(/"..\/x" in pairs is not a locale/)
})
