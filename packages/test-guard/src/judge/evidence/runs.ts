// What running the tests showed. `@jidoka/prove` makes the runs.
import { type EvidenceKind, locator, memoize, oncePer, type Snapshot } from '@jidoka/core'
import { type Check, fullTitle, lineageOf, type Site, siteKey, type Test } from '../../model/test.js'

/**
 * - `blind`: the old test fails on the new source, and what became of it passes on the old source too, or is gone.
 * - `crashed`: the same, but no assertion failed and the test only gains something, as a mock gains a method.
 * - `lost`: a mutant of the source failed the old test, and fails none now.
 * - `repinned`: each version of the test fails on the other's source, and no mutant is lost.
 * - `equal`: both versions pass on both sources, and no mutant is lost.
 */
export type Shown = 'blind' | 'crashed' | 'lost' | 'repinned' | 'equal'

export interface Observation {
  readonly shown: Shown
  /** A sentence for the finding. */
  readonly witness: string
  /** For `equal`: each `path:line` at which the old test caught a mutant. */
  readonly caughtAt?: readonly string[]
}

/** By the key of a test of the base. */
export type Runs = ReadonlyMap<string, Observation>

export const testRuns: EvidenceKind<Runs> = { name: 'tests/runs' }

export const testKey = (test: Test): string => `${test.path} ${siteKey(test.site)} ${fullTitle(test)}`

const locators = oncePer((snapshot: Snapshot) => memoize((path) => locator(snapshot.peek(path) ?? '')))

export function linesOf(snapshot: Snapshot, { path, range }: Site): readonly [first: number, last: number] {
  const { line, endLine } = locators(snapshot)(path)(...range)
  return [line, endLine]
}

export function observationOf(check: Check, base: Snapshot, runs: Runs | undefined): Observation | undefined {
  const observation = runs && lineageOf(check.test).flatMap((test) => runs.get(testKey(test)) ?? [])[0]
  // Only the compiler makes a static check.
  if (observation === undefined || check.isStatic) return undefined
  if (observation.caughtAt === undefined) return observation
  // Mutants say nothing of a check that none of them failed.
  const [first, last] = linesOf(base, check.site)
  const places = Array.from({ length: last - first + 1 }, (_, at) => `${check.site.path}:${first + at}`)
  return places.some((place) => observation.caughtAt?.includes(place)) ? observation : undefined
}
