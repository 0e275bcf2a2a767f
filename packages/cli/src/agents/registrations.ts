export const AGENT_NAMES = ['claude', 'codex', 'cursor', 'gemini', 'copilot'] as const

export type AgentName = (typeof AGENT_NAMES)[number]

/** When a hook runs: at the session's start, on a person's prompt, before a command, after an edit, at the stop. */
export type Moment = 'start' | 'prompt' | 'shell' | 'edit' | 'stop'

export interface HookEvent {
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
  /** The handler's key for its command. */
  commandKey: 'command' | 'bash'
  /** The handler's other keys. */
  handler: Readonly<Record<string, string | number>>
  events: Readonly<Record<Moment, HookEvent>>
  /** What the person must still do. */
  reminder?: string
}

const TIMEOUT_SECONDS = 120

export const REGISTRATIONS: Readonly<Record<AgentName, Registration>> = {
  claude: {
    title: 'Claude Code',
    signs: ['.claude'],
    file: '.claude/settings.json',
    shape: 'nested',
    commandKey: 'command',
    handler: { type: 'command', timeout: TIMEOUT_SECONDS },
    events: {
      start: { name: 'SessionStart' },
      prompt: { name: 'UserPromptSubmit' },
      shell: { name: 'PreToolUse', matcher: 'Bash|PowerShell' },
      edit: { name: 'PostToolUse', matcher: 'Edit|MultiEdit|Write' },
      stop: { name: 'Stop' },
    },
  },
  codex: {
    title: 'Codex',
    signs: ['.codex'],
    file: '.codex/hooks.json',
    shape: 'nested',
    commandKey: 'command',
    handler: { type: 'command', timeout: TIMEOUT_SECONDS },
    events: {
      start: { name: 'SessionStart' },
      prompt: { name: 'UserPromptSubmit' },
      shell: { name: 'PreToolUse', matcher: 'Bash' },
      edit: { name: 'PostToolUse', matcher: 'apply_patch|Edit|Write' },
      stop: { name: 'Stop' },
    },
    reminder: 'Codex skips new hooks until you trust them under /hooks.',
  },
  cursor: {
    title: 'Cursor',
    signs: ['.cursor'],
    file: '.cursor/hooks.json',
    shape: 'flat',
    commandKey: 'command',
    handler: { timeout: TIMEOUT_SECONDS },
    events: {
      start: { name: 'sessionStart' },
      prompt: { name: 'beforeSubmitPrompt' },
      shell: { name: 'beforeShellExecution' },
      edit: { name: 'postToolUse', matcher: 'Write|Delete' },
      stop: { name: 'stop' },
    },
  },
  gemini: {
    title: 'Gemini CLI',
    signs: ['.gemini'],
    file: '.gemini/settings.json',
    shape: 'nested',
    commandKey: 'command',
    handler: { type: 'command', name: 'jidoka', timeout: TIMEOUT_SECONDS * 1000 },
    events: {
      start: { name: 'SessionStart' },
      prompt: { name: 'BeforeAgent' },
      shell: { name: 'BeforeTool', matcher: 'run_shell_command' },
      edit: { name: 'AfterTool', matcher: 'write_file|replace' },
      stop: { name: 'AfterAgent' },
    },
  },
  copilot: {
    title: 'GitHub Copilot',
    signs: ['.github/hooks', '.github/copilot', '.github/copilot-instructions.md'],
    file: '.github/hooks/jidoka-hooks.json',
    shape: 'flat',
    commandKey: 'bash',
    handler: { type: 'command', timeoutSec: TIMEOUT_SECONDS },
    events: {
      start: { name: 'sessionStart' },
      prompt: { name: 'userPromptSubmitted' },
      shell: { name: 'preToolUse', matcher: 'bash|powershell' },
      edit: { name: 'postToolUse', matcher: 'edit|create|apply_patch|str_replace_editor' },
      stop: { name: 'agentStop' },
    },
  },
}

/** For each event, the entry to append to `hooks.EVENT` so that the agent runs `command`. */
export function hookEntries(agent: AgentName, command: string): [event: string, entry: object][] {
  const { shape, commandKey, handler, events } = REGISTRATIONS[agent]
  const call = { ...handler, [commandKey]: command }
  return Object.values(events).map(({ name, ...filter }) => [
    name,
    shape === 'nested' ? { ...filter, hooks: [call] } : { ...filter, ...call },
  ])
}
