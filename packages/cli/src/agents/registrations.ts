export const AGENT_NAMES = ['claude', 'codex', 'cursor', 'gemini', 'copilot'] as const

export type AgentName = (typeof AGENT_NAMES)[number]

/** When a hook runs: at the start of the session or a subagent, on a prompt, before a command, after an edit, at a stop. */
export type Moment = 'start' | 'subagent' | 'prompt' | 'shell' | 'edit' | 'stop'

export interface HookEvent {
  moment: Moment
  name: string
  /** The tools that it is for. */
  matcher?: string
}

/** Where and how an agent is told to run `jidoka hook`. Paths are relative to the folder that the agent is started in. */
export interface Registration {
  /** For people. */
  title: string
  /** If one of these exists, the agent is in use. */
  signs: readonly string[]
  file: string
  /** Nested: `hooks.EVENT[]` holds `{ matcher, hooks: [handler] }`. Flat: it holds handlers, beside `version: 1`. */
  shape: 'nested' | 'flat'
  /** The handler's keys for its command. */
  commandKeys: readonly string[]
  /** The handler's other keys. */
  handler: Readonly<Record<string, string | number>>
  events: readonly HookEvent[]
  /** It reads only the settings of the folder that it is started in, and none from above. */
  readsOneFolder?: boolean
  /** What the person must still do. */
  reminder?: string
}

export const TIMEOUT_SECONDS = 120

export const REGISTRATIONS: Readonly<Record<AgentName, Registration>> = {
  claude: {
    title: 'Claude Code',
    signs: ['.claude'],
    file: '.claude/settings.json',
    shape: 'nested',
    commandKeys: ['command'],
    handler: { type: 'command', timeout: TIMEOUT_SECONDS },
    events: [
      { moment: 'start', name: 'SessionStart' },
      { moment: 'prompt', name: 'UserPromptSubmit' },
      { moment: 'shell', name: 'PreToolUse', matcher: 'Bash|PowerShell|Monitor' },
      { moment: 'edit', name: 'PostToolUse', matcher: 'Edit|MultiEdit|Write' },
      { moment: 'stop', name: 'Stop' },
      { moment: 'subagent', name: 'SubagentStart' },
      { moment: 'stop', name: 'SubagentStop' },
    ],
    readsOneFolder: true,
  },
  codex: {
    title: 'Codex',
    signs: ['.codex'],
    file: '.codex/hooks.json',
    shape: 'nested',
    commandKeys: ['command'],
    handler: { type: 'command', timeout: TIMEOUT_SECONDS },
    events: [
      { moment: 'start', name: 'SessionStart' },
      { moment: 'prompt', name: 'UserPromptSubmit' },
      { moment: 'shell', name: 'PreToolUse', matcher: 'Bash' },
      { moment: 'edit', name: 'PostToolUse', matcher: 'apply_patch|Edit|Write' },
      { moment: 'stop', name: 'Stop' },
      { moment: 'subagent', name: 'SubagentStart' },
      { moment: 'stop', name: 'SubagentStop' },
    ],
    reminder: 'Codex skips new and changed hooks until you trust them under /hooks.',
  },
  cursor: {
    title: 'Cursor',
    signs: ['.cursor'],
    file: '.cursor/hooks.json',
    shape: 'flat',
    commandKeys: ['command'],
    handler: { timeout: TIMEOUT_SECONDS },
    events: [
      { moment: 'start', name: 'sessionStart' },
      { moment: 'prompt', name: 'beforeSubmitPrompt' },
      { moment: 'shell', name: 'beforeShellExecution' },
      { moment: 'edit', name: 'postToolUse', matcher: 'Write|Delete' },
      { moment: 'stop', name: 'stop' },
    ],
    readsOneFolder: true,
    reminder: 'Cursor runs these hooks only in a workspace that you trust.',
  },
  gemini: {
    title: 'Gemini CLI',
    signs: ['.gemini'],
    file: '.gemini/settings.json',
    shape: 'nested',
    commandKeys: ['command'],
    handler: { type: 'command', name: 'jidoka', timeout: TIMEOUT_SECONDS * 1000 },
    events: [
      { moment: 'start', name: 'SessionStart' },
      { moment: 'prompt', name: 'BeforeAgent' },
      { moment: 'shell', name: 'BeforeTool', matcher: 'run_shell_command' },
      { moment: 'edit', name: 'AfterTool', matcher: 'write_file|replace' },
      { moment: 'stop', name: 'AfterAgent' },
    ],
    readsOneFolder: true,
    reminder: 'Gemini CLI runs these hooks only in a folder that you trust: see /permissions.',
  },
  copilot: {
    title: 'GitHub Copilot',
    signs: ['.github/hooks', '.github/copilot', '.github/copilot-instructions.md'],
    file: '.github/hooks/jidoka-hooks.json',
    shape: 'flat',
    commandKeys: ['bash', 'powershell'],
    handler: { type: 'command', timeoutSec: TIMEOUT_SECONDS },
    events: [
      { moment: 'start', name: 'sessionStart' },
      { moment: 'prompt', name: 'userPromptSubmitted' },
      { moment: 'shell', name: 'preToolUse', matcher: 'bash|powershell' },
      { moment: 'edit', name: 'postToolUse', matcher: 'edit|create|apply_patch|str_replace_editor' },
      { moment: 'stop', name: 'agentStop' },
    ],
  },
}

/** For each event, the entry to append to `hooks.EVENT` so that the agent runs `command`. */
export function hookEntries(agent: AgentName, command: string): [event: string, entry: object][] {
  const { shape, commandKeys, handler, events } = REGISTRATIONS[agent]
  const call = { ...handler, ...Object.fromEntries(commandKeys.map((key) => [key, command])) }
  return events.map(({ name, matcher }) => {
    const filter = matcher === undefined ? {} : { matcher }
    return [name, shape === 'nested' ? { ...filter, hooks: [call] } : { ...filter, ...call }]
  })
}
