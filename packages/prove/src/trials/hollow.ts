// Mutates the changed lines of the source, to name those that no test notices.
import { groupBy } from '@jidoka/core'
import { interleave } from '../interleave.js'
import { isGreen, type Report } from '../lab/report.js'
import { describeMutant, type Mutant, mutantsIn, mutated, overlap, type Probed } from '../mutants.js'
import { MAX_REACHING } from '../plan.js'
import { fateOf, limitAfter, type Trial } from './trial.js'

/** Each costs a run, and this trial is made for nearly every change. */
const EXECUTED_MUTANTS = 3

/** `baseline` is a run of the nearest tests in `probed`. */
export async function findSurvivors(baseline: Report, probed: Probed, trial: Trial): Promise<void> {
  const { survey, plan, worlds, lab, proof } = trial
  const reaching = (path: string): string[] =>
    plan.reaching.filter((test) => survey.reachOf(survey.change.head, test).files.includes(path))
  const within = (files: readonly string[]): Report => ({
    ...baseline,
    results: baseline.results.filter(({ file }) => files.includes(file)),
  })
  const coverage = probed.coverageOf(baseline.hits)
  // A file that was never loaded may be mocked, or be run from a build.
  const paths = plan.source.filter((path) => coverage.files.has(path))
  const mutants = paths.flatMap((path) => onePerStatement(changedMutants(path, trial)))
  const executed = groupBy(mutants.filter(coverage.executes), ({ path, owner }) => `${path} ${owner}`)
  const sample = interleave(executed.values()).slice(0, EXECUTED_MUTANTS)

  lab.options.onProgress?.(0, sample.length + 1, 'mutants of the changed lines')
  const fates = await Promise.all(
    sample.map((one) => fateOf(mutated(worlds.head, [one]), within(reaching(one.path)), lab)),
  )
  const missed = sample.filter((_, at) => fates[at]?.is === 'missed')
  const survivors = await confirmed(
    missed,
    mutants.filter((one) => !coverage.executes(one)),
    reaching,
    baseline,
    trial,
  )
  if (survivors.length > 0 && plan.hasMoreReaching)
    proof.gaps.push(`Of the test files that reach the changed source, only the nearest ${MAX_REACHING} were run.`)
  for (const mutant of survivors) {
    const { path: file, line, owner } = mutant
    proof.survivors.push({ file, line, owner, mutation: describeMutant(mutant), isExecuted: missed.includes(mutant) })
  }
}

/**
 * Those that all the tests which reach them miss. One run with all of them mostly shows that. The unexecuted ones are in
 * it too, since a process that a test starts may not report its hits.
 */
async function confirmed(
  missed: readonly Mutant[],
  unexecuted: readonly Mutant[],
  reaching: (path: string) => string[],
  baseline: Report,
  { worlds, lab, proof }: Trial,
): Promise<readonly Mutant[]> {
  const files = [...new Set([...missed, ...unexecuted].flatMap(({ path }) => reaching(path)))]
  const isComplete = isGreen(baseline) && files.every((file) => baseline.results.some((one) => one.file === file))
  if (isComplete && unexecuted.length === 0) return missed
  const runWith = (all: readonly Mutant[]): Promise<Report> => {
    const apart = all.filter((one, at) => !all.slice(0, at).some((other) => overlap(one, other)))
    return lab.run(mutated(worlds.head, apart), files, { bail: true, limitMs: limitAfter(baseline) })
  }
  // A flipped condition may lead to a line that is not run otherwise, so the two kinds are tried apart if they must be.
  const together = await runWith(isComplete ? unexecuted : [...missed, ...unexecuted])
  if (isGreen(together)) return [...missed, ...unexecuted]
  if (isComplete) return missed
  if (together.cutOffBy === 'limit')
    proof.gaps.push('No changed line is called untested, since the tests that reach it took too long.')
  if (together.cutOffBy || missed.length === 0 || unexecuted.length === 0) return []
  return isGreen(await runWith(missed)) ? missed : []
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
