// Judging is written once, as steps. A host runs them in one go, and a workspace pauses between them.
import type { ListedSnapshot, Work } from '../snapshot/listed-snapshot.js'

/** What the next step reads, and what later ones will. */
export interface Need {
  snapshot: ListedSnapshot
  work: readonly Work[]
  later?: readonly Work[]
}

export type Steps<Result> = Generator<Need | undefined, Result, void>

export function finish<Result>(steps: Steps<Result>): Result {
  for (;;) {
    const step = steps.next()
    if (step.done) return step.value
    step.value?.snapshot.prepare(step.value.work)
  }
}
