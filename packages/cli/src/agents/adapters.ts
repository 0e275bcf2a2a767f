import type { AgentEvent } from './event.js'
import type { AgentName } from './registrations.js'

/** What to say, in no agent's terms. Empty lets the agent go on. */
export interface Answer {
  /** For the model, after an edit. */
  context?: string
  /** Why a command must not run. */
  deny?: string
  /** A question for the person, put in place of `deny` where the protocol has questions. */
  ask?: string
  /** Why the agent must not stop yet. */
  block?: string
  /** For the person. */
  tell?: string
  /** The agent has just passed `tell` on. To have it do so again would never end the turn. */
  isRepeat?: boolean
}

export type HookCall = Pick<AgentEvent, 'via' | 'sender' | 'name' | 'moment'>
type Adapter = (answer: Answer, hookCall: HookCall) => object

const blocking = (reason: string | undefined): object => (reason === undefined ? {} : { decision: 'block', reason })

function permission({ ask, deny }: Answer): object | undefined {
  if (deny === undefined) return undefined
  return { permissionDecision: ask === undefined ? 'deny' : 'ask', permissionDecisionReason: ask ?? deny }
}

const claude: Adapter = (answer, { name }) => {
  const specific = answer.context === undefined ? permission(answer) : { additionalContext: answer.context }
  return {
    ...blocking(answer.block),
    ...(specific && { hookSpecificOutput: { hookEventName: name, ...specific } }),
    systemMessage: answer.tell,
  }
}

const gemini: Adapter = ({ deny, ask, ...rest }, hookCall) => {
  if (deny === undefined) return claude(rest, hookCall)
  return { decision: ask === undefined ? 'deny' : 'ask', reason: deny, systemMessage: ask }
}

const cursor: Adapter = ({ context, deny, ask, block, tell, isRepeat }, { name, moment }) => {
  if (deny !== undefined) {
    // In some versions only `user_message` reaches the model.
    return { permission: ask === undefined ? 'deny' : 'ask', user_message: ask ?? deny, agent_message: deny }
  }
  // Cursor shows the person no message but a denial, so the agent is asked to pass it on.
  const relay =
    tell === undefined || isRepeat ? undefined : `Pass this on to the person. It needs no other action.\n\n${tell}`
  const isUnknown = name === ''
  return {
    // These events take an answer without a verdict for a fault. "allow" leaves Cursor's own approvals in force.
    ...((isUnknown || /^(?:beforeShellExecution|preToolUse)$/i.test(name)) && { permission: 'allow' }),
    ...((isUnknown || moment === 'prompt') && { continue: true }),
    additional_context: context ?? (moment === 'start' || moment === 'edit' ? relay : undefined),
    followup_message: block ?? (isUnknown || moment === 'stop' ? relay : undefined),
    user_message: tell,
  }
}

const copilot: Adapter = (answer) => {
  const { context, block, tell } = answer
  // A progress line is Copilot's one way to the person, and holds nothing else.
  if (tell !== undefined && block === undefined && context === undefined) return { type: 'progress', message: tell }
  return { ...permission(answer), ...blocking(block), additionalContext: context }
}

const ADAPTERS: Readonly<Record<AgentName, Adapter>> = { claude, codex: claude, cursor, gemini, copilot }

/** Codex rejects a question and runs the command; so does Cursor on any other event. */
function canAsk({ sender, name }: HookCall): boolean {
  return sender === 'cursor' ? name === 'beforeShellExecution' : sender !== 'codex'
}

/** An agent that runs another's config gets the answer in both forms. */
export function encodeAnswer(answer: Answer, hookCall: HookCall): string {
  const possible = canAsk(hookCall) ? answer : { ...answer, ask: undefined }
  return JSON.stringify({
    ...ADAPTERS[hookCall.via](possible, hookCall),
    ...ADAPTERS[hookCall.sender](possible, hookCall),
  })
}
