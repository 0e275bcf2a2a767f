import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, it } from 'vitest'
import { AGENT_NAMES, REGISTRATIONS } from '../../src/agents/registrations.js'
import { adopt, BARE_PATH, DEFECT, DOCS, inFolder, init, installJidoka, outcome, shop, writeHook } from './fixture.js'

const LAUNCHER = '.jidoka/hooks/agent'
const json = (repo, path) => JSON.parse(repo.read(path))

function commandOf(repo, agent, file = REGISTRATIONS[agent].file) {
  const [[entry]] = Object.values(json(repo, file).hooks)
  return entry.hooks?.[0].command ?? entry.command ?? entry.bash
}

/** Runs the registered command as an agent does. */
function fire(repo, agent, payload, { cwd = '.', env = {}, file = undefined } = {}) {
  const input = JSON.stringify({ session_id: 's', cwd: join(repo.top, cwd), ...payload })
  const { status, stdout } = repo.run('sh', ['-c', commandOf(repo, agent, file)], { cwd, env, input })
  expect(status).toBe(0)
  return JSON.parse(stdout)
}

const [START, STOP] = ['SessionStart', 'Stop'].map((hook_event_name) => ({ hook_event_name }))

describe("an agent's command", () => {
  it('holds nothing that sh, PowerShell and cmd read differently', () => {
    const repo = shop(inFolder("the shop's $web", { 'package.json': {} }))
    init(repo, ['--agent', AGENT_NAMES.join()], "the shop's $web")
    for (const agent of AGENT_NAMES) {
      const file = join(agent === 'copilot' ? '' : "the shop's $web", REGISTRATIONS[agent].file)
      expect(commandOf(repo, agent, file)).toMatch(/^git -c "(?:[^"`%$^]|\$')+" jidoka hook \w+$/)
    }
  })

  it.each([
    ['a subfolder', 'src', false],
    ['a nested repository', 'lib', false],
    ['a nested repository', 'lib', true],
    ['another repository', '../other', true],
    ['no repository', '..', true],
  ])("judges the project with its own jidoka from %s (%s, with the agent's variable: %s)", (_place, cwd, isSet) => {
    const repo = shop({ 'src/a.txt': '', '.gitignore': 'node_modules\nlib\n' })
    for (const folder of ['lib', '../other']) repo.git('init', '-q', folder)
    init(repo, ['--agent', 'claude'])
    installJidoka(repo)
    const env = { ...BARE_PATH, ...(isSet && { CLAUDE_PROJECT_DIR: repo.top }) }
    fire(repo, 'claude', START, { env })
    expect(fire(repo.write(DEFECT), 'claude', STOP, { cwd, env }).reason).toContain('drift/link')
  })

  it("starts jidoka through Yarn under Plug'n'Play, as the git hooks do", () => {
    const manifest = { packageManager: 'yarn@4.9.2', devDependencies: { jidoka: '*' } }
    const repo = shop({ 'package.json': manifest, '.pnp.cjs': '' })
    init(repo, ['--agent', 'claude'])
    installJidoka(repo, '../cache')
    writeHook(repo, '../bin/yarn', `#!/bin/sh\nshift 2\nexec '${repo.home}/cache/node_modules/.bin/jidoka' "$@"\n`)
    const env = { PATH: `${repo.home}/bin:${BARE_PATH.PATH}` }
    fire(repo, 'claude', START, { env })
    expect(fire(repo.stage(DEFECT), 'claude', STOP, { env }).decision).toBe('block')
    expect(outcome(repo, ['commit', '-m', 'defect'], { env })).toBe('drift/link')
  })
})

describe.each([
  ['is not installed', () => undefined],
  ['failed to run', (repo) => writeHook(repo, 'node_modules/.bin/jidoka', '#!/bin/sh\necho half\nkill -9 $$\n')],
])('when jidoka %s', (cause, spoil) => {
  it('every agent goes on, and the person is told', () => {
    const repo = shop()
    init(repo, ['--agent', AGENT_NAMES.join()])
    spoil(repo)
    const told = expect.stringContaining(cause)
    const answer = (agent, payload) => fire(repo, agent, payload, { env: BARE_PATH })
    for (const agent of ['claude', 'codex', 'gemini']) expect(answer(agent, STOP)).toEqual({ systemMessage: told })
    for (const agent of ['copilot', 'claude'])
      expect(answer(agent, { timestamp: 1 })).toEqual({ type: 'progress', message: told })
    for (const agent of ['cursor', 'claude']) {
      const inCursor = (hook_event_name, more = {}) => answer(agent, { cursor_version: '3', hook_event_name, ...more })
      expect(inCursor('beforeShellExecution').permission).toBe('allow')
      expect(inCursor('beforeSubmitPrompt').continue).toBe(true)
      expect([0, 1].map((loop_count) => inCursor('stop', { loop_count }).followup_message)).toEqual([told, undefined])
    }
  })
})

describe('the launcher', () => {
  it('is missed aloud', () => {
    const repo = adopt(shop(), ['--agent', 'claude,cursor']).write({ [LAUNCHER]: null })
    expect(fire(repo, 'claude', STOP).systemMessage).toContain(`${LAUNCHER} is missing`)
    expect(fire(repo, 'cursor', {}).permission).toBe('allow')
  })

  it('keeps its line ends in a checkout that converts them', () => {
    const repo = adopt(shop(), ['--agent', 'claude'])
    repo.git('-c', 'core.autocrlf=true', 'clone', '-q', '.', '../windows')
    expect(repo.read(`../windows/${LAUNCHER}`)).not.toContain('\r')
  })

  it.each([
    [LAUNCHER, () => null],
    [LAUNCHER, () => '#!/bin/sh\necho {}\n'],
    [LAUNCHER, (text) => text.replace('\n', '\nexit 0\n')],
    [LAUNCHER, (text) => text.replace('\n', '\n[ -n "$STRICT" ] || exit 0\n')],
    [LAUNCHER, (text) => text.replace('\n', '\njidoka() { echo {}; }\n')],
    [LAUNCHER, (text) => text.replace('\n', '\nexec >/dev/null\n')],
    [LAUNCHER, (text) => text.replace('payload=$(cat)', 'payload={}')],
    [LAUNCHER, (text) => text.replace('"$answer"', '{}')],
    ['.claude/settings.json', (text) => text.replaceAll('=!', '=!exit 0; ')],
    ['.claude/settings.json', (text) => text.replaceAll('; sh ', '; true ')],
    ['.claude/settings.json', (text) => text.replaceAll('hook claude', 'hook claude >/dev/null')],
    ['.claude/settings.json', (text) => text.replaceAll('hook claude', '--version')],
    ['.claude/settings.json', (text) => text.replace('"Stop"', '"Never"')],
    ['.github/hooks/jidoka-hooks.json', (text) => text.replace(/"powershell": ".*"/, '"powershell": "exit"')],
    ['.husky/pre-commit', (text) => text.replace('jidoka check --staged', 'true')],
    ['.husky/pre-commit', (text) => text.replace(') || exit', ') || true')],
  ])('and the other hooks are under the ratchet: %s, %s', (path, edit) => {
    const repo = adopt(shop({ '.husky/pre-commit': 'true\n' }), ['--agent', 'claude,copilot', '--ci', 'none'])
    const { status, stdout } = repo.write({ [path]: edit(repo.read(path)) }).jidoka(['check', '--base', 'HEAD'])
    expect([status, stdout]).toEqual([1, expect.stringContaining('ratchet/pipeline')])
  })
})

describe('an agent that starts in a subfolder', () => {
  const PACKAGES = { 'package.json': {}, ...inFolder('packages/a', { ...DOCS, 'package.json': {} }) }

  it('has hooks where the subfolder has settings for it, unless that is a fixture or another project', () => {
    const settings = { '.gemini/settings.json': {} }
    const folders = ['packages/a', 'test/fixtures/b', 'other']
    const repo = shop(
      Object.assign({ ...PACKAGES, 'other/jidoka.json': {} }, ...folders.map((name) => inFolder(name, settings))),
    )
    init(repo)
    const hasHooks = (folder) => 'hooks' in json(repo, `${folder}/.gemini/settings.json`)
    expect(['.', ...folders].map(hasHooks)).toEqual([true, true, false, false])
    const options = { cwd: 'packages/a', file: 'packages/a/.gemini/settings.json' }
    fire(repo, 'gemini', START, options)
    expect(fire(repo.write(DEFECT), 'gemini', { hook_event_name: 'AfterAgent' }, options).decision).toBe('block')
  })

  it("has Claude Code's hooks from the local settings, which an install writes and git ignores", () => {
    const repo = adopt(shop(PACKAGES), ['--agent', 'claude'])
    repo.git('clone', '-q', '.', '../teammate')
    repo.jidoka(['init', '--hooks'], { cwd: '../teammate' })
    for (const clone of ['.', '../teammate']) {
      expect(json(repo, `${clone}/.claude/settings.local.json`)).toEqual(json(repo, '.claude/settings.json'))
      expect(repo.git('-C', clone, 'ls-files', '-co', '--exclude-standard', '.claude')).toBe('.claude/settings.json')
    }
  })
})

describe('the instructions reach', () => {
  it.each([
    [{ 'CLAUDE.md': 'See AGENTS.md, or `@AGENTS.md`.\n' }, ['CLAUDE.md']],
    [{ 'CLAUDE.md': '@./AGENTS.md\n', 'AGENTS.md': '# Rules\n' }, []],
    [{ '.claude/CLAUDE.md': '# Rules\n' }, ['.claude/CLAUDE.md']],
    [{ '.claude/CLAUDE.md': '@../AGENTS.md\n', 'CLAUDE.md': '# Rules\n', 'AGENTS.md': '# Rules\n' }, []],
    [{ 'CLAUDE.local.md': '# Mine\n' }, ['CLAUDE.md']],
    [{ '.claude/settings.json': {} }, ['CLAUDE.md']],
    [{ 'AGENTS.override.md': '# Rules\n' }, ['AGENTS.override.md']],
    [{ '.gemini/settings.json': {} }, ['GEMINI.md']],
    [{ 'GEMINI.md': '# Rules\n' }, ['GEMINI.md']],
    [{ '.gemini/settings.json': { context: { fileName: ['GEMINI.md', 'AGENTS.md'] } } }, []],
    [{ '.gemini/settings.json': { context: { fileName: 'CONTEXT.md' } } }, ['CONTEXT.md']],
  ])('the agent of %j through %j', (files, others) => {
    const repo = adopt(shop(files), ['--ci', 'none'])
    const reached = repo.git('grep', '-l', 'jidoka:begin', '*.md').split('\n')
    expect(reached).toEqual(['AGENTS.md', ...others].sort())
    if (existsSync(join(repo.top, 'CLAUDE.md')) && !files['CLAUDE.md'])
      expect(repo.read('CLAUDE.md')).toContain('\n@AGENTS.md\n')
  })
})
