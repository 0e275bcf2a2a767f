import { expect, it } from 'vitest'
import { parse } from 'yaml'
import { adopt, init, shop } from './fixture.js'

// What version 0.1.0 wrote.
const lookup = (exit) => [
  'PATH="./node_modules/.bin:$(git rev-parse --git-common-dir)/../node_modules/.bin:$PATH"',
  `command -v jidoka >/dev/null || { echo 'jidoka is not in node_modules/.bin or on the PATH. Install the dependencies of this project.' >&2; exit ${exit}; }`,
]
const command = (agent) => ['cd "./$(git rev-parse --show-cdup)"', ...lookup(0), `jidoka hook ${agent}`].join('; ')
const handler = { type: 'command', timeout: 120, command: command('claude') }
const CONFIG = 'repos:\n  - repo: meta\n    hooks:\n      - id: identity\n'
const FIRST_FORM = {
  '.claude/settings.json': {
    hooks: { PreToolUse: [{ matcher: 'Bash|PowerShell', hooks: [handler] }], Stop: [{ hooks: [handler] }] },
  },
  '.github/hooks/jidoka-hooks.json': {
    version: 1,
    hooks: { agentStop: [{ type: 'command', timeoutSec: 120, bash: command('copilot') }] },
  },
  '.jidoka/hooks/pre-commit': `#!/bin/sh\n# jidoka:begin\n(\n  ${lookup(1).join('\n  ')}\n  jidoka check --staged\n) || exit\n# jidoka:end\n`,
  '.pre-commit-config.yaml': `${CONFIG}  - repo: local
    hooks:
      - id: jidoka-pre-commit
        name: jidoka
        entry: sh .jidoka/hooks/pre-commit
        language: system
        always_run: true
        pass_filenames: false
        stages: [pre-commit]
default_stages: [pre-commit]
default_install_hook_types: [pre-commit, pre-merge-commit, pre-push]
`,
}

const fresh = () => shop({ '.pre-commit-config.yaml': CONFIG })

it('brings the hooks of an earlier release up to date, in a change that passes', () => {
  const [upgraded, anew] = [fresh().commit(FIRST_FORM), fresh()].map((repo) =>
    adopt(repo, ['--agent', 'claude,copilot', '--ci', 'none']),
  )
  for (const path of Object.keys(FIRST_FORM)) {
    const read = (repo) => (path.includes('hooks/pre-') ? repo.read(path) : parse(repo.read(path)))
    expect(read(upgraded)).toEqual(read(anew))
  }
  expect(JSON.parse(upgraded.jidoka(['check', '--base', 'HEAD~', '--format', 'json']).stdout).findings).toEqual([])
})

it('removes the hooks of an earlier release', () => {
  const repo = fresh().commit(FIRST_FORM)
  init(repo, ['--remove'])
  expect(repo.git('diff', 'main')).toBe('')
})
