import { isRecord, Refusal, shellWord } from '@jidoka/core'
import { listAt, textAt, valueAt } from '../payload.js'
import { type AgentName, type Moment, REGISTRATIONS } from './registrations.js'

interface Common {
  /** The agent's name for the event. */
  name: string
  /** Whose config ran the hook. */
  via: AgentName
  /** Who sent the payload. Cursor and Copilot also run the hooks in Claude Code's config. */
  sender: AgentName
  session: string
  cwd: string | undefined
  payload: string
}

export type AgentEvent = Common &
  (
    | { moment: 'start'; isContinued: boolean }
    | { moment: 'prompt' }
    | { moment: 'shell'; command: string }
    /** `files` is empty if the payload does not say which. */
    | { moment: 'edit'; files: string[] }
    | { moment: 'stop'; subagent: string | undefined }
    | { moment: 'other' }
  )

export type EventAt<At extends Moment> = Extract<AgentEvent, { moment: At }>

const SHELL_TOOL = /^(?:bash|powershell|shell|run_shell_command|shell_command|exec_command|run_?in_?terminal)$/i
const EDIT_TOOL = /edit|write|create|patch|replace|delete/i
const PATCHED_FILE = /(?<=^\*\*\* (?:(?:Add|Update|Delete) File|Move to): ).+/gm

/** The five protocols differ only in what they call things, so one reader knows all the names. */
export function readEvent(via: AgentName, payload: string): AgentEvent {
  const data = parseJson(payload)
  if (!isRecord(data)) throw new Refusal('The input is no JSON object. A coding agent runs this command, as a hook.')
  const name = textAt(data, 'hook_event_name', 'hookEventName') ?? nameByShape(data)
  const common: Common = {
    name,
    via,
    sender: via === 'claude' ? senderOf(data) : via,
    session: textAt(data, 'conversation_id', 'session_id', 'sessionId') ?? '',
    cwd: textAt(data, 'cwd') ?? listAt(data, 'workspace_roots').find((root) => typeof root === 'string'),
    payload,
  }
  const tool = textAt(data, 'tool_name', 'toolName')
  const given = data.tool_input ?? data.toolArgs ?? data
  const input = typeof given === 'string' ? (parseJson(given) ?? { input: given }) : given
  const moment = momentOf(name)

  if (moment === 'start') return { ...common, moment, isContinued: /resume|compact|fork/.test(String(data.source)) }
  if (moment === 'prompt') return { ...common, moment }
  if (moment === 'shell' && (tool === undefined || SHELL_TOOL.test(tool)))
    return { ...common, moment, command: commandIn(input) }
  if (moment === 'edit' && (tool === undefined || EDIT_TOOL.test(tool)))
    return { ...common, moment, files: filesIn(input) }
  // A turn that the person broke off, or that failed, is not sent back to work.
  if (moment === 'stop' && data.status !== 'aborted' && data.status !== 'error') {
    const subagent = /^subagent/i.test(name) ? (textAt(data, 'agent_id', 'agentId') ?? name) : undefined
    return { ...common, moment, subagent }
  }
  return { ...common, moment: 'other' }
}

function momentOf(name: string): Moment | undefined {
  if (/^subagentStop$/i.test(name)) return 'stop'
  const events = Object.values(REGISTRATIONS).flatMap(({ events }) => Object.entries(events))
  return events.find(([, event]) => event.name.toLowerCase() === name.toLowerCase())?.[0] as Moment | undefined
}

/** Copilot's own payloads do not name their event. */
function nameByShape(data: Record<string, unknown>): string {
  if ('stopReason' in data) return 'agentId' in data ? 'subagentStop' : 'agentStop'
  if ('toolResult' in data) return 'postToolUse'
  if ('toolName' in data && !('error' in data)) return 'preToolUse'
  if ('source' in data) return 'sessionStart'
  return 'prompt' in data ? 'userPromptSubmitted' : ''
}

function senderOf(data: Record<string, unknown>): AgentName {
  if ('cursor_version' in data || 'conversation_id' in data) return 'cursor'
  return 'timestamp' in data ? 'copilot' : 'claude'
}

function commandIn(input: unknown): string {
  const words = valueAt(input, 'command')
  if (!Array.isArray(words)) return textAt(input, 'command', 'cmd') ?? ''
  return words.map((word) => shellWord(String(word))).join(' ')
}

function filesIn(input: unknown): string[] {
  const file = textAt(input, 'file_path', 'path', 'filePath', 'target_file', 'notebook_path')
  if (file !== undefined) return [file]
  return (
    textAt(input, 'input', 'patch', 'command')
      ?.match(PATCHED_FILE)
      ?.map((path) => path.trim()) ?? []
  )
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text)
  } catch {
    return undefined
  }
}
