import { defineFacts, isUnreadable, type Snapshot, Unreadable } from '@jidoka/core'

const MOST_STEPS = 2_000_000
const REASON = 'its commands nest or branch too much to follow'

/** Bounds the work of following one file's commands, which loops and scripts that call each other can multiply. */
export class Budget {
  #left = MOST_STEPS

  /** A step is about the work of reading one character. */
  spend(steps: number): void {
    this.#left -= steps
    if (this.#left < 0) throw new Unreadable(REASON)
  }
}

export function isOverBudget(error: unknown): boolean {
  return isUnreadable(error) || (error instanceof RangeError && /call stack/.test(error.message))
}

const tangled = defineFacts({
  name: 'shell/tangled',
  version: 1,
  extract(): never {
    throw new Unreadable(REASON)
  },
})

/** Asking for a fact that fails is what lets the engine list a file as skipped. */
export function listAsTangled(snapshot: Snapshot, path: string): void {
  snapshot.facts(tangled, path)
}
