// The order in which many files are extracted, and who extracts them.
import type { Facts } from './facts.js'

export type Work = readonly [path: string, wanted: readonly Facts<unknown>[]]

/** Threads that take their share from the same queue. */
export interface Workers {
  /** Takes the next `size` places in the queue, and returns the first. */
  claim(size: number): number
  /** Stores what the threads have finished. */
  collect(): void
}

export interface QueueHost {
  /** Extracts whatever is not yet known of some files. */
  extract(batch: readonly Work[]): void
  startWorkers(from: number): Workers | undefined
  onProgress(done: number): void
}

const BATCH_SIZE = 200
/** Small, since the main thread does a batch again rather than wait for it. */
export const SHARED_BATCH_SIZE = 40
/** With less work left, a thread would not repay its start. */
const MIN_SECONDS_FOR_WORKERS = 3

/** Extracts as far as it is asked to. Threads go on meanwhile, so that they work while rules run. */
export class Queue {
  /** All before this place is extracted. */
  #finished = 0
  /** All before this place has been taken up by some thread. */
  #claimed = 0
  #spentSeconds = 0
  #workers: Workers | undefined

  constructor(
    private readonly work: readonly Work[],
    private readonly host: QueueHost,
  ) {}

  finishUpTo(end: number): void {
    while (this.#claimed < end) this.#takeBatch()
    this.#workers?.collect()
    // A thread that is slow or dies costs only time.
    if (this.#workers) for (const batch of inBatches(this.work.slice(this.#finished, end))) this.host.extract(batch)
    this.#finished = Math.max(this.#finished, end)
  }

  #takeBatch(): void {
    const { work, host } = this
    const size = this.#workers ? SHARED_BATCH_SIZE : BATCH_SIZE
    const start = this.#workers?.claim(size) ?? this.#claimed
    const startedAt = process.uptime()
    host.extract(work.slice(start, start + size))
    this.#spentSeconds += process.uptime() - startedAt
    this.#claimed = Math.min(start + size, work.length)
    this.#workers?.collect()
    if (work.length <= BATCH_SIZE) return
    host.onProgress(this.#claimed)
    const timeLeft = (this.#spentSeconds / this.#claimed) * (work.length - this.#claimed)
    if (timeLeft > MIN_SECONDS_FOR_WORKERS) this.#workers ??= host.startWorkers(this.#claimed)
  }
}

export function inBatches<Item>(items: readonly Item[]): Item[][] {
  return Array.from({ length: Math.ceil(items.length / BATCH_SIZE) }, (_, index) =>
    items.slice(index * BATCH_SIZE, (index + 1) * BATCH_SIZE),
  )
}
