// Mutates the changed lines of the source, to name those that no test notices.
import { groupBy } from '@jidoka/core'
import type { Report } from '../lab/report.js'
import { type Coverage, describeMutant, type Mutant, mutantsIn, mutated, overlap } from '../mutants.js'
import { fateOf, interleave, type Trial } from './trial.js'

/** Each costs a run, and this trial is made for nearly every change. */
const EXECUTED_MUTANTS = 3
/** A mutant is first put before this many test files, and only a survivor before the rest. */
const NEAREST_FILES = 2

/** `baseline` is the run of the head that gave `coverage`. */
export async function findSurvivors(baseline: Report, coverage: Coverage, trial: Trial): Promise<void> {
  const { survey, plan, worlds, lab, proof } = trial
  const reaching = (path: string): string[] =>
    plan.reaching.filter((test) => survey.reachOf(survey.change.head, test).files.includes(path))
  const within = (files: readonly string[]): Report => ({
    ...baseline,
    results: baseline.results.filter(({ file }) => files.includes(file)),
  })
  // A test that fails or does not load might have noticed.
  const isSound = (file: string): boolean =>
    !baseline.unloaded.some(([one]) => one === file) &&
    within([file]).results.every(({ status }) => status !== 'failed')
  const paths = plan.source.filter((path) => reaching(path).length > 0 && reaching(path).every(isSound))
  const mutants = paths.flatMap((path) => onePerStatement(changedMutants(path, trial)))
  // Without a hit in a file, the tests may run a build or a mock of it.
  const watched = mutants.filter(({ path }) => coverage.files.has(path))
  const executed = watched.filter(coverage.executes)
  const sample = interleave(groupBy(executed, ({ path, owner }) => `${path} ${owner}`).values()).slice(
    0,
    EXECUTED_MUTANTS,
  )

  lab.options.onProgress?.(0, sample.length + 1, 'mutants of the changed lines')
  const nearestTo = ({ path }: Mutant): string[] => reaching(path).slice(0, NEAREST_FILES)
  const fates = await Promise.all(sample.map((one) => fateOf(mutated(worlds.head, [one]), within(nearestTo(one)), lab)))
  const missed = sample.filter((_, at) => fates[at]?.is === 'missed')
  const unexecuted = watched.filter((one) => !coverage.executes(one))

  // One run confirms them all. Probes are only a hint, since a test may start a process that does not report its hits.
  const isMissed = async (suspects: readonly Mutant[]): Promise<boolean> => {
    const apart = suspects.filter((one, at) => !suspects.slice(0, at).some((other) => overlap(one, other)))
    const files = [...new Set(suspects.flatMap(({ path }) => reaching(path)))]
    const isKnown = suspects.every((one) => missed.includes(one) && reaching(one.path).length <= NEAREST_FILES)
    return isKnown || (await fateOf(mutated(worlds.head, apart), within(files), lab)).is === 'missed'
  }
  const all = [...missed, ...unexecuted]
  const survivors = (await isMissed(all)) ? all : missed.length > 0 && (await isMissed(unexecuted)) ? unexecuted : []
  for (const mutant of survivors) {
    const { path: file, line, owner } = mutant
    proof.survivors.push({ file, line, owner, mutation: describeMutant(mutant), isExecuted: missed.includes(mutant) })
  }
}

/** A line that only moved, also from another file, is not changed. A subtle mutant may change nothing, so it proves nothing. */
function changedMutants(path: string, { survey, plan }: Trial): Mutant[] {
  const { base, head, pathBefore } = survey.change
  const linesOf = (text = ''): string[] => text.split('\n').map((line) => line.replace(/\s+/g, ''))
  const old = new Set(plan.source.flatMap((one) => linesOf(base.peek(pathBefore(one) ?? ''))))
  const lines = linesOf(head.peek(path))
  return mutantsIn(head, path).filter(
    ({ line, isSubtle, probe }) => !isSubtle && probe !== undefined && !old.has(lines[line - 1] ?? ''),
  )
}

/** An operator says most about a computation, and a text least. */
function onePerStatement(mutants: readonly Mutant[]): Mutant[] {
  const rankOf = ({ original }: Mutant): number =>
    /^[^\w\s'"`]+$/.test(original) ? 0 : /^\w?['"`]/.test(original) ? 2 : 1
  const best = [...groupBy(mutants, ({ probe }) => probe).values()].flatMap((group) =>
    group.toSorted((a, b) => rankOf(a) - rankOf(b)).slice(0, 1),
  )
  return best.sort((a, b) => rankOf(a) - rankOf(b))
}
