import { TestRepo } from '@jidoka/testkit'
import { expect, it } from 'vitest'
import { Workspace } from '../src/engine/index.js'
import { defineFacts, definePlugin, defineRule } from '../src/index.js'

const extracted = []
const shouts = defineFacts({
  name: 'demo/shouts',
  version: 1,
  extract: ({ text }) => (extracted.push(text), text.match(/[A-Z]{2,}/g) ?? []),
})
const rule = defineRule({
  id: 'demo/shout',
  level: 'error',
  summary: 'A word is in capitals.',
  why: 'It is loud.',
  example: { base: {}, failing: { 'a.txt': 'AA' }, passing: { 'a.txt': 'aa' } },
  selects: (path) => path.endsWith('.txt'),
  facts: [shouts],
  checkFile: (file, { snapshot }) =>
    snapshot.facts(shouts, file).map((key) => ({ file, key, message: key, fix: 'Lower it.' })),
})
const plugins = [definePlugin({ name: 'demo', prefix: 'demo', rules: [rule] })]

function open(files) {
  const repo = new TestRepo(files)
  const workspace = new Workspace(repo.top, { env: repo.env })
  const found = async (options) =>
    (await workspace.check({ plugins, ...options })).findings.map(({ file, message }) => `${file} ${message}`)
  return { repo, workspace, found }
}

it('judges unsaved texts, and goes back to the disk', async () => {
  const { workspace, found } = open({ 'a.txt': 'OLD\n', '.gitignore': 'out.txt\n' })
  workspace.update('a.txt', '\ufeffOLD NEW\r\n')
  workspace.update('b.txt', 'MORE')
  workspace.update('out.txt', 'IGNORED')
  expect(await found()).toEqual(['a.txt NEW', 'b.txt MORE'])
  expect(await found({ all: true })).toHaveLength(3)
  workspace.update('a.txt', undefined)
  expect(await found()).toEqual(['b.txt MORE'])
})

it('sees the disk and the branches anew only when told, and an open text still wins', async () => {
  const { repo, workspace, found } = open({ 'a.txt': 'a\n', 'b.txt': 'b\n' })
  workspace.update('b.txt', 'b\n')
  expect(await found()).toEqual([])
  repo.write({ 'a.txt': 'NEW\n', 'b.txt': 'HIDDEN\n' })
  expect(await found()).toEqual([])
  workspace.invalidate()
  expect(await found()).toEqual(['a.txt NEW'])
  repo.git('commit', '--all', '--message=Shout')
  workspace.invalidate()
  expect(await found({ base: 'HEAD' })).toEqual([])
})

it('rejects an aborted check, and serves the next', async () => {
  const { workspace, found } = open({ 'a.txt': 'a\n' })
  workspace.update('a.txt', 'NEW')
  const controller = new AbortController()
  const checking = found({ signal: controller.signal })
  controller.abort(new Error('superseded'))
  await expect(checking).rejects.toThrow('superseded')
  expect(await found()).toEqual(['a.txt NEW'])
})

it('forgets old drafts, and keeps what it knows of present files', async () => {
  const { workspace, found } = open({ 'a.txt': 'a\n', 'kept.txt': 'kept\n' })
  for (const text of ['first', ...Array.from({ length: 250 }, (_, n) => `draft ${n}`), 'first']) {
    workspace.update('a.txt', text)
    await found({ all: true })
  }
  expect(['first', 'kept\n'].map((text) => extracted.filter((one) => one === text).length)).toEqual([2, 1])
})
