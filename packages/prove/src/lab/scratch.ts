import { mkdtempSync, realpathSync } from 'node:fs'
import { availableParallelism, tmpdir } from 'node:os'
import { join } from 'node:path'
import { type Change, inWords, once } from '@jidoka/core'
import type { ListedSnapshot, Repository } from '@jidoka/core/engine'
import { Copy, findMissing } from './copy.js'
import { execute, type Execution, type Exit } from './execute.js'
import { findIgnored, type Ignored, MAX_COPIED_MEGABYTES } from './installs.js'
import { Reaper, RUN_VARIABLE } from './reaper.js'

/** Credentials, the files through which a step speaks to CI, and what ties a process to the user's git or to a runner. */
const WITHHELD =
  /^(?:GIT_(?!CONFIG_(?:NOSYSTEM|GLOBAL)$|AUTHOR_|COMMITTER_|EXEC_PATH$)|ACTIONS_|INPUT_|npm_(?:config|package|lifecycle)_|VITEST|JEST_WORKER_ID$|NODE_TEST_CONTEXT$|PYTEST_CURRENT_TEST$|SSH_AUTH_SOCK$|CI_(?:JOB_JWT|REPOSITORY_URL)|GITHUB_(?:ENV|OUTPUT|PATH|STATE|STEP_SUMMARY|EVENT_PATH|WORKSPACE)$)|(?:^|_)(?:TOKEN|SECRET|API_KEY|ACCESS_KEY)(?:_|$)/

/** Runners use several cores each. */
export const PARALLEL_RUNS = Math.min(4, Math.max(2, Math.floor(availableParallelism() / 2)))

/** The scratch copies of one change. Nothing is made until a run needs it. */
export class Scratch {
  readonly env: NodeJS.ProcessEnv
  #site: { home: string; reaper: Reaper } | undefined
  readonly #idle: Copy[] = []
  readonly #waiting: ((copy: Copy) => void)[] = []
  #made = 0

  constructor(
    private readonly repository: Repository,
    private readonly change: Change,
  ) {
    this.env = Object.fromEntries(Object.entries(repository.env).filter(([name]) => !WITHHELD.test(name)))
  }

  readonly #ignored = once((): Ignored => {
    const { top } = this.repository
    return top === undefined
      ? { installs: [], copied: [], tooLarge: [] }
      : findIgnored(this.repository.requireGit().git, top)
  })

  readonly #missing = once(() =>
    findMissing(this.repository.requireGit().git, [this.change.base, this.change.head] as ListedSnapshot[]),
  )

  /** What the copies lack, in sentences. */
  get gaps(): string[] {
    if (this.#site === undefined) return []
    const causes = [
      [this.#ignored().tooLarge, `they take at most ${MAX_COPIED_MEGABYTES} MB of ignored files`],
      [[...new Set(this.#missing().map(([path]) => path))], 'this partial clone does'],
    ] as const
    return causes.flatMap(([paths, cause]) =>
      paths.length > 0 ? `The scratch copies lack ${inWords(paths, 'and', 3)}, since ${cause}.` : [],
    )
  }

  #open(): { home: string; reaper: Reaper } {
    if (this.#site) return this.#site
    const home = realpathSync(mkdtempSync(join(tmpdir(), 'jidoka-')))
    return (this.#site = { home, reaper: new Reaper(home) })
  }

  /** Waits for a free copy, and switches it to `world`. */
  async withCopy<Result>(world: ListedSnapshot, use: (copy: Copy) => Promise<Result>): Promise<Result> {
    const copy = this.#idle.pop() ?? this.#make() ?? (await new Promise<Copy>((resolve) => this.#waiting.push(resolve)))
    try {
      copy.switchTo(world)
      return await use(copy)
    } finally {
      const next = this.#waiting.shift()
      if (next) next(copy)
      else this.#idle.push(copy)
    }
  }

  #make(): Copy | undefined {
    if (this.#made === PARALLEL_RUNS) return undefined
    const [base, head] = [this.change.base, this.change.head] as [ListedSnapshot, ListedSnapshot]
    const copy = new Copy(
      join(this.#open().home, String(this.#made)),
      this.repository,
      base,
      head,
      this.#ignored(),
      this.#missing(),
      this.env,
    )
    this.#made += 1
    return copy
  }

  /** `CI` keeps runners from watching, and from writing snapshots that are missing. */
  execute(copy: Copy, execution: Execution): Promise<Exit> {
    const { home, reaper } = this.#open()
    const temporary = join(copy.outbox, 'tmp')
    const settled = { CI: 'true', NO_COLOR: '1', PYTHONDONTWRITEBYTECODE: '1', TMPDIR: temporary, TEMP: temporary }
    // In a build folder of the user's, cargo would later take a planted test for the real one.
    const builds = { CARGO_TARGET_DIR: 'target', CARGO_BUILD_BUILD_DIR: 'target' }
    const env = { ...this.env, ...settled, ...builds, PWD: execution.cwd, ...execution.env, [RUN_VARIABLE]: home }
    return execute({ ...execution, env }, reaper)
  }

  async remove(): Promise<void> {
    this.#waiting.length = 0
    await this.#site?.reaper.finish()
  }
}
