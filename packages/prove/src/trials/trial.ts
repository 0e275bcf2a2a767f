import { inWords } from '@jidoka/core'
import type { Survey } from '@jidoka/test-guard/proof'
import type { Lab, World } from '../lab/lab.js'
import { isGreen, type Report, type Result, titleOf } from '../lab/report.js'
import type { Plan } from '../plan.js'
import type { Proof } from '../proof.js'
import type { ProofSettings } from '../settings.js'
import type { Suites } from '../suites.js'
import type { Worlds } from '../worlds.js'

/** What every trial of one change works with. Each adds what it finds to `proof`. */
export interface Trial {
  readonly survey: Survey
  readonly suites: Suites
  readonly plan: Plan
  readonly worlds: Worlds
  readonly lab: Lab
  readonly settings: ProofSettings
  readonly proof: Proof
}

/** How often a run is made again before it counts against a change. */
const RERUNS = 2

export const statusIn = ({ results }: Report, id: string): Result['status'] | undefined =>
  results.find((result) => result.id === id)?.status

export const filesOf = (results: readonly Result[]): string[] => [...new Set(results.map(({ file }) => file))]

/** Runs some results' files again, one run at a time, and returns the ids of those that always came out the same. */
export async function steadyAmong(
  results: readonly Result[],
  world: World,
  { lab, proof, survey }: Trial,
  reruns = RERUNS,
): Promise<Set<string>> {
  let steady = results
  for (let attempt = 1; attempt <= reruns && steady.length > 0; attempt += 1) {
    const again = await lab.run(world, filesOf(steady), { attempt })
    for (const result of steady) {
      const [status, title] = [statusIn(again, result.id), titleOf(result)]
      const file = world.tests === 'base' ? (survey.change.pathAfter(result.file) ?? result.file) : result.file
      const isNamed = proof.flakes.some((one) => one.file === file && one.title === title)
      if (status !== undefined && status !== result.status && !isNamed)
        proof.flakes.push({ file, line: result.line ?? 1, title })
    }
    steady = steady.filter(({ id, status }) => statusIn(again, id) === status)
  }
  return new Set(steady.map(({ id }) => id))
}

/** `invalid`: the mutant does not compile or load, or the time budget ran out. */
export type Fate = { readonly is: 'caught'; readonly by: readonly Result[] } | { readonly is: 'missed' | 'invalid' }

/** Whether tests that pass in `baseline` notice a mutant. One that makes them hang is caught, by no test in particular. */
export async function fateOf(
  mutant: World,
  baseline: Report,
  lab: Lab,
  { only, attempt, namesAll }: { only?: readonly (readonly string[])[]; attempt?: number; namesAll?: boolean } = {},
): Promise<Fate> {
  const passing = baseline.results.filter(({ status }) => status === 'passed')
  if (passing.length === 0) return { is: 'missed' }
  const [files, ids] = [filesOf(passing), new Set(passing.map(({ id }) => id))]
  const bail = !namesAll && isGreen(baseline)
  const report = await lab.run(mutant, files, { only, attempt, bail, limitMs: 5000 + 4 * baseline.ms })
  const by = report.results.filter(({ id, status }) => status === 'failed' && ids.has(id))
  if (by.length > 0 || report.cutOffBy === 'limit') return { is: 'caught', by }
  return { is: passing.every(({ id }) => statusIn(report, id) === 'passed') ? 'missed' : 'invalid' }
}

export function noteUnloaded({ unloaded }: Report, what: string, { proof }: Trial): void {
  const [[, cause] = []] = unloaded
  const files = [...new Set(unloaded.map(([file]) => file))]
  if (cause !== undefined) proof.gaps.push(`${what} in ${inWords(files, 'and', 3)}: ${cause.replace(/\.$/, '')}.`)
}

/** For a run like `known`, which may hang on other source. */
export const limitAfter = (known: Report): number => 30_000 + 10 * known.ms
