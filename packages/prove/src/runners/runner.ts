import type { Files, Snapshot } from '@jidoka/core'
import type { Call } from '@jidoka/syntax/shell'

export interface TestResult {
  /** The test file, as the job names it. */
  readonly file: string
  /** Its suites' titles, then its own. */
  readonly titles: readonly string[]
  readonly line?: number
  readonly status: 'passed' | 'failed' | 'skipped'
  readonly failure?: {
    readonly message: string
    /** A check failed, as opposed to an error that nothing expected. */
    readonly isAssertion: boolean
    /** Text that names the places of the failure, such as a stack trace. */
    readonly trace: string
  }
}

export interface RunnerReport {
  readonly results: readonly TestResult[]
  /** Files that could not be loaded or compiled, each with the cause. */
  readonly unloaded: readonly (readonly [file: string, cause: string])[]
  /** What is left for another start in the same copy, such as the tests behind one that ended the process. */
  readonly next?: Job
}

/** One start of a runner, in a scratch copy. */
export interface Job {
  /** Where it starts, on disk. */
  readonly cwd: string
  /** The same folder in the user's tree, and those above it, where a runner may be installed. Never write there. */
  readonly installs: readonly string[]
  /** Relative to `cwd`. */
  readonly files: readonly string[]
  /** The tests that matter, by their titles. Running more does no harm. */
  readonly only?: readonly (readonly string[])[]
  /** The runner may stop at the first failure. */
  readonly bail: boolean
  /** What `flagsOf` kept of the project's test command. */
  readonly flags: readonly string[]
  readonly env: NodeJS.ProcessEnv
  /** The file that the runner is to write. It is outside the copy. */
  readonly report: string
  /** A folder that lasts between runs of jidoka, for compiled dependencies. */
  readonly buildCache: string
  /** For a runner that needs several starts: how many came before this one. */
  readonly step?: number
}

export interface Start {
  readonly program: string
  readonly args: readonly string[]
  readonly env?: NodeJS.ProcessEnv
  /** The report is what the program prints. */
  readonly reportsOnStdout?: boolean
}

export interface Runner {
  readonly name: string
  /** The folder from which it runs a test file; undefined if the file is not one of its own. */
  homeOf(path: string, snapshot: Snapshot): string | undefined
  /** The test files of a folder are one program, so that running more of them costs little. */
  readonly runsByFolder?: boolean
  /** Whether a file sets how it runs. Such a file counts as part of the tests. */
  isConfig(path: string): boolean
  /** The part of such a file that is about tests, if that is not all of it. */
  settingsIn?(path: string, text: string): string
  /** For a shell command that starts it, the flags that can change a test's result. Undefined for any other command. */
  flagsOf(call: Call): string[] | undefined
  /** Throws `Refusal`, with the cure, if it is not installed. */
  start(job: Job): Start
  read(report: string, job: Job): RunnerReport
  /** What to write in place of a test file: a test that creates the file in `$JIDOKA_MARKER`, and fails. */
  failingTest?(path: string, text: string): Files
}

/** The programs that `flagsOf` may be asked about behind a wrapper such as `npx`. */
export const RUNNER_PROGRAMS = /^(?:node|tsx|borp|vitest|jest|pytest|py\.test|unittest|go|cargo)$/

/** Those of `args` that `switches` or `valued` name, the latter with their values. */
export function keepFlags(args: readonly string[], switches: RegExp, valued: RegExp): string[] {
  return args.filter((word, at) => {
    const [name = ''] = word.split('=', 1)
    return switches.test(name) || valued.test(name) || valued.test(args[at - 1] ?? '')
  })
}
