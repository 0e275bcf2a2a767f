// Shares a long extraction with threads. Every thread takes the next free batch, in the order in which rules will ask.
// The main thread never waits for another: one that is slow or dies costs only time.
import { existsSync, readFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { availableParallelism } from 'node:os'
import { setImmediate as nextTurn } from 'node:timers/promises'
import type * as Tiny from 'tinypool'
import type { Need } from '../engine/steps.js'
import { once } from '../memo.js'
import { factsNamed } from '../snapshot/facts.js'
import { inBatches, type ListedSnapshot, type Work } from '../snapshot/listed-snapshot.js'
import type { Repository } from '../snapshot/repository.js'
import { claim, type Extracted, type Task } from './extraction.js'

const require = createRequire(import.meta.url)

const MOST_THREADS = 3
const BATCH_SIZE = 40
/** With less work left, a thread would not repay its start. */
const FEWEST_SECONDS = 1.5

export interface ThreadOptions {
  /** A module that loads the plugins, and exports `extract`. */
  script: string
  beforeStart?(): void
}

interface Batch {
  readonly work: readonly Work[]
  /** Shared with the threads. */
  readonly taken: Int32Array
}

/** Serves one check. Call `close` at its end. */
export class Pool {
  #threads: Tiny.Tinypool | undefined
  /** What the threads have been offered. */
  #offered: Batch[] = []
  readonly #spent = { seconds: 0, files: 0 }

  constructor(
    private readonly repository: Repository,
    private readonly options: ThreadOptions | undefined,
    private readonly pause: () => Promise<void>,
  ) {}

  async supply({ snapshot, work, later = [] }: Need): Promise<void> {
    const now = snapshot.pending(work)
    const needed = new Set(now.map(([path]) => path))
    const offered = this.#offered.filter((batch) => batch.work.some(([path]) => needed.has(path)))
    const batches = offered.length > 0 ? offered : batchesOf(now)
    const ahead = this.#threads ? [] : snapshot.pending(later)
    const progress = now.length > 5 * BATCH_SIZE ? snapshot.stores.onProgress : undefined
    for (const [index, batch] of batches.entries()) {
      if (!claim(batch.taken)) continue
      const startedAt = process.uptime()
      snapshot.prepare(batch.work)
      this.#spent.seconds += process.uptime() - startedAt
      this.#spent.files += batch.work.length
      const left = (batches.length - index - 1) * BATCH_SIZE + ahead.length
      if (!this.#threads && (this.#spent.seconds / this.#spent.files) * left > FEWEST_SECONDS)
        this.#start(snapshot, () => [...batches.slice(index + 1), ...batchesOf(ahead)])
      progress?.(Math.min(index * BATCH_SIZE, now.length - 1), now.length, 'Reading')
      await this.pause()
    }
    // What a thread has taken and not yet handed in, or could not read.
    if (this.#threads) await nextTurn()
    snapshot.prepare(now)
    progress?.(now.length, now.length, 'Reading')
  }

  close(): void {
    void this.#threads?.destroy()
  }

  #start(snapshot: ListedSnapshot, batches: () => Batch[]): void {
    const { options, repository } = this
    const count = options && repository.location ? Math.min(MOST_THREADS, spareCores()) : 0
    if (!options || count === 0) return
    options.beforeStart?.()
    this.#offered = batches()
    const threads = new (require('tinypool') as typeof Tiny).Tinypool({
      filename: options.script,
      name: 'extract',
      minThreads: count,
      maxThreads: count,
      // All are handed out at once, since a rule may keep the main thread busy for seconds.
      concurrentTasksPerWorker: Math.max(1, Math.ceil(this.#offered.length / count)),
      // The native parser needs as much stack as the main thread gives it.
      resourceLimits: { stackSizeMb: 8, maxYoungGenerationSizeMb: 64 },
    })
    // The main thread will meet the same fault, and report it.
    threads.on('error', () => undefined)
    this.#threads = threads
    const { env, top: workTree } = repository
    const { hash, gitDir } = repository.requireGit()
    const place = { hash, gitDir, env: { ...env }, workTree }
    for (const { work, taken } of this.#offered) {
      const task: Task = { ...place, taken, files: filesOf(work, snapshot) }
      threads.run(task).then(
        (json: string) => store(JSON.parse(json) as Extracted, snapshot),
        () => undefined,
      )
    }
  }
}

function batchesOf(work: readonly Work[]): Batch[] {
  const batches = inBatches(work, BATCH_SIZE)
  const flags = new Int32Array(new SharedArrayBuffer(batches.length * Int32Array.BYTES_PER_ELEMENT))
  return batches.map((batch, index) => ({ work: batch, taken: flags.subarray(index, index + 1) }))
}

function filesOf(work: readonly Work[], { entries }: ListedSnapshot): Task['files'] {
  return work.flatMap(([path, wanted]): Task['files'] => {
    const entry = entries.get(path)
    return entry?.kind === 'file' && !entry.unsaved ? [[path, entry.id, wanted.map(({ name }) => name)]] : []
  })
}

function store(extracted: Extracted, { stores }: ListedSnapshot): void {
  for (const [name, key, outcome] of extracted) {
    const facts = factsNamed(name)
    if (facts && !stores.facts.get(facts, key)) stores.facts.set(facts, key, outcome)
  }
}

/** Under a limit on address space, V8 aborts the process when it cannot reserve memory for a thread. */
const spareCores = once((): number => {
  const limits = existsSync('/proc/self/limits') ? readFileSync('/proc/self/limits', 'utf8') : ''
  return /^Max address space +\d/m.test(limits) ? 0 : availableParallelism() - 1
})
