import { createHash } from 'node:crypto'
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { isRecord } from '@jidoka/core'
import type { Location } from '@jidoka/core/engine'
import { writeAtomically } from '../../write.js'
import { outOfTime } from '../time-limit.js'
import type { Pause, Start } from './baseline.js'

export interface Session {
  version: 1
  /** When the first hook ran. */
  since: number
  /** The folder that the agent started in, which decides the project. */
  folder?: string
  start?: Start
  /** The agent may have changed files, and no start from before that is known. */
  hasUnjudgedWork?: boolean
  /** Set while nothing of the agent's is running: from a stop that was let through until its next sign of life. */
  pause?: Pause
  /** Those that share this worktree with their parent. */
  subagents: { id: string; isRunning: boolean }[]
  /** The stops blocked in a row, for the agent itself ('') and for each subagent. */
  rounds: Record<string, number>
  /** The findings that the agent was given after an edit. */
  given: string[]
  /** The required reviews that the agent was given at a stop. */
  askedToRepair: string[]
  /** The findings that were left to the person. */
  handedOver: string[]
  /** The waivers and faults that the person has been told of. */
  told: string[]
  lastStop?: { via: string; subagent: string; payload: string; answeredAt: number }
}

const KEPT_MS = 30 * 24 * 3600 * 1000
/** Longer than any hook may run. */
const STALE_LOCK_MS = 120_000
const POLL_MS = 25

export function hashOf(text: string): string {
  return createHash('sha256').update(text).digest('hex').slice(0, 32)
}

/** Each worktree keeps its own sessions. */
export function sessionFile({ gitDir }: Pick<Location, 'gitDir'>, id: string): string {
  return join(gitDir, 'jidoka', 'sessions', `${hashOf(id)}.json`)
}

/** The session of this worktree in which a hook ran last. */
export function latestSession(location: Location): Session | undefined {
  const folder = dirname(sessionFile(location, ''))
  const files = readdirSync(folder).flatMap((name) => (name.endsWith('.json') ? join(folder, name) : []))
  const [latest] = files.sort((a, b) => ageOf(a) - ageOf(b))
  return latest === undefined ? undefined : readSession(latest)
}

/** Lets `update` change a session, one hook at a time. Its result is returned only once the session is saved. */
export async function withSession<Value>(
  file: string,
  deadline: number,
  update: (session: Session) => Value,
): Promise<Value> {
  const lock = `${file}.lock`
  mkdirSync(dirname(file), { recursive: true })
  if (!existsSync(file)) forgetOldSessions(dirname(file))
  while (!takeLock(lock)) {
    if (Date.now() > deadline) throw outOfTime()
    await sleep(POLL_MS)
  }
  try {
    const session = readSession(file)
    const value = update(session)
    writeAtomically(file, JSON.stringify(session))
    return value
  } finally {
    rmSync(lock, { force: true })
  }
}

export function readSession(file: string): Session {
  const fresh: Session = {
    version: 1,
    since: Date.now(),
    subagents: [],
    rounds: {},
    given: [],
    askedToRepair: [],
    handedOver: [],
    told: [],
  }
  try {
    const stored: unknown = JSON.parse(readFileSync(file, 'utf8'))
    return isRecord(stored) && stored.version === 1 ? { ...fresh, ...stored } : fresh
  } catch {
    return fresh
  }
}

function takeLock(lock: string): boolean {
  try {
    writeFileSync(lock, String(process.pid), { flag: 'wx' })
    return true
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'EEXIST') throw error
    if (isAbandoned(lock)) rmSync(lock, { force: true })
    return false
  }
}

/** An agent ends a hook that takes too long, and the lock stays. */
function isAbandoned(lock: string): boolean {
  try {
    const holder = Number(readFileSync(lock, 'utf8'))
    // Signal 0 only asks whether the process exists.
    if (holder > 0) process.kill(holder, 0)
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ESRCH') return true
  }
  return ageOf(lock) > STALE_LOCK_MS
}

function forgetOldSessions(folder: string): void {
  for (const name of readdirSync(folder)) {
    if (ageOf(join(folder, name)) > KEPT_MS) rmSync(join(folder, name), { force: true })
  }
}

function ageOf(file: string): number {
  return Date.now() - (statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? Date.now())
}
