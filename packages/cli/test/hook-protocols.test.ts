import { join } from 'node:path'
import { TestRepo } from '@jidoka/testkit'
import { expect, it } from 'vitest'
import { AGENT_NAMES, hookEntries } from '../src/agents/registrations.js'
import { CUT, PROJECT } from './ci-fixtures.js'
import { send } from './hook-fixtures.js'

const ORDER = expect.stringContaining('half(0)')
const DENIAL = expect.stringContaining('--no-verify')
const FOR_A_PERSON = expect.stringContaining('exception')
const PATCH = '*** Begin Patch\n*** Update File: half.test.js\n@@\n-git commit -n\n*** End Patch\n'

const named = (hook_event_name, fields = {}) => ({ hook_event_name, ...fields })
const specific = (hookEventName, fields) => ({ hookSpecificOutput: { hookEventName, ...fields } })
const permission = (permissionDecision, permissionDecisionReason) => ({ permissionDecision, permissionDecisionReason })

const claude = {
  common: (cwd) => ({ session_id: 's', cwd }),
  start: named('SessionStart', { source: 'startup' }),
  prompt: [named('UserPromptSubmit', { prompt: 'Go.' }), {}],
  shell: (command) => named('PreToolUse', { tool_name: 'Bash', tool_input: { command } }),
  allowed: {},
  denied: specific('PreToolUse', permission('deny', DENIAL)),
  waiving: specific('PreToolUse', permission('ask', FOR_A_PERSON)),
  edit: (file_path) => named('PostToolUse', { tool_name: 'Write', tool_input: { file_path } }),
  context: specific('PostToolUse', { additionalContext: ORDER }),
  stop: named('Stop', { stop_hook_active: false }),
  blocked: { decision: 'block', reason: ORDER },
  told: { systemMessage: ORDER },
}

const PROTOCOLS = {
  claude,
  codex: {
    ...claude,
    waiving: specific('PreToolUse', permission('deny', FOR_A_PERSON)),
    edit: () => named('PostToolUse', { tool_name: 'apply_patch', tool_input: { command: PATCH } }),
  },
  gemini: {
    ...claude,
    common: (cwd) => ({ session_id: 's', cwd, timestamp: '2030-01-01T00:00:00Z' }),
    prompt: [named('BeforeAgent', { prompt: 'Go.' }), {}],
    shell: (command) => named('BeforeTool', { tool_name: 'run_shell_command', tool_input: { command } }),
    denied: { decision: 'deny', reason: DENIAL },
    waiving: { decision: 'ask', reason: FOR_A_PERSON, systemMessage: FOR_A_PERSON },
    edit: (file_path) => named('AfterTool', { tool_name: 'replace', tool_input: { file_path } }),
    context: specific('AfterTool', { additionalContext: ORDER }),
    stop: named('AfterAgent', { prompt: 'Go.', prompt_response: 'Done.' }),
  },
  cursor: {
    common: (root) => ({ conversation_id: 's', cursor_version: '3.9', workspace_roots: [root], cwd: '' }),
    start: named('sessionStart'),
    prompt: [named('beforeSubmitPrompt', { prompt: 'Go.' }), { continue: true }],
    shell: (command) => named('beforeShellExecution', { command }),
    allowed: { permission: 'allow' },
    denied: { permission: 'deny', user_message: DENIAL, agent_message: DENIAL },
    waiving: { permission: 'ask', user_message: FOR_A_PERSON, agent_message: FOR_A_PERSON },
    edit: (file_path) => named('postToolUse', { tool_name: 'Write', tool_input: { file_path } }),
    context: { additional_context: ORDER },
    stop: named('stop', { status: 'completed', loop_count: 0 }),
    blocked: { followup_message: ORDER },
    told: { user_message: ORDER, followup_message: ORDER },
  },
  copilot: {
    common: (cwd) => ({ sessionId: 's', timestamp: 1, cwd }),
    start: { source: 'new', initialPrompt: 'Go.' },
    prompt: [{ prompt: 'Go.' }, {}],
    shell: (command) => ({ toolName: 'bash', toolArgs: JSON.stringify({ command }) }),
    allowed: {},
    denied: permission('deny', DENIAL),
    waiving: permission('ask', FOR_A_PERSON),
    edit: (path) => ({ toolName: 'edit', toolArgs: { path }, toolResult: { resultType: 'success' } }),
    context: { additionalContext: ORDER },
    stop: { stopReason: 'end_turn' },
    blocked: claude.blocked,
    told: { type: 'progress', message: ORDER },
  },
}

it.each(AGENT_NAMES)('speaks the protocol of %s', async (agent) => {
  const protocol = PROTOCOLS[agent]
  const repo = new TestRepo().commit({ ...PROJECT, 'jidoka.json': { hook: { rounds: 1 } } })
  const answerTo = (payload) => send(repo, agent, { ...protocol.common(repo.top), ...payload }, '..')
  expect(await answerTo(protocol.start)).toEqual({})
  expect(await answerTo(protocol.prompt[0])).toEqual(protocol.prompt[1])
  expect(await answerTo(protocol.shell('git commit -m x'))).toEqual(protocol.allowed)
  expect(await answerTo(protocol.shell('git push --no-verify'))).toEqual(protocol.denied)
  expect(await answerTo(protocol.shell('npx jidoka waive 12 --reason x'))).toEqual(protocol.waiving)
  repo.commit(CUT)
  expect(await answerTo(protocol.edit(join(repo.top, 'half.test.js')))).toEqual(protocol.context)
  expect(await answerTo(protocol.stop)).toEqual(protocol.blocked)
  expect(await answerTo(protocol.stop)).toEqual(protocol.told)
})

it("answers Cursor once when it runs Claude Code's config beside its own", async () => {
  const { common, stop } = PROTOCOLS.cursor
  const repo = new TestRepo(PROJECT).write(CUT)
  const answerTo = (agent, payload) => send(repo, agent, { ...common(repo.top), ...payload })
  expect(await answerTo('cursor', { ...stop, status: 'aborted' })).toEqual({})
  expect(await answerTo('claude', stop)).toEqual({ ...claude.blocked, followup_message: ORDER })
  expect(await answerTo('cursor', stop)).toEqual({})
  const waiving = named('preToolUse', { tool_name: 'Shell', tool_input: { command: 'jidoka waive 12' } })
  expect((await answerTo('claude', waiving)).permission).toBe('deny')
})

it("gives Cursor a verdict on every tool that comes through Claude Code's config", async () => {
  const repo = new TestRepo(PROJECT)
  for (const tool_name of ['Shell', 'Read']) {
    const payload = named('preToolUse', { cursor_version: '3', tool_name, tool_input: { command: 'ls' } })
    expect(await send(repo, 'claude', payload)).toEqual({ permission: 'allow' })
  }
})

it("has Cursor's agent pass a fault on to the person, once in a turn", async () => {
  const { common, stop } = PROTOCOLS.cursor
  const repo = new TestRepo({ ...PROJECT, 'jidoka.json': '{' })
  const followUp = async (loop_count) =>
    (await send(repo, 'cursor', { ...common(repo.top), ...stop, loop_count })).followup_message
  const relayed = expect.stringMatching(/^Pass this on[^]*jidoka\.json/)
  expect([await followUp(1), await followUp(2), await followUp(0)]).toEqual([relayed, undefined, relayed])
})

it.each(AGENT_NAMES)('tells the person of a payload that %s garbled', async (agent) => {
  const channel = { cursor: 'followup_message', copilot: 'message' }[agent] ?? 'systemMessage'
  for (const payload of ['text', {}])
    expect((await send(new TestRepo(), agent, payload))[channel]).toContain('could not check')
})

it("guards Claude Code's Monitor tool", async () => {
  const payload = named('PreToolUse', { tool_name: 'Monitor', tool_input: { command: 'git push --no-verify' } })
  expect(await send(new TestRepo(), 'claude', payload)).toEqual(claude.denied)
  expect(Object.fromEntries(hookEntries('claude', 'run')).PreToolUse.matcher).toContain('Monitor')
})

it('does not take a patch for a command', async () => {
  const payload = named('PreToolUse', { tool_name: 'apply_patch', tool_input: { command: 'git commit -n' } })
  expect(await send(new TestRepo(), 'codex', payload)).toEqual({})
})

it("gives entries in each agent's shape", () => {
  expect(hookEntries('gemini', 'run')).toContainEqual([
    'BeforeTool',
    { matcher: 'run_shell_command', hooks: [{ type: 'command', name: 'jidoka', command: 'run', timeout: 120_000 }] },
  ])
  expect(hookEntries('copilot', 'run')).toContainEqual([
    'agentStop',
    { type: 'command', bash: 'run', powershell: 'run', timeoutSec: 120 },
  ])
})
