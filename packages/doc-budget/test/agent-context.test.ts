import { symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { brief, TestRepo } from '@jidoka/testkit'
import { expect, it } from 'vitest'
import budget from '../src/index.js'
import { filesOf, onlyRule } from './helpers.js'

const { inChange, inTree } = onlyRule('agent-context')
const LIMIT = { 'jidoka.json': { rules: { 'budget/agent-context': ['error', { maxBytes: 100 }] } } }
const text = (bytes) => `${'x'.repeat(bytes - 1)}\n`
const HALF = text(60)
const matter = (line) => `---\n${line}\n---\n${HALF}`

it.each([
  ['Codex', { 'AGENTS.md': HALF, 'api/AGENTS.md': HALF }],
  ['Codex', { 'AGENTS.md': 'Hi\n', 'AGENTS.override.md': text(101) }],
  ['Claude Code', { 'CLAUDE.md': 'See @docs/a.md.\n', 'docs/a.md': `@b.json\n\n${HALF}`, 'docs/b.json': HALF }],
  ['Claude Code', { '.claude/CLAUDE.md': HALF, '.claude/rules/web/a.md': HALF }],
  ['Cursor', { 'AGENTS.md': HALF, '.cursor/rules/a.mdc': matter('alwaysApply: true') }],
  [
    'Copilot',
    { '.github/copilot-instructions.md': HALF, '.github/instructions/a.instructions.md': matter('applyTo: "**"') },
  ],
  ['Gemini CLI', { 'GEMINI.md': '@./a.md\n', 'a.md': text(100) }],
])('sums what %s loads', (agent, files) => {
  expect(inChange(LIMIT, files)).toMatchObject([
    { severity: 'error', message: expect.stringContaining(`${agent} loads`) },
  ])
})

it.each([
  ['sibling folders', { 'a/AGENTS.md': HALF, 'b/AGENTS.md': HALF }],
  ['different agents', { 'AGENTS.md': HALF, 'CLAUDE.md': HALF }],
  ['imports in code, and addresses', { 'CLAUDE.md': '`@a.md` me@a.md\n\n```\n@a.md\n```\n', 'a.md': text(200) }],
  ['comments', { 'CLAUDE.md': `<!-- ${text(200)} -->\n` }],
  ['a cycle', { 'CLAUDE.md': '@a.md\n', 'a.md': `@CLAUDE.md\n\n${HALF}` }],
  [
    'a fifth hop',
    { 'CLAUDE.md': '@1.md', '1.md': '@2.md', '2.md': '@3.md', '3.md': '@4.md', '4.md': '@5.md', '5.md': text(200) },
  ],
  [
    'rules on demand',
    {
      'AGENTS.md': HALF,
      '.cursor/rules/a.mdc': matter('alwaysApply: false'),
      '.claude/rules/a.md': matter('paths: [src]'),
    },
  ],
])('does not count %s', (_, files) => {
  expect(inTree({ ...LIMIT, ...files })).toEqual([])
})

it('counts a file once, however it is reached', () => {
  const repo = new TestRepo({ ...LIMIT, 'AGENTS.md': HALF, '.claude/CLAUDE.md': '@../AGENTS.md\n' })
  symlinkSync('AGENTS.md', join(repo.top, 'CLAUDE.md'))
  expect(repo.check(budget, { all: true }).findings).toEqual([])
})

it('blames the file that grew, once, and lets a load shrink or move', () => {
  const base = { ...LIMIT, 'AGENTS.md': text(120), 'a/AGENTS.md': HALF, 'b/AGENTS.md': text(50) }
  expect(inChange(base, { 'AGENTS.md': text(125) })).toMatchObject([
    { file: 'AGENTS.md', fix: expect.stringMatching(/^Cut 5 bytes.*table of contents/) },
  ])
  expect(filesOf(inChange(base, { 'b/AGENTS.md': text(51) }))).toEqual(['b/AGENTS.md'])
  expect(inChange(base, { 'AGENTS.md': text(90) })).toEqual([])
  expect(inChange(base, { 'a/AGENTS.md': null, 'c/AGENTS.md': HALF })).toEqual([])
})

it('warns of a root file that grows past 200 lines', () => {
  const lines = (count) => '- a\n'.repeat(count)
  const head = { 'AGENTS.md': lines(201), 'CLAUDE.md': lines(250), 'GEMINI.md': lines(200), 'a/AGENTS.md': lines(300) }
  expect(brief(inChange({ 'CLAUDE.md': lines(260) }, head))).toEqual(['warning budget/agent-context AGENTS.md:201'])
})
