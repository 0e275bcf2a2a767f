// Shares a long extraction with threads. They start at the far end, so that they work on while the first rules run.
// The main thread never waits for one: a thread that is slow or dies costs only time.
import { existsSync, readFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { availableParallelism } from 'node:os'
import type * as Tiny from 'tinypool'
import type { Need } from '../engine/steps.js'
import { factsNamed } from '../snapshot/facts.js'
import { inBatches, type ListedSnapshot, type Work } from '../snapshot/listed-snapshot.js'
import type { Repository } from '../snapshot/repository.js'
import type { Extracted, Task } from './extraction.js'

const require = createRequire(import.meta.url)

const MOST_THREADS = 3
const BATCH_SIZE = 40
/** Batches that a thread holds, so that it has work while a rule keeps the main thread from sending more. */
const BATCHES_AHEAD = 8
/** With less work left, a thread would not repay its start. */
const FEWEST_SECONDS = 1.5

export interface ThreadOptions {
  /** A module that loads the plugins, and exports `extract`. */
  script: string
  beforeStart?(): void
}

/** Serves one check. Call `close` at its end. */
export class Pool {
  /** What is still to be extracted, and no thread has taken. */
  #waiting: Work[] = []
  #threads: Tiny.Tinypool | undefined
  readonly #spent = { seconds: 0, files: 0 }

  constructor(
    private readonly repository: Repository,
    private readonly options: ThreadOptions | undefined,
    private readonly pause: () => Promise<void>,
  ) {}

  async supply({ snapshot, work, later = [] }: Need): Promise<void> {
    const now = snapshot.pending(work)
    if (this.#threads === undefined) this.#waiting = [...now, ...snapshot.pending(later)]
    const progress = now.length > 5 * BATCH_SIZE ? snapshot.stores.onProgress : undefined
    for (const [index, batch] of inBatches(now, BATCH_SIZE).entries()) {
      const startedAt = process.uptime()
      snapshot.prepare(batch)
      this.#spent.seconds += process.uptime() - startedAt
      this.#spent.files += batch.length
      const left = this.#waiting.length - (index + 1) * BATCH_SIZE
      if ((this.#spent.seconds / this.#spent.files) * left > FEWEST_SECONDS) this.#start(snapshot)
      progress?.(index * BATCH_SIZE + batch.length, now.length, 'Reading')
      await this.pause()
    }
  }

  close(): void {
    this.#waiting = []
    void this.#threads?.destroy()
  }

  #start(snapshot: ListedSnapshot): void {
    const { options, repository } = this
    const count = options && repository.location && !this.#threads ? Math.min(MOST_THREADS, spareCores()) : 0
    if (!options || count === 0) return
    options.beforeStart?.()
    const threads = new (require('tinypool') as typeof Tiny).Tinypool({
      filename: options.script,
      name: 'extract',
      minThreads: count,
      maxThreads: count,
      concurrentTasksPerWorker: BATCHES_AHEAD,
      // The native parser needs as much stack as the main thread gives it.
      resourceLimits: { stackSizeMb: 8, maxYoungGenerationSizeMb: 64 },
    })
    // The main thread will meet the same fault, and report it.
    threads.on('error', () => (this.#waiting = []))
    this.#threads = threads
    for (let lane = 0; lane < count * BATCHES_AHEAD; lane += 1) this.#send(threads, snapshot)
  }

  #send(threads: Tiny.Tinypool, snapshot: ListedSnapshot): void {
    const batch = snapshot.pending(this.#waiting.splice(-BATCH_SIZE))
    if (batch.length === 0) return
    const { env, top: workTree } = this.repository
    const { hash, gitDir } = this.repository.requireGit()
    const files = batch.flatMap(([path, wanted]): Task['files'] => {
      const entry = snapshot.entries.get(path)
      return entry?.kind === 'file' && !entry.unsaved ? [[path, entry.id, wanted.map(({ name }) => name)]] : []
    })
    threads.run({ hash, gitDir, env: { ...env }, workTree, files } satisfies Task).then(
      (json: string) => {
        for (const [name, key, outcome] of JSON.parse(json) as Extracted) {
          const facts = factsNamed(name)
          if (facts) snapshot.stores.facts.set(facts, key, outcome)
        }
        this.#send(threads, snapshot)
      },
      () => void (this.#waiting = []),
    )
  }
}

/** Under a limit on address space, V8 aborts the process when it cannot reserve memory for a thread. */
function spareCores(): number {
  const limits = existsSync('/proc/self/limits') ? readFileSync('/proc/self/limits', 'utf8') : ''
  return /^Max address space +\d/m.test(limits) ? 0 : availableParallelism() - 1
}
