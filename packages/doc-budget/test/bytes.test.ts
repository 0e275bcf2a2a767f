import { expect, it } from 'vitest'
import { filesOf, onlyRule } from './helpers.js'

const { inChange, inTree } = onlyRule('bytes')
const bulk = (bytes) => 'x'.repeat(bytes)

it.each([
  ['code block', `\`\`\`\n${bulk(21000)}\n\`\`\`\n`],
  ['HTML or comment', `<!-- ${bulk(21000)} -->\n`],
  ['front matter', `---\nnote: ${bulk(21000)}\n---\n`],
  ['paragraph', `![logo](data:image/png;base64,${bulk(21000)})\n`],
])('finds bulk hidden in a %s', (kind, text) => {
  expect(inChange({}, { 'a.md': text })).toMatchObject([
    { severity: 'error', fix: expect.stringContaining(`Start with the ${kind} at line 1`) },
  ])
})

it('follows the word budget, and measures UTF-8 with LF line ends', () => {
  const files = {
    'jidoka.json': { rules: { 'budget/words': ['error', { max: 5 }] } },
    'crlf.md': '#\r\n'.repeat(50),
    'utf16.md': Buffer.from(`\ufeff${bulk(100)}`, 'utf16le'),
    'over.md': bulk(101),
    'wide.md': 'é'.repeat(51),
    'CHANGELOG.md': bulk(500),
  }
  expect(filesOf(inTree(files))).toEqual(['over.md', 'wide.md'])
})

it('lets a large doc shrink but not grow where the config sets the limit', () => {
  const base = {
    'jidoka.json': { rules: { 'budget/bytes': ['error', { perWord: 20 }] } },
    'a.md': bulk(22000),
    'b.md': bulk(23000),
  }
  expect(filesOf(inChange(base, { 'a.md': bulk(21000), 'b.md': bulk(23001) }))).toEqual(['b.md'])
})

it('blocks a doc too large to read', () => {
  expect(filesOf(inChange({}, { 'a.md': bulk(11 * 1024 * 1024) }))).toEqual(['a.md'])
})
