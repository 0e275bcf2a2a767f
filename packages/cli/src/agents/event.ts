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
    | { moment: 'start'; source: 'new' | 'continued' | 'fork' }
    /** The end of a background task arrives as a prompt too. */
    | { moment: 'prompt'; isFromPerson: boolean }
    | { moment: 'subagent'; subagent: string }
    | { moment: 'shell'; command: string }
    /** `files` is empty if the payload does not say which. */
    | { moment: 'edit'; files: string[] }
    | {
        moment: 'stop'
        subagent: string | undefined
        /** Undefined if the agent does not say. */
        hasBackgroundWork: boolean | undefined
        /** Whether a hook may have started the turn that ends here. */
        isAfterFollowUp: boolean
      }
    | { moment: 'other' }
  )

export type EventAt<At extends Moment> = Extract<AgentEvent, { moment: At }>

const SHELL_TOOL = /^(?:bash|powershell|monitor|shell|run_shell_command|shell_command|exec_command|run_?in_?terminal)$/i
const EDIT_TOOL = /edit|write|create|patch|replace|delete/i
const PATCHED_FILE = /(?<=^\*\*\* (?:(?:Add|Update|Delete) File|Move to): ).+/gm

/** The five protocols differ only in what they call things, so one reader knows all the names. */
export function readEvent(via: AgentName, payload: string): AgentEvent {
  const data = parseJson(payload)
  if (!isRecord(data)) throw new Refusal('The input is no JSON object. A coding agent runs this command, as a hook.')
  const name = textAt(data, 'hook_event_name', 'hookEventName') ?? nameByShape(data)
  if (name === undefined) throw new Refusal('The input names no event. A coding agent runs this command, as a hook.')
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
  const subagent = textAt(data, 'agent_id', 'agentId') ?? name

  if (moment === 'start') {
    const isContinued = data.source === 'resume' || data.source === 'compact'
    return { ...common, moment, source: data.source === 'fork' ? 'fork' : isContinued ? 'continued' : 'new' }
  }
  if (moment === 'prompt')
    return { ...common, moment, isFromPerson: !textAt(data, 'prompt')?.trimStart().startsWith('<task-notification>') }
  if (moment === 'subagent') return { ...common, moment, subagent }
  if (moment === 'shell' && (tool === undefined || SHELL_TOOL.test(tool)))
    return { ...common, moment, command: commandIn(input) }
  if (moment === 'edit' && (tool === undefined || EDIT_TOOL.test(tool)))
    return { ...common, moment, files: filesIn(input) }
  // A turn that the person broke off, or that failed, is not sent back to work.
  if (moment === 'stop' && data.status !== 'aborted' && data.status !== 'error') {
    return {
      ...common,
      moment,
      subagent: /^subagent/i.test(name) ? subagent : undefined,
      hasBackgroundWork: Array.isArray(data.background_tasks) ? data.background_tasks.length > 0 : undefined,
      // Cursor limits the follow-ups of its own config only.
      isAfterFollowUp: data.loop_count === undefined ? via !== 'cursor' : data.loop_count !== 0,
    }
  }
  return { ...common, moment: 'other' }
}

function momentOf(name: string): Moment | undefined {
  const events = Object.values(REGISTRATIONS).flatMap(({ events }) => events)
  return events.find((event) => event.name.toLowerCase() === name.toLowerCase())?.moment
}

/** Copilot's own payloads do not name their event. */
function nameByShape(data: Record<string, unknown>): string | undefined {
  if ('stopReason' in data) return 'agentId' in data ? 'subagentStop' : 'agentStop'
  if ('toolResult' in data) return 'postToolUse'
  if ('error' in data) return 'errorOccurred'
  if ('toolName' in data) return 'preToolUse'
  if ('source' in data) return 'sessionStart'
  return 'prompt' in data ? 'userPromptSubmitted' : undefined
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
