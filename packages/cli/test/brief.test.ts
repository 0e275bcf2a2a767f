import { TestRepo } from '@jidoka/testkit'
import { expect, it } from 'vitest'

const glossary = [
  { en: 'cache', zh: '缓存', avoid: ['快取'] },
  { en: 'queue', zh: '队列' },
]

function confirmed(en, zh) {
  const repo = new TestRepo({ 'jidoka.json': { pairs: { glossary } }, 'a.md': en, 'a.zh.md': zh })
  repo.jidoka(['confirm', 'a.md'])
  return repo.commit()
}

it('shows a committed change, the other side and the terms of that section alone', () => {
  const repo = confirmed('# A\n\nA queue.\n\n## B\n\nA cache.\n', '# 甲\n\n队列。\n\n## 乙\n\n缓存。\n')
  expect(repo.jidoka(['brief', 'a.md']).stdout).toBe('a.md is in step.\n')
  const { stdout } = repo
    .commit({ 'a.md': repo.read('a.md').replace('A cache', 'Two caches') })
    .jidoka(['brief', 'a.zh.md'])
  expect(stdout).toContain('-A cache.\n+Two caches.\n')
  expect(stdout).toContain('a.zh.md:5-7 reads:\n\n```markdown\n## 乙\n\n缓存。\n```')
  expect(stdout).toContain('- cache → 缓存; avoid: 快取')
  expect(stdout).not.toMatch(/queue|队列/)
})

it('narrows a long section to the paragraph that changed', () => {
  const paragraphs = (word) => Array.from({ length: 30 }, (_, index) => `${word} ${index}.\n`).join('\n')
  const repo = confirmed(paragraphs('Step'), paragraphs('步骤'))
  const { stdout } = repo.write({ 'a.md': paragraphs('Step').replace('Step 7.', 'Stage 7.') }).jidoka(['brief', 'a.md'])
  expect(stdout).toContain('a.zh.md:15 reads:')
  expect(stdout.match(/步骤.*/g)).toEqual(['步骤 7.'])
})

it('refuses a document that is not paired', () => {
  expect(new TestRepo({ 'a.md': '# A\n' }).jidoka(['brief', 'a.md'])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('a.md is not a paired document'),
  })
})
