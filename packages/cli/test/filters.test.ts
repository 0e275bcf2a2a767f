import { TestRepo } from '@jidoka/testkit'
import { expect, it } from 'vitest'

function filtered(clean, files) {
  const repo = new TestRepo({ '.gitattributes': 'a.* filter=mine\n' })
  repo.git('config', 'filter.mine.clean', clean)
  return repo.commit(files)
}

const reportOf = (repo, ...flags) =>
  JSON.parse(repo.jidoka(['check', '--base', 'HEAD', '--format', 'json', ...flags]).stdout)
const test = (...checks) => `import { f } from './f.js'\ntest('f', () => {\n${checks.join('\n')}\n})\n`
const [ONE, TWO] = ['expect(f(1)).toBe(1)', 'expect(f(2)).toBe(2)']

it.each([
  ['sed s/secret/hidden/', 'error'],
  ['gzip -n', 'warning'],
  ['tr a-z n-za-m', 'warning'],
])('reports a cut in a test behind the filter %s', (clean, severity) => {
  const repo = filtered(clean, { 'a.test.js': test(ONE, TWO, '// secret') }).write({
    'a.test.js': test(ONE, '// secret'),
  })
  expect(reportOf(repo).findings).toMatchObject([{ rule: 'tests/removed', severity, file: 'a.test.js' }])
})

it('lists a document that is not stored as text', () => {
  const repo = filtered('gzip -n', { 'a.md': '# A\n' }).write({ 'a.md': '# A\n\n[b](gone.md)\n' })
  expect(reportOf(repo).skipped).toMatchObject([{ file: 'a.md' }])
})

it('fixes no file whose text on disk is not the one that was judged', () => {
  const text = '# A\n\nA local note.\n\n[b](b.md)\n'
  const repo = filtered('grep -v local', { 'a.md': text, 'b.md': '# B\n' }).write({ 'b.md': null, 'c.md': '# B\n' })
  expect(reportOf(repo, '--fix').findings).toMatchObject([{ rule: 'drift/link', file: 'a.md' }])
  expect(repo.read('a.md')).toBe(text)
})
