import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { excerpt } from '@jidoka/core'
import { CONFIG_NAME, decodeText, messageOf, type Repository } from '@jidoka/core/engine'
import { type Answer, encodeAnswer, type Occasion } from './adapters.js'
import { loadParsersFor, onEdit } from './edit.js'
import { type AgentEvent, type EventAt, readEvent } from './event.js'
import type { AgentName } from './registrations.js'
import { startAfter, startNow } from './session/baseline.js'
import { hashOf, type Session, sessionFile, withSession } from './session/store.js'
import { guardCommand } from './shell/guard.js'
import { onStop } from './stop.js'

/** The process that an agent started for one hook. */
export interface HookProcess {
  cwd: string
  startedAt: number
  open(cwd: string): Repository
}

/** `output` is in the agent's protocol. `tell` is what it holds for the person. */
export async function answerHook(
  agent: AgentName,
  input: Buffer,
  hook: HookProcess,
): Promise<{ output: string; tell?: string }> {
  let occasion: Occasion = { via: agent, sender: agent, name: '', moment: 'other' }
  let answer: Answer
  try {
    const event = readEvent(agent, decodeText(input))
    occasion = event
    answer = await respond(event, hook)
  } catch (error) {
    answer = excuse(error)
  }
  return { output: encodeAnswer(answer, occasion), tell: answer.tell }
}

/** The one behaviour behind every agent's protocol. */
async function respond(event: AgentEvent, hook: HookProcess): Promise<Answer> {
  if (event.moment === 'other') return {}
  if (event.moment === 'shell') return guardCommand(event.command)
  const repository = repositoryOf(event, hook)
  if (repository.location === undefined && event.moment !== 'stop') return {}

  if (event.moment === 'edit') {
    const prepared = repository.prepareWorkingTree()
    loadParsersFor(event.files)
    await prepared
  }
  return withSession(sessionFile(repository.requireGit(), event.session), (session) => {
    try {
      if (event.moment === 'stop') return onStop(event, repository, session, hook.startedAt)
      return event.moment === 'edit' ? onEdit(event, repository, session) : onStart(event, repository, session)
    } catch (error) {
      // Once is enough while the agent works, but no stop goes unchecked in silence.
      const fault = hashOf(messageOf(error))
      if (!session.told.includes(fault)) session.told.push(fault)
      else if (event.moment !== 'stop') return {}
      return excuse(error)
    }
  })
}

/** A fault of our own never traps the agent. */
function excuse(error: unknown): Answer {
  if (process.env.JIDOKA_DEBUG) console.error(error)
  return { tell: `jidoka could not check the agent's work, and let it go on: ${excerpt(messageOf(error), 1000)}` }
}

function onStart(event: EventAt<'start' | 'prompt'>, repository: Repository, session: Session): Answer {
  // A session that goes on with no known start may have work behind it, which a new start would hide.
  if (event.moment === 'start' && event.isContinued) return {}
  session.folder ??= repository.folder
  if (event.moment === 'prompt' && session.pause) {
    session.start = startAfter(repository, session.pause)
    session.pause = undefined
  }
  session.start ??= startNow(repository)
  return {}
}

/**
 * The payload names the worktree that the agent is in. The hook's own folder is the project's, which may be a subfolder
 * of it, and stands in when the agent has wandered into another repository or out of any.
 */
function repositoryOf({ cwd, session }: AgentEvent, hook: HookProcess): Repository {
  const home = hook.open(hook.cwd)
  const visited = cwd === undefined || cwd === hook.cwd || !existsSync(cwd) ? home : hook.open(cwd)
  if (home === visited || home.location === undefined) return visited
  if (visited.location?.commonDir !== home.location.commonDir)
    return visited.location === undefined || existsSync(sessionFile(home.location, session)) ? home : visited
  const project = join(visited.top ?? '', home.folder)
  return existsSync(join(hook.cwd, CONFIG_NAME)) && existsSync(project) ? hook.open(project) : visited
}
