// A record of what each run of the gate did. It holds rules and hashes, and no text of the repository's files.
import {
  closeSync,
  constants,
  fstatSync,
  mkdirSync,
  openSync,
  readFileSync,
  renameSync,
  statSync,
  writeFileSync,
  writeSync,
} from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { groupBy, printable } from '@jidoka/core'
import { type CheckResult, type Finding, isEnforced, type Location, messageOf, type Waiver } from '@jidoka/core/engine'
import { printToStderr } from './terminal.js'

export const LOGGED_GATES = ['stop', 'commit', 'push', 'ci'] as const

/** One line of the log. */
export interface GateRun {
  version: 1
  /** ISO 8601. */
  at: string
  /** It tells apart runs that end in the same millisecond. */
  pid: number
  gate: (typeof LOGGED_GATES)[number]
  /** What successive attempts have in common: a branch, or an agent's session. */
  work: string
  /** In a log that CI saves. */
  repository?: string
  /** The rules that stopped this run. */
  blocked: string[]
  handedOver: [rule: string, fingerprint: string][]
  waived: [rule: string, id: string][]
  /** Errors that the report-only stage let through. */
  onlyReported?: [rule: string, fingerprint: string][]
}

type Judged = Pick<Finding, 'rule' | 'fingerprint'>

export interface Outcome {
  blocked?: readonly Judged[]
  handedOver?: readonly Judged[]
  waivers?: readonly Waiver[]
  onlyReported?: readonly Judged[]
}

/** A log of this size takes the place of the one before it, and a new one starts. */
export const MAX_LOG_BYTES = 1024 * 1024
const MOST_PER_RULE = 50
/** Whatever else lies at the log's path, a hook neither waits for it nor writes through it. */
const APPEND = constants.O_WRONLY | constants.O_APPEND | constants.O_CREAT | constants.O_NONBLOCK | constants.O_NOFOLLOW

/** Worktrees share them. */
export function logFilesOf({ commonDir }: Pick<Location, 'commonDir'>): [older: string, current: string] {
  return [join(commonDir, 'jidoka', 'gate.1.jsonl'), join(commonDir, 'jidoka', 'gate.jsonl')]
}

/** Never throws. `work` defaults to the branch that is checked out. */
export function logRun(location: Location, gate: GateRun['gate'], outcome: Outcome, work?: string): void {
  try {
    const [older, current] = logFilesOf(location)
    mkdirSync(dirname(current), { recursive: true })
    const log = openSync(current, APPEND)
    try {
      // One write, which the system keeps whole beside those of other runs.
      writeSync(log, lineOf(gate, work ?? checkedOut(location), outcome))
      const { size, ino } = fstatSync(log)
      // Another run may have moved it already.
      if (size > MAX_LOG_BYTES && statSync(current).ino === ino) renameSync(current, older)
    } finally {
      closeSync(log)
    }
  } catch {
    // Read-only, full or damaged. The verdict matters more than its record.
  }
}

/** For `jidoka ci --log`. Never throws, but someone asked for this file, so a fault is told. */
export function saveCiRun(file: string, location: Location, result: CheckResult, env: NodeJS.ProcessEnv): void {
  try {
    const branch = env.GITHUB_HEAD_REF || env.GITHUB_REF_NAME || env.CI_COMMIT_REF_NAME || checkedOut(location)
    const repository = basename(env.GITHUB_REPOSITORY || env.CI_PROJECT_PATH || repositoryName(location))
    mkdirSync(dirname(file), { recursive: true })
    writeFileSync(file, lineOf('ci', branch, outcomeOf(result), repository), { flag: 'a' })
  } catch (error) {
    printToStderr(`jidoka: could not write the log: ${printable(messageOf(error))}\n`)
  }
}

export function outcomeOf(result: CheckResult): Outcome {
  const errors = result.findings.filter(({ severity }) => severity === 'error')
  return {
    blocked: errors.filter((error) => isEnforced(error, result)),
    onlyReported: errors.filter((error) => !isEnforced(error, result)),
    handedOver: result.approval?.reviews,
    waivers: result.addedWaivers,
  }
}

/** The name of its folder, or of its main worktree's. */
export function repositoryName({ commonDir }: Location): string {
  return basename(basename(commonDir) === '.git' ? dirname(commonDir) : commonDir).replace(/(?<=.)\.git$/, '')
}

function lineOf(gate: GateRun['gate'], work: string, outcome: Outcome, repository?: string): string {
  const { blocked = [], handedOver = [], waivers = [], onlyReported = [] } = outcome
  const few = (pairs: [string, string][]): [string, string][] =>
    [...groupBy(pairs, ([rule]) => rule).values()].flatMap((alike) => alike.slice(0, MOST_PER_RULE))
  const run: GateRun = {
    version: 1,
    at: new Date().toISOString(),
    pid: process.pid,
    gate,
    work: work.slice(0, 250),
    repository,
    blocked: [...new Set(blocked.map(({ rule }) => rule))],
    handedOver: few(handedOver.map(({ rule, fingerprint }) => [rule, fingerprint])),
    onlyReported: few(onlyReported.map(({ rule, fingerprint }) => [rule, fingerprint])),
    waived: few(waivers.map(({ finding, id }) => [finding === 'everything' ? finding : finding.rule, id.slice(0, 16)])),
  }
  // The line break comes first, so that a line which was cut short does not spoil the next.
  return `\n${JSON.stringify(run)}`
}

/** Read from the file, since asking git would start a process. */
function checkedOut({ gitDir }: Location): string {
  return /^ref: refs\/heads\/(.+)/.exec(readFileSync(join(gitDir, 'HEAD'), 'utf8'))?.[1] ?? 'HEAD'
}
