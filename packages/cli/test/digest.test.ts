import { TestRepo } from '@jidoka/testkit'
import { expect, it } from 'vitest'
import { prose } from '../src/report/html.js'
import { BROKEN_LINK, PROJECT, TEST, waive } from './ci-fixtures.js'

const digestOf = (repo) => repo.jidoka(['ci', '--base=main', '--format=markdown']).stdout
const LAYERS = { layers: ['ui', 'service', 'db'].map((name) => ({ name, files: [`${name}/**`] })) }
const LAYERED = {
  ...PROJECT,
  'jidoka.json': LAYERS,
  'package.json': { dependencies: { old: '1.0.0' } },
  'ui/a.js': "export * from '../service/s.js'\n",
  'service/s.js': 'export const s = 1\n',
  'db/d.js': 'export const d = 1\n',
}

it('says nothing of a change with nothing to read', () => {
  const more = { 'ui/b.js': "export * from '../service/s.js'\n", 'package.json': { dependencies: { old: '2.0.0' } } }
  const digest = digestOf(new TestRepo({ ...LAYERED, 'ui/b.js': '' }).commit(more))
  expect(digest).toBe('')
})

it('lists approval first, then checks with before beside after, then what is new', () => {
  const repo = new TestRepo(LAYERED).write({
    ...BROKEN_LINK,
    'half.test.js': TEST.replace('toBe(2)', 'toBeDefined()'),
    'package.json': { dependencies: { old: '1.0.0', pg: '8.0.0' } },
    'ui/a.js':
      "// eslint-disable-next-line no-restricted-imports -- the pool is shared with the worker\nimport 'pg'\nexport * from '../db/d.js'\n",
  })
  const digest = digestOf(waive(repo, 'guide.md').commit())
  expect(digest.match(/(?<=<h3>).*(?=<)/g)).toEqual([
    'Awaiting approval',
    'Checks lost or changed',
    'New edges between layers',
    'New suppressions',
    'New dependencies',
  ])
  expect(digest).toMatch(/<td>[^\n]*toBe\(2\)[^\n]*<\/td><td>[^\n]*toBeDefined/)
  expect(digest).toContain('<code>ui</code> now imports <code>db</code>')
  expect(digest).toContain('<code>package.json</code>: <code>pg</code></p>')

  const [id] = /(?<=jidoka-approve:)\w+/.exec(digest)
  const approved = repo.jidoka(['ci', '--base=main', '--format=markdown', '--approve', id]).stdout
  expect(approved).toMatch(/<h3>Waivers[^]*Agreed[^]*plan\.md/)
  expect(approved).not.toContain('Awaiting')
})

it('lists a suppression once, and none that is an assertion', () => {
  const digest = digestOf(
    new TestRepo(PROJECT).commit({
      'half.js': `// eslint-disable-next-line no-var\n${PROJECT['half.js']}`,
      'half.test.js': `${TEST}// @ts-expect-error: half takes no text at all\nhalf('4')\n`,
    }),
  )
  expect(digest.match(/<h3>.*<\/h3>|half[.\w]+:\d+/g)).toEqual(['<h3>New suppressions</h3>', 'half.js:1'])
})

it.each([
  '@all and @org/team',
  'fixes #1, !2, &3, $4, %5, ~bug, GH-6, ABC-7 and org/repo#8',
  'x\n/merge\n\n/approve',
  '<img src=x> </code> <!-- gate -->',
  '![a](b) [c][d] https://example.com www.example.com me@example.com',
  ':tada: 94e1f25 `@a` ` @b',
])('keeps %j as text', (text) => {
  const html = prose(text)
  expect(html).not.toContain('\n')
  expect(html.replace(/<code>[^<>]*<\/code>|<br>/g, '')).toMatch(/^[a-z ,:]*$/)
})
