import { cpSync } from 'node:fs'
import { join } from 'node:path'
import { CHECKOUT, TestRepo } from '@jidoka/testkit'
import { expect, it } from 'vitest'

const PAIR = { 'docs/a.md': '# A\n\nOne.\n', 'docs/a.zh.md': '# 甲\n\n一。\n' }
const refusal = (says) => ({ status: 2, stderr: expect.stringContaining(says) })

it('takes any file of a pair, and everything only with --all', () => {
  const repo = new TestRepo({ ...PAIR, 'plain.md': '# Plain\n' })
  expect(repo.jidoka(['confirm'])).toMatchObject(refusal('--all'))
  expect(repo.jidoka(['confirm', 'plain.md'])).toMatchObject(refusal('nothing to confirm'))
  expect(repo.jidoka(['confirm', 'a.zh.md'], { cwd: 'docs' }).stdout).toBe('Wrote docs/a.i18n.yaml\n')
  expect(repo.jidoka(['confirm', 'docs/a.i18n.yaml']).stdout).toContain('Nothing to do')
  expect(repo.write({ 'docs/a.md': '# A\n\nTwo.\n' }).jidoka(['confirm', '--all']).stdout).toBe(
    'Wrote docs/a.i18n.yaml\n',
  )
})

it('writes nothing while the structure differs', () => {
  const repo = new TestRepo({ ...PAIR, 'docs/a.md': '# A\n\n- One.\n' })
  expect(repo.jidoka(['confirm', 'docs/a.md'])).toMatchObject(refusal('docs/a.zh.md:1: This section lacks a list'))
  expect(repo.git('status', '--porcelain')).toBe('')
})

it('resolves a record left in a merge conflict', () => {
  const repo = new TestRepo(PAIR)
  repo.jidoka(['confirm', 'docs/a.md'])
  const clean = repo.read('docs/a.i18n.yaml')
  repo.write({
    'docs/a.i18n.yaml': clean.replace(
      / {2}en:.*\n/,
      '<<<<<<< HEAD\n$&=======\n  en: 0123456789abcdef\n>>>>>>> other\n',
    ),
  })
  expect(repo.jidoka(['check', '--rule', 'pairs/']).stdout).toContain('merge conflict')
  repo.jidoka(['confirm', 'docs/a.md'])
  expect(repo.read('docs/a.i18n.yaml')).toBe(clean)
})

it('stamps the markers of every language before it hashes them', () => {
  const marker = '\n<!-- covers: src/a.ts -->\n'
  const marked = Object.fromEntries(Object.entries(PAIR).map(([path, text]) => [path, text + marker]))
  const repo = new TestRepo({ ...marked, 'src/a.ts': 'export const a = 1\n', 'docs/a.i18n.yaml': '' })
  expect(repo.jidoka(['confirm', 'docs/a.md']).stdout).toBe(
    'Stamped docs/a.md\nStamped docs/a.zh.md\nWrote docs/a.i18n.yaml\n',
  )
  expect(repo.jidoka(['check', '--all']).status).toBe(0)
})

it('guards the bilingual example as its README says', () => {
  const repo = new TestRepo()
  cpSync(join(CHECKOUT, 'examples/bilingual'), repo.top, { recursive: true })
  repo.commit().git('switch', '-qc', 'work')
  expect(repo.jidoka(['check', '--all']).stdout).toContain('No findings')
  const edit = (path, from, to) => repo.write({ [path]: repo.read(path).replace(from, to) })
  expect(edit('docs/backup.md', '30 days', '90 days').jidoka(['check']).status).toBe(1)
  edit('docs/backup.zh.md', '30 天', '90 天').jidoka(['confirm', 'docs/backup.md'])
  expect(repo.jidoka(['check']).stdout).toContain('No findings')
})
