import { brief, TestRepo } from '@jidoka/testkit'
import { describe, expect, it } from 'vitest'
import plugin from '../src/index.js'
import { changed, fence, fixed, verdictOf } from './helpers.js'

const [QUEUE, WORKER] = ['export const queue = []\n', 'def work():\n    pass\n']
const FILES = {
  'app/jobs/queue.ts': QUEUE,
  'app/main.ts': 'start()\n',
  'api/src/worker.py': WORKER,
  '.gitignore': 'app/out/\n',
}
const RENAMED = { 'app/jobs/queue.ts': null, 'app/jobs/backlog.ts': QUEUE }
const TREE = fence('', 'shop/\n├── app/\n│   ├── jobs/\n│   │   └── queue.ts  # waits\n│   └── main.ts\n└── api/')

describe('drift/path', () => {
  it.each([
    [
      'a.md',
      'See `app/jobs/queue.ts:12` and `./app/jobs/queue.ts`.\n',
      'See `app/jobs/backlog.ts:12` and `./app/jobs/backlog.ts`.\n',
    ],
    ['app/docs/a.md', 'See `jobs/queue.ts` or `app/jobs/queue`.\n', 'See `jobs/backlog.ts` or `app/jobs/backlog`.\n'],
    ['a.md', 'See `jobs/queue.ts`.\n', 'See `jobs/backlog.ts`.\n'],
    ['a.md', 'Run `tsx app/jobs/queue.ts --once`.\n', 'Run `tsx app/jobs/backlog.ts --once`.\n'],
    [
      'a.md',
      fence('sh', 'tsx ./app/jobs/queue.ts > app/log.txt'),
      fence('sh', 'tsx ./app/jobs/backlog.ts > app/log.txt'),
    ],
    ['CLAUDE.md', 'Read @app/jobs/queue.ts.\n', 'Read @app/jobs/backlog.ts.\n'],
    ['a.md', TREE, TREE.replace('queue', 'backlog')],
  ])('blocks a rename and follows it in %s: %j', (doc, text, repaired) => {
    const repo = new TestRepo({ ...FILES, [doc]: text }).write(RENAMED)
    expect(repo.check(plugin).findings[0]).toMatchObject({
      severity: 'error',
      message: expect.stringContaining('app/jobs/backlog.ts'),
    })
    expect(fixed(repo, doc)).toBe(repaired)
  })

  it('follows a folder, and reports only the top of a lost branch', () => {
    const repo = new TestRepo({ ...FILES, 'a.md': 'In `app/jobs/`.\n' }).write({
      'app/jobs': null,
      'app/tasks/queue.ts': QUEUE,
    })
    expect(fixed(repo, 'a.md')).toBe('In `app/tasks/`.\n')
    expect(verdictOf({ ...FILES, 'a.md': TREE }, { 'app/jobs': null })).toEqual(['error drift/path a.md:4'])
    const indented = fence('text', 'app/    the front\n  jobs/  what waits, and\n         for how long\n  main.ts')
    expect(verdictOf({ ...FILES, 'a.md': indented }, { 'app/main.ts': null })).toEqual(['error drift/path a.md:5'])
  })

  it('knows a path by its having existed, though it looks like a placeholder or has spaces', () => {
    const base = { 'lib/foo.js': '1', 'my notes/a b.txt': '2', 'a.md': '`lib/foo.js`\n\n`my notes/a b.txt`\n' }
    expect(verdictOf(base, { lib: null, 'my notes': null })).toEqual([
      'error drift/path a.md:1',
      'error drift/path a.md:3',
    ])
  })

  it('warns of a new path that starts in a real folder, and names the nearest', () => {
    expect(changed(FILES, { 'a.md': 'Jobs wait in `app/jobs/queues.ts`.\n' })).toMatchObject([
      { severity: 'warning', fix: expect.stringContaining('app/jobs/queue.ts') },
    ])
    expect(verdictOf(FILES, { 'CLAUDE.md': '@notes/style.md\n' })).toEqual(['warning drift/path CLAUDE.md:1'])
  })

  it('is silent on what is no claim about this repository', () => {
    const text = [
      '`image/png`, `app/*.ts`, `app/<name>.ts`, `app/path/to/x.ts`, `@app/jobs`, `app/started`, `lib/none.ts`, `/api/users`.',
      'It is in `app/out/main.js`, `src/worker.py`, `app/main.js` and [`app/no.ts`](app/main.ts). Ask @someone.',
      'Create `app/extra.ts`.',
      'The former `app/old.ts` is gone.',
      fence('', 'my-site/\n├── app/\n│   └── page.tsx\n├── public/\n└── next.config.js'),
    ]
    expect(verdictOf(FILES, { 'AGENTS.md': text.join('\n\n') })).toEqual([])
  })

  it('lets historical docs, and those that the config adds, name what is gone', () => {
    const docs = [
      'CHANGELOG.md',
      'docs/adr/0001-queue.md',
      'docs/plans/q3.md',
      'notes/2024-01-05-sync.md',
      'diary/a.md',
      'live.md',
    ]
    const base = { ...FILES, ...Object.fromEntries(docs.map((doc) => [doc, '`app/main.ts`\n'])) }
    const config = { 'jidoka.json': { drift: { historical: ['diary/**'] } } }
    expect(verdictOf({ ...base, ...config }, { 'app/main.ts': null })).toEqual(['error drift/path live.md:1'])
  })

  it('accepts a sentence that the change puts in the past, and an old dead path', () => {
    const base = { ...FILES, 'a.md': 'It starts in `app/main.ts`.\n\nSee `app/none.ts`.\n' }
    expect(
      verdictOf(base, { 'app/main.ts': null, 'a.md': '`app/main.ts` was removed.\n\nSee `app/none.ts` too.\n' }),
    ).toEqual([])
  })

  it('takes history as the evidence under --all', () => {
    const repo = new TestRepo({ ...FILES, 'a.md': '`app/jobs/queue.ts`\n\n`app/none.ts`\n\n`app/jobs/`\n' }).commit({
      'app/jobs': null,
    })
    expect(brief(repo.check(plugin, { all: true }).findings)).toEqual([
      'error drift/path a.md:1',
      'warning drift/path a.md:3',
      'error drift/path a.md:5',
    ])
  })
})
