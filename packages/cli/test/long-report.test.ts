import { TestRepo } from '@jidoka/testkit'
import { describe, expect, it } from 'vitest'

const many = (count, entry) => Object.fromEntries(Array.from({ length: count }, (_, index) => entry(index)))
const FILES = {
  'a.md': 'word '.repeat(1200),
  'a.js': '// a line\n'.repeat(801),
  'src/main.js': 'start()\n',
  ...many(30, (index) => [`b${index}.md`, `See \`src/none${index}.js\`.\n`]),
  ...many(8, (index) => [`z${index}.md`, 'See [it](none.md).\n']),
}
const countOf = (text, pattern) => text.match(pattern)?.length ?? 0

describe.each(['text', 'agent'])('a long %s report', (format) => {
  const report = (repo, ...flags) => repo.jidoka(['check', '--format', format, ...flags]).stdout

  it('leads with what is broken, keeps every error and samples the warnings', () => {
    const text = report(new TestRepo(FILES), '--all')
    const rules = [...new Set(text.match(/\b(?:drift|budget|code)\/[a-z-]+/g))]
    expect(rules).toEqual(['drift/link', 'budget/words', 'drift/path', 'code/file-size'])
    expect(countOf(text, /z\d\.md:1/g)).toBe(8)
    expect(countOf(text, /b\d+\.md:1/g)).toBe(3)
    expect(text).toContain('27 more warnings of drift/path')
    expect(text).toContain('9 errors and 31 warnings')
  })

  it('shows every finding of one rule, and of a change', () => {
    expect(countOf(report(new TestRepo(FILES), '--all', '--rule', 'drift/path'), /b\d+\.md:1/g)).toBe(30)
    expect(countOf(report(new TestRepo({ 'README.md': '# Shop\n' }).write(FILES)), /b\d+\.md:1/g)).toBe(30)
  })
})
