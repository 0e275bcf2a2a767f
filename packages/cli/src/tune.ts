import { setFlagsFromString } from 'node:v8'

/**
 * Node 20 hands every warm function to the optimising compiler, which in a run of a few seconds takes as much CPU as
 * the run itself. It grows the young heap in many steps that each cost a collection, and compiles each pattern twice.
 * Later versions have other flags. Call it once the streams are open: Node compiles anew each of its own modules that
 * it loads under other flags.
 */
export function tuneForShortRuns(): void {
  if (process.versions.v8.startsWith('11.'))
    setFlagsFromString('--interrupt-budget=400000 --semi-space-growth-factor=16 --regexp-tier-up-ticks=0')
}

/** A thread loads compiled code only under the default flags. They are the process's, and the thread tunes them again. */
export function untune(): void {
  if (process.versions.v8.startsWith('11.'))
    setFlagsFromString('--interrupt-budget=67584 --semi-space-growth-factor=2 --regexp-tier-up-ticks=1')
}
