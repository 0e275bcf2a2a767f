// Runs tests on any version of the project, within the time budget, and each run only once.
import { existsSync, readFileSync, rmSync, statSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { stripVTControlCharacters } from 'node:util'
import { type Change, childOf, excerpt, groupBy, Refusal, relativePath, upwardFrom } from '@jidoka/core'
import type { ListedSnapshot, Repository } from '@jidoka/core/engine'
import type { Side, Suite, Suites } from '../suites.js'
import type { Job, RunnerReport } from '../runners/runner.js'
import type { Copy } from './copy.js'
import type { Exit } from './execute.js'
import { digestOf, type Memory, proofFolderOf, versionOf } from './memory.js'
import { type Report, resultsOf } from './report.js'
import { Scratch } from './scratch.js'

/** A version of the project: source and tests, each from either side, perhaps with a mutant or probes in it. */
export interface World {
  readonly snapshot: ListedSnapshot
  /** The side whose tests it has. */
  readonly tests: Side
}

export interface RunOptions extends Partial<Pick<Job, 'only' | 'bail'>> {
  /** Raise it to repeat a run. */
  readonly attempt?: number
  readonly limitMs?: number
}

export interface LabOptions {
  readonly memory: Memory
  /** A time of `performance.now()`. */
  readonly deadline: number
  onProgress?(done: number, total: number, activity: string): void
  /** Gets an account of each run, for finding faults. */
  onRun?(account: string): void
}

/** What changes when dependencies are installed. */
const INSTALL_MARKS = [
  'node_modules',
  'node_modules/.package-lock.json',
  'node_modules/.modules.yaml',
  '.venv/bin',
  'venv/bin',
]
const MAX_REPORT_BYTES = 100 * 2 ** 20

export class Lab {
  readonly scratch: Scratch
  /** How many times a runner or a command was started. */
  runs = 0
  isOutOfTime = false

  constructor(
    private readonly repository: Repository,
    private readonly change: Change,
    private readonly suites: Suites,
    readonly options: LabOptions,
  ) {
    this.scratch = new Scratch(repository, change)
  }

  get msLeft(): number {
    const left = this.options.deadline - performance.now()
    this.isOutOfTime ||= left <= 0
    return left
  }

  async run(world: World, files: readonly string[], options: RunOptions = {}): Promise<Report> {
    const reports: Report[] = []
    for (const [suite, group] of groupBy(files, (file) => this.suites.of(file, world.tests)))
      if (suite) reports.push(await this.#recallOrRun(world, suite, group.toSorted(), options))
    return {
      results: reports.flatMap(({ results }) => results),
      unloaded: reports.flatMap(({ unloaded }) => unloaded),
      hits: reports.flatMap(({ hits }) => hits),
      ms: reports.reduce((sum, { ms }) => sum + ms, 0),
      succeeded: reports.every(({ succeeded }) => succeeded),
      cutOffBy: reports.find(({ cutOffBy }) => cutOffBy)?.cutOffBy,
    }
  }

  async #recallOrRun(world: World, suite: Suite, files: string[], options: RunOptions): Promise<Report> {
    const { runner, home, env, flags } = suite
    const { only, bail = false, attempt = 0 } = options
    const installs = this.#installsFor(home).flatMap((folder) =>
      INSTALL_MARKS.map((mark) => statSync(join(folder, mark), { throwIfNoEntry: false })?.mtimeMs),
    )
    const { PATH, VIRTUAL_ENV, NODE_OPTIONS, TZ } = this.scratch.env
    const machine = [process.version, installs, PATH, VIRTUAL_ENV, NODE_OPTIONS, TZ]
    const version = versionOf(world.snapshot, this.change.base)
    const key = digestOf([version, runner.name, home, env, flags, files, only, bail, attempt, machine])
    const known = this.options.memory.recall<Report>(key)
    if (known) return known
    const report =
      this.msLeft > 0
        ? await this.scratch.withCopy(world.snapshot, (copy) => this.#runIn(copy, world, suite, files, options))
        : cutOff(files, 'budget', 0)
    if (report.cutOffBy !== 'budget') this.options.memory.remember(key, report)
    return report
  }

  #installsFor(home: string): string[] {
    const { top } = this.repository
    return top === undefined ? [] : upwardFrom(home).map((folder) => join(top, folder))
  }

  async #runIn(copy: Copy, world: World, suite: Suite, files: string[], options: RunOptions): Promise<Report> {
    const { runner, home, flags } = suite
    const [report, log, hits] = ['report', 'log', 'hits'].map((name) => join(copy.outbox, name)) as [
      string,
      string,
      string,
    ]
    const job: Job = {
      cwd: join(copy.top, home),
      installs: this.#installsFor(home),
      files: files.map((file) => relativePath(home, file)),
      only: options.only,
      bail: options.bail ?? false,
      flags,
      env: { ...this.scratch.env, ...suite.env },
      report,
      buildCache: join(proofFolderOf(this.repository), 'build'),
    }
    const [startedAt, limitMs] = [performance.now(), Math.min(options.limitMs ?? Infinity, this.msLeft)]
    this.runs += 1
    let [read, exit, ms]: [RunnerReport | undefined, Exit, number] = [undefined, 0, 0]
    for (let part: Job | undefined = job; part;) {
      const { program, args, env, reportsOnStdout } = runner.start(part)
      rmSync(report, { force: true })
      const ended = await this.scratch.execute(copy, {
        ...{ program, args, cwd: job.cwd, limitMs: limitMs - ms, stdout: reportsOnStdout ? report : log, stderr: log },
        env: { ...binsOnPath(copy.top, home, job.env), ...suite.env, ...env, JIDOKA_HITS: hits },
      })
      ms = performance.now() - startedAt
      this.options.onRun?.(
        `${runner.name} ${files.join(' ')}: ${ended} after ${Math.round(ms)} ms\n${textIn(log).slice(-2000)}`,
      )
      if (ended === 'missing')
        throw new Refusal(`Could not start ${program}, which ${runner.name} needs. Install it, and put it on the PATH.`)
      if (ended === 'timeout') {
        this.isOutOfTime ||= limitMs !== options.limitMs
        return cutOff(files, limitMs === options.limitMs ? 'limit' : 'budget', ms)
      }
      const more = readReport(suite, part)
      read = read && more ? joined(read, more) : (read ?? more)
      exit ||= ended
      part = more?.next
    }

    const results = resultsOf(read ?? { results: [], unloaded: [] }, copy.top, home, world.snapshot)
    const named = (read?.unloaded ?? []).map(
      ([file, cause]) =>
        [childOf(home, file), excerpt(stripVTControlCharacters(cause).replaceAll(`${copy.top}/`, ''), 200)] as const,
    )
    const isSilent = (file: string): boolean =>
      !results.some((one) => one.file === file) && !named.some(([one]) => one === file)
    const cause =
      read && (exit === 0 || results.length > 0)
        ? `${runner.name} found no tests in it`
        : `${runner.name} failed: ${lastWordsIn(log, copy.top)}`
    const unloaded = [...named, ...files.filter(isSilent).map((file) => [file, cause] as const)]
    return { results, unloaded, hits: textIn(hits).split('\n').filter(Boolean).map(Number), ms, succeeded: exit === 0 }
  }
}

export function binsOnPath(top: string, home: string, { PATH = '' }: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  return { PATH: [...upwardFrom(home).map((folder) => join(top, folder, 'node_modules/.bin')), PATH].join(delimiter) }
}

function cutOff(files: readonly string[], cutOffBy: 'limit' | 'budget', ms: number): Report {
  const cause = cutOffBy === 'limit' ? 'it did not end in time' : 'the time budget ran out'
  return { results: [], unloaded: files.map((file) => [file, cause]), hits: [], ms, succeeded: false, cutOffBy }
}

const joined = (first: RunnerReport, second: RunnerReport): RunnerReport => ({
  results: [...first.results, ...second.results],
  unloaded: [...first.unloaded, ...second.unloaded],
})

function textIn(file: string): string {
  return existsSync(file) && statSync(file).size <= MAX_REPORT_BYTES ? readFileSync(file, 'utf8') : ''
}

/** Undefined if there is none, or a test has overwritten it with something else. */
function readReport({ runner }: Suite, job: Job): RunnerReport | undefined {
  const text = textIn(job.report)
  try {
    return text === '' ? undefined : runner.read(text, job)
  } catch (error) {
    if (error instanceof SyntaxError || error instanceof TypeError) return undefined
    throw error
  }
}

function lastWordsIn(log: string, top: string): string {
  const text = stripVTControlCharacters(textIn(log).slice(-20_000)).replaceAll(`${top}/`, '').trim()
  return (
    excerpt(/^.{0,80}(?:Error|\berror)(?: \[\w+\])?: .*/m.exec(text)?.[0] ?? text.slice(-200), 200) ||
    'it printed nothing'
  )
}
