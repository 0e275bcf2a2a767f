import type { Repository } from '@jidoka/core/engine'
import type { EventAt } from './event.js'
import { startAfter, startNow } from './session/baseline.js'
import { latestSession, type Session } from './session/store.js'

// The events that decide which changes an agent answers for.

export function onStart({ source }: EventAt<'start'>, repository: Repository, session: Session): void {
  if (source === 'new') return begin(repository, session)
  if (session.start !== undefined) return
  // The payload does not name the session that was forked.
  const parent = source === 'fork' ? latestSession(repository.requireGit()) : undefined
  if (parent?.start === undefined) session.hasUnjudgedWork = true
  else {
    const { folder, start, pause, handedOver } = parent
    Object.assign(session, { folder, start, pause, handedOver })
  }
}

export function onPrompt({ isFromPerson }: EventAt<'prompt'>, repository: Repository, session: Session): void {
  if (session.pause && isFromPerson) session.start = startAfter(repository, session.pause)
  session.pause = undefined
  if (isFromPerson) session.subagents = session.subagents.map(({ id }) => ({ id, isRunning: false }))
  begin(repository, session)
}

export function onSubagentStart({ subagent }: EventAt<'subagent'>, session: Session): void {
  session.pause = undefined
  // In a worktree of its own, the subagent has a session of its own, which no start has opened.
  if (session.folder === undefined) return
  session.subagents = [...session.subagents.filter(({ id }) => id !== subagent), { id: subagent, isRunning: true }]
}

function begin(repository: Repository, session: Session): void {
  session.folder ??= repository.folder
  // A new start would hide that work.
  if (!session.hasUnjudgedWork) session.start ??= startNow(repository)
}
