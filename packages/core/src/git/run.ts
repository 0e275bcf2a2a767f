import { execFile } from 'node:child_process'
import { Refusal } from '../errors.js'
import { runProgram } from '../run-program.js'

export interface GitResult {
  ok: boolean
  stdout: Buffer
  stderr: string
}

export interface Git {
  /** The output of a command that must succeed. */
  text(args: readonly string[], input?: string | Uint8Array): string
  /** The trimmed output of a command, or undefined if it fails. */
  attempt(args: readonly string[], input?: string | Uint8Array): string | undefined
  /** Past `maxBytes` of output, git is stopped and the result is not ok. */
  run(args: readonly string[], input?: string | Uint8Array, maxBytes?: number): GitResult
  /** Runs commands side by side. Each result answers the next call of its command. */
  runAhead(commands: readonly (readonly string[])[]): Promise<unknown>
}

// No lock that a concurrent git could trip over, no network, and messages that we can recognise.
const QUIET_AND_OFFLINE = { GIT_OPTIONAL_LOCKS: '0', GIT_NO_LAZY_FETCH: '1', GIT_ALLOW_PROTOCOL: '', LC_ALL: 'C' }
/** A hook inherits these from `git --literal-pathspecs commit` and the like, which editors run. */
const PLAIN_PATHSPECS = { GIT_LITERAL_PATHSPECS: '0', GIT_NOGLOB_PATHSPECS: '0', GIT_GLOB_PATHSPECS: '0' }

const UNKNOWN_OPTION = 129
const OLDEST_GIT = { major: 2, minor: 27 }

export function gitIn(cwd: string, environment: NodeJS.ProcessEnv): Git {
  const env = { ...environment, ...QUIET_AND_OFFLINE, ...PLAIN_PATHSPECS }
  const ready = new Map<string, GitResult>()

  const runAhead = (args: readonly string[]): Promise<void> =>
    new Promise((resolve) => {
      execFile('git', args, { cwd, env, encoding: 'buffer', maxBuffer: Infinity }, (error, stdout) => {
        if (!error) ready.set(args.join('\0'), { ok: true, stdout, stderr: '' })
        resolve()
      })
    })

  function run(args: readonly string[], input?: string | Uint8Array, maxBuffer = Infinity): GitResult {
    const known = ready.get(args.join('\0'))
    if (known && ready.delete(args.join('\0'))) return known
    const { pid, status, stdout, stderr, error } = runProgram('git', args, { cwd, env, input, maxBuffer })
    if (!pid) throw new Refusal(`Could not run git: ${error?.message}. ${cureFor(error)}`)
    if (status === UNKNOWN_OPTION) requireRecentGit(runProgram('git', ['version'], { cwd, env }).stdout.toString())
    return { ok: status === 0 && stdout.length < maxBuffer, stdout, stderr: stderr.toString().trim() }
  }

  return {
    run,
    runAhead: (commands) => Promise.all(commands.map(runAhead)),
    text(args, input) {
      const { ok, stdout, stderr } = run(args, input)
      if (!ok) throw new Refusal(`git ${args[0]} failed: ${stderr}`)
      return stdout.toString()
    },
    attempt(args, input) {
      const { ok, stdout } = run(args, input)
      return ok ? stdout.toString().trim() : undefined
    },
  }
}

function cureFor(error: NodeJS.ErrnoException | undefined): string {
  return error?.code === 'EPERM' || error?.code === 'EACCES'
    ? 'A sandbox may forbid starting it: run this command with the permission to do so.'
    : 'Install git and put it on the PATH.'
}

function requireRecentGit(version: string): void {
  const [found, major, minor] = /\b(\d+)\.(\d+)/.exec(version) ?? []
  if (found === undefined || (Number(major) - OLDEST_GIT.major || Number(minor) - OLDEST_GIT.minor) >= 0) return
  throw new Refusal(`This is git ${found}, and jidoka needs git ${OLDEST_GIT.major}.${OLDEST_GIT.minor} or later.`)
}

/** The records of output that git wrote with `-z`. */
export function records(output: string): string[] {
  return output.split('\0').slice(0, -1)
}
