import { mkdirSync, readdirSync, readFileSync, statSync } from 'node:fs'
import { join } from 'node:path'
import fc from 'fast-check'
import { expect, it } from 'vitest'
import { adopt, BARE_PATH, init, shop } from './fixture.js'

const SETTINGS = [
  '',
  '{}',
  '{ }\n',
  '{\n}\n',
  '\ufeff{\r\n\t"hooks": {}\r\n}',
  '{ "hooks": { "Stop": [], "stop": [ ], "AfterAgent": [] } }\n',
  '{\n  // Mine\n  "version": 1,\n  "hooks": {\n    "Stop": [{ "hooks": [] }],\n  },\n}\n',
  '{"hooks":{"Stop":[{"hooks":[{"command":"npx jidoka hook claude"}]}]}}',
]
const TEXTS = ['', '\n', '\ufeff', '# Rules', '# Rules\r\n\r\n', '# Rules\n']
const SCRIPTS = ['', '#!/bin/sh\n', 'true', '#!/bin/sh\n\ntrue\n']
const CHOICES = {
  'AGENTS.md': TEXTS,
  'CLAUDE.md': TEXTS,
  'GEMINI.md': TEXTS,
  'jidoka.json': ['', '{}\n'],
  'package.json': [
    '{}\n',
    '{ "scripts": {} }',
    '{\n  "scripts": { "prepare": "" }\n}\n',
    '{ "scripts": { "prepare": "true; " } }',
    '{ "simple-git-hooks": {} }\n',
  ],
  'packages/a/package.json': ['{}'],
  '.claude/settings.json': SETTINGS,
  '.claude/settings.local.json': SETTINGS,
  '.cursor/hooks.json': SETTINGS,
  '.gemini/settings.json': SETTINGS,
}
const MANAGERS = {
  '.husky/pre-commit': SCRIPTS,
  'lefthook.yml': ['', 'pre-commit:\n', 'pre-commit: {}\n', 'pre-push:\n  scripts: {} # None\ncolors: false'],
  'lefthook.toml': ['', 'colors = false'],
  '.lefthook.json': ['{}', '{ "pre-commit": {} }\n'],
  '.pre-commit-config.yaml': [
    'repos: []\n',
    'repos:\n- repo: meta\n  hooks: []\ndefault_stages: [pre-commit]\n',
    'default_install_hook_types: [pre-commit, pre-push]\nrepos: []',
  ],
}
const FOLDERS = ['.claude', '.codex', '.github/hooks', '.jidoka', '.lefthook']

const trees = fc.record({
  files: fc.record(
    Object.fromEntries(Object.entries(CHOICES).map(([path, texts]) => [path, fc.constantFrom(...texts)])),
    { requiredKeys: [] },
  ),
  manager: fc.constantFrom(
    {},
    ...Object.entries(MANAGERS).flatMap(([path, texts]) => texts.map((text) => ({ [path]: text }))),
  ),
  folders: fc.subarray(FOLDERS),
  history: fc.constantFrom('never committed', 'adoption not committed', 'committed', 'cloned'),
})

function contentOf(top) {
  const paths = readdirSync(top, { recursive: true, encoding: 'utf8' }).filter((path) => !/^\.git(?:\/|$)/.test(path))
  const read = (file) => (statSync(file).isFile() ? [statSync(file).mode, readFileSync(file, 'utf8')] : 'folder')
  return Object.fromEntries(paths.map((path) => [path, read(join(top, path))]))
}

it('gives back the same bytes and folders, whatever was there', { timeout: 600_000 }, () => {
  fc.assert(
    fc.property(trees, ({ files, manager, folders, history }) => {
      const repo = shop().write({ ...files, ...manager })
      const run = (cwd, ...args) =>
        expect(repo.jidoka(['init', '--yes', ...args], { cwd, env: BARE_PATH }).stderr).toBe('')
      const commit = () => repo.stage().git('commit', '-qnm', 'change', '--allow-empty')
      if (history !== 'never committed') commit()
      if (history !== 'cloned') for (const folder of folders) mkdirSync(join(repo.top, folder), { recursive: true })
      const before = contentOf(repo.top)
      run('.', '--agent', 'claude,codex,cursor,gemini,copilot', '--ci', 'none')
      if (history === 'committed' || history === 'cloned') commit()
      if (history === 'cloned') repo.git('clone', '-q', '.', '../clone')
      const cwd = history === 'cloned' ? '../clone' : '.'
      run(cwd, '--remove')
      expect(contentOf(join(repo.top, cwd))).toEqual(before)
    }),
    { seed: 7, numRuns: Number(process.env.RUNS ?? 20), endOnFailure: true },
  )
})

it('keeps what a person added inside our blocks and beside our handlers, also through a second init', () => {
  const repo = adopt(shop({ '.claude/settings.json': '{ "hooks": { "Stop": [] } }', 'lefthook.yml': '' }))
  const add = (path, place, text) => repo.write({ [path]: repo.read(path).replace(place, `$&${text}`) })
  const scripts = ['.lefthook/pre-commit/jidoka.sh', '.jidoka/hooks/agent']
  for (const path of scripts) add(path, /PATH=.*\n/, 'export MINE=1\n')
  add('AGENTS.md', '## Checks\n', '\n```sh\nmake mine\n```\n')
  add('lefthook.yml', 'runner: sh\n', '      # Mine\n')
  add('.claude/settings.json', /"SessionStart":[^]*?"hooks": ?\[/, '{ "command": "mine" },')
  add('.claude/settings.json', /"PostToolUse":[^]*?"hooks": ?\[/, ' /* Mine */')
  expect(init(repo)).toContain('set up already')

  init(repo, ['--remove'])
  for (const path of scripts) expect(repo.read(path)).toBe('#!/bin/sh\nexport MINE=1\n')
  expect(repo.read('AGENTS.md')).toBe('```sh\nmake mine\n```\n')
  expect(repo.read('lefthook.yml').trim()).toBe('# Mine')
  expect(repo.read('.claude/settings.json').replace(/\s/g, '')).toMatch(
    /^\{"hooks":\{"Stop":\[\],"SessionStart":\[\{"hooks":\[\{"command":"mine"\}\]\}\],"PostToolUse":.*\/\*Mine\*\//,
  )
})
