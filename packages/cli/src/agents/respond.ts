import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { excerpt } from '@jidoka/core'
import { CONFIG_NAME, decodeText, messageOf, type Repository } from '@jidoka/core/engine'
import { type Answer, encodeAnswer } from './adapters.js'
import { type AfterEdit, loadParsersFor, onEdit } from './edit.js'
import { type AgentEvent, readEvent } from './event.js'
import { proveWork } from './proof.js'
import { type AgentName, TIMEOUT_SECONDS } from './registrations.js'
import { startOfNewWorktree } from './session/baseline.js'
import { hashOf, readSession, type Session, sessionFile, withSession } from './session/store.js'
import { guardCommand } from './shell/guard.js'
import { onPrompt, onStart, onSubagentStart } from './start.js'
import { onStop } from './stop.js'
import { beforeDeadline } from './time-limit.js'

/** The process that answers one hook. */
export interface HookProcess {
  cwd: string
  startedAt: number
  open(cwd: string): Repository
  /** It answers only the frequent events, and throws where the hook's own process must answer. */
  isResident?: boolean
  afterEdit?: AfterEdit
}

export const COULD_NOT_CHECK = "jidoka could not check the agent's work, and let it go on"

/** Leaves time to say so before the agent ends the hook. */
const TIME_LIMIT_MS = (TIMEOUT_SECONDS - 15) * 1000

/** `output` is in the agent's protocol. `tell` is what it holds for the person. */
export async function answerHook(
  agent: AgentName,
  input: Buffer,
  hook: HookProcess,
): Promise<{ output: string; tell?: string }> {
  let event: AgentEvent | undefined
  let answer: Answer
  try {
    event = readEvent(agent, decodeText(input))
    answer = await respond(event, hook)
  } catch (error) {
    if (hook.isResident) throw error
    answer = { ...couldNotCheck(error), isRepeat: event?.moment === 'stop' && event.isAfterFollowUp }
  }
  const hookCall = event ?? { via: agent, sender: agent, name: '', moment: 'other' }
  return { output: encodeAnswer(answer, hookCall), tell: answer.tell }
}

/** The one behaviour behind every agent's protocol. */
async function respond(event: AgentEvent, hook: HookProcess): Promise<Answer> {
  if (event.moment === 'other') return {}
  if (hook.isResident && event.moment !== 'shell' && event.moment !== 'edit') throw new Error('Not for a resident.')
  const deadline = hook.startedAt + TIME_LIMIT_MS
  if (event.moment === 'shell') {
    const verdict = guardCommand(event.command)
    // The verdict needs no session, and the stop tells of a fault in it.
    await endPause(event, hook, deadline).catch(() => undefined)
    return verdict
  }
  const home = hook.open(hook.cwd)
  const repository = repositoryOf(event, home, hook)
  if (repository.location === undefined && event.moment !== 'stop') return {}

  if (event.moment === 'edit') {
    const prepared = repository.prepareWorkingTree()
    loadParsersFor(event.files)
    await prepared
  }
  const file = sessionFile(repository.requireGit(), event.session)
  const isLastStop = event.moment === 'stop' && event.subagent === undefined
  const proof = isLastStop ? await proveWork(repository, readSession(file), deadline) : undefined
  return withSession(file, deadline, (session) => {
    try {
      return beforeDeadline(deadline, () => {
        if (session.start === undefined) followIntoWorktree(event, home, repository, session)
        if (event.moment === 'stop') return onStop(event, repository, session, hook.startedAt, proof)
        if (event.moment === 'edit') return onEdit(event, repository, session, hook.afterEdit)
        if (event.moment === 'start') onStart(event, repository, session)
        else if (event.moment === 'prompt') onPrompt(event, repository, session)
        else onSubagentStart(event, session)
        return {}
      })
    } catch (error) {
      if (hook.isResident) throw error
      return onFault(error, event, session)
    }
  })
}

/** Once is enough while the agent works, but no stop goes unchecked in silence. */
function onFault(error: unknown, event: AgentEvent, session: Session): Answer {
  const fault = hashOf(event.moment === 'stop' ? 'stop' : messageOf(error))
  const isKnown = session.told.includes(fault)
  if (!isKnown) session.told.push(fault)
  if (event.moment !== 'stop') return isKnown ? {} : couldNotCheck(error)
  // The person now knows of the work so far, and the next prompt may make a start.
  session.hasUnjudgedWork = false
  return { ...couldNotCheck(error), isRepeat: isKnown && event.isAfterFollowUp }
}

/** A fault of our own never traps the agent. */
function couldNotCheck(error: unknown): Answer {
  if (process.env.JIDOKA_DEBUG) console.error(error)
  return { tell: `${COULD_NOT_CHECK}: ${excerpt(messageOf(error), 1000)}` }
}

/** A command that runs after the stop shows that the agent, or a subagent, is still at work. */
async function endPause(event: AgentEvent, hook: HookProcess, deadline: number): Promise<void> {
  const { location } = repositoryOf(event, hook.open(hook.cwd), hook)
  const file = location && sessionFile(location, event.session)
  if (file === undefined || readSession(file).pause === undefined) return
  await withSession(file, deadline, (session) => (session.pause = undefined))
}

/** All that happens in a worktree that was made during the session is the agent's work. */
function followIntoWorktree(event: AgentEvent, home: Repository, visited: Repository, session: Session): void {
  const { commonDir, gitDir } = visited.requireGit()
  const origin = home.location?.commonDir === commonDir && home.location.gitDir !== gitDir && home.location.gitDir
  const { start, since } = readSession(sessionFile({ gitDir: origin || commonDir }, event.session))
  if (start !== undefined && gitDir !== commonDir) session.start = startOfNewWorktree(visited, since)
}

/**
 * The payload names the worktree that the agent is in. The hook's own folder is the project's, which may be a subfolder
 * of it, and stands in when the agent has wandered into another repository or out of any.
 */
function repositoryOf({ cwd, session }: AgentEvent, home: Repository, hook: HookProcess): Repository {
  const visited = cwd === undefined || cwd === hook.cwd || !existsSync(cwd) ? home : hook.open(cwd)
  if (home === visited || home.location === undefined) return visited
  if (visited.location?.commonDir !== home.location.commonDir)
    return visited.location === undefined || existsSync(sessionFile(home.location, session)) ? home : visited
  const project = join(visited.top ?? '', home.folder)
  return existsSync(join(hook.cwd, CONFIG_NAME)) && existsSync(project) ? hook.open(project) : visited
}
