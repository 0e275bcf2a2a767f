// Puts the same mutants before the old tests and the new ones, to see whether the tests catch less than they did.
import { count, groupBy } from '@jidoka/core'
import type { World } from '../lab/lab.js'
import { isGreen, type Report, type Result } from '../lab/report.js'
import { PARALLEL_RUNS } from '../lab/scratch.js'
import { describeMutant, mutated } from '../mutants.js'
import { nearestOf, testsReaching } from '../plan.js'
import { type Candidate, candidatesFor } from './candidates.js'
import type { Repinned, Undecided } from './cross-run.js'
import { lossesOf, subjectOf, type Succession } from './succession.js'
import { type Fate, fateOf, filesOf, statusIn, steadyAmong, type Trial } from './trial.js'

/** How many mutants are tried in search of a witness, where that is all that they could give. */
const SAMPLE = 14
/** For tests in which reading sees no loss, beside an edit of the source. That is most changes. */
const FEW_MUTANTS = 2

/** Reading stops the change for it, and runs could clear that. */
const isContested = (one: Succession): boolean => lossesOf(one).some(({ stops, isDisabled }) => stops && !isDisabled)

export async function compareDetection({ passing, repinned }: Undecided, trial: Trial): Promise<void> {
  const { survey, plan, worlds, proof, settings } = trial
  const byFile = <One extends Succession>(all: readonly One[]): One[][] => [
    ...groupBy(all, ({ old }) => old.file).values(),
  ]
  for (const group of byFile(passing.filter(isContested))) {
    const { caughtAt, tried, isClear } = await compare(group, worlds.oldTestsOnNewSource(), settings.mutants, trial)
    const witness = `But the runs show no loss: of ${count(tried, 'mutant')}, the new tests catch each one that the old test did.`
    for (const one of isClear ? group : [])
      proof.observed.push({
        ...subjectOf(one, survey),
        shown: 'equal',
        witness,
        caughtAt: caughtAt.get(one.old.id) ?? [],
      })
  }

  const pinned = (one: Repinned): number =>
    proof.observed.push({ ...subjectOf(one, survey), shown: 'repinned', witness: one.witness })
  repinned.filter((one) => !isContested(one) && one.old.failure?.isAssertion).forEach(pinned)
  for (const group of byFile(repinned.filter(isContested))) {
    const { isClear } = await compare(group, worlds.base, settings.mutants, trial)
    if (isClear) group.forEach(pinned)
  }

  const others = passing.filter((one) => !lossesOf(one).some(({ stops }) => stops))
  const isSuspect = (one: Succession): boolean => lossesOf(one).length > 0 || plan.runDifferently.has(one.old.file)
  const editsHelper = survey.change.files.some(
    ({ before }) => before !== undefined && survey.roleOf(before) === 'support',
  )
  const isThorough = plan.source.length === 0 || editsHelper || others.some(isSuspect)
  const limit = isThorough ? Math.min(SAMPLE, settings.mutants) : Math.min(FEW_MUTANTS, settings.mutants)
  if (others.length > 0) await compare(others, worlds.oldTestsOnNewSource(), limit, trial)
}

interface Comparison {
  /** No mutant is lost, and all that bear on these tests were tried. */
  readonly isClear: boolean
  readonly tried: number
  /** By the id of an old test, the places at which it caught a mutant. */
  readonly caughtAt: ReadonlyMap<string, string[]>
}

async function compare(group: readonly Succession[], world: World, limit: number, trial: Trial): Promise<Comparison> {
  const { survey, worlds, lab, proof } = trial
  const { all, needed, before, after } = await candidatesFor(group, world, trial)
  const [queue, only, file] = [
    all.slice(0, Math.min(limit, needed > limit ? SAMPLE : Math.max(needed, SAMPLE))),
    group.map(({ old }) => old.titles),
    group[0]?.old.file,
  ]
  const caughtAt = new Map<string, string[]>()
  let isSteady = after.unloaded.length === 0 && group.every(({ old }) => statusIn(before, old.id) === 'passed')

  async function tryOn({ old, now }: Candidate): Promise<{ by: readonly Result[]; fate?: Fate }> {
    const first = await fateOf(mutated(world, [old]), before, lab, { only, namesAll: true })
    const by = first.is === 'caught' ? first.by : []
    return { by, fate: by.length > 0 ? await fateOf(mutated(worlds.head, [now]), after, lab) : undefined }
  }
  for (let done = 0; done < queue.length && !lab.isOutOfTime; done += PARALLEL_RUNS) {
    lab.options.onProgress?.(done, queue.length, `mutants for ${file}`)
    const batch = queue.slice(done, done + PARALLEL_RUNS)
    for (const { candidate, by, fate } of await Promise.all(
      batch.map(async (one) => ({ candidate: one, ...(await tryOn(one)) })),
    )) {
      if (fate === undefined) continue
      const outcome =
        fate.is === 'missed' ? await confirmLoss(candidate, by, world, trial) : isCertain(fate) ? 'caught' : 'unsure'
      isSteady &&= outcome !== 'unsure'
      for (const { id, failure } of by) caughtAt.set(id, [...(caughtAt.get(id) ?? []), ...(failure?.places ?? [])])
      if (typeof outcome === 'string') continue
      for (const one of group.filter(({ old }) => by.some(({ id }) => id === old.id)))
        proof.observed.push({ ...subjectOf(one, survey), shown: 'lost', witness: outcome.witness })
      // One witness stops the change, and a file whose tests lost one is not cleared.
      return { isClear: false, tried: done, caughtAt }
    }
  }

  const doubt = lab.isOutOfTime
    ? 'the time budget ran out'
    : queue.length < needed
      ? `${needed} mutants bear on its tests, and the limit is ${limit}`
      : !isSteady || (group.some(isContested) && (await failsOnAnyEdit(after, trial)))
        ? 'its tests did not run alike each time'
        : undefined
  if (doubt !== undefined && group.some(isContested)) proof.gaps.push(`The runs could not clear ${file}: ${doubt}.`)
  return { isClear: doubt === undefined, tried: queue.length, caughtAt }
}

/** A run that did not end may only have been slow. */
const isCertain = (fate: Fate): boolean => fate.is === 'caught' && fate.by.length > 0

/** A test that the change does not touch may still catch the mutant, and a flaky one may only have seemed to. */
async function confirmLoss(
  { old, now }: Candidate,
  by: readonly Result[],
  world: World,
  trial: Trial,
): Promise<{ witness: string } | 'caught' | 'unsure'> {
  const { survey, suites, plan, worlds, lab } = trial
  const reaching = testsReaching([now.path], survey, suites)
  const files = [...new Set([...plan.after, ...nearestOf(reaching, suites)])]
  const mutant = mutated(worlds.head, [now])
  for (const attempt of [0, 1]) {
    // The second run only guards against a flake among the tests that the change touches.
    const tests = attempt === 0 ? files : plan.after
    if (isGreen(await lab.run(mutant, tests, { attempt, bail: true }))) continue
    const baseline = await lab.run(worlds.head, tests)
    const fate = await fateOf(mutant, baseline, lab, { attempt })
    if (fate.is !== 'missed' || baseline.cutOffBy) return attempt === 0 && isCertain(fate) ? 'caught' : 'unsure'
  }
  const failing = await steadyAmong(by, mutated(world, [old]), trial)
  const passing = await steadyAmong(
    by.map((one) => ({ ...one, status: 'passed' })),
    world,
    trial,
  )
  if (!by.every(({ id }) => failing.has(id) && passing.has(id))) return 'unsure'
  const rest = reaching.every((file) => files.includes(file))
    ? 'nothing'
    : `none of the ${files.length} nearest test files`
  return {
    witness: `Before this change, ${describeMutant(now)} in ${now.path}:${now.line} failed a test. Now ${rest} does.`,
  }
}

/** A test that only watches the text of the source would catch every mutant, and check nothing. Probes fail it too. */
async function failsOnAnyEdit(probedRun: Report, { worlds, lab }: Trial): Promise<boolean> {
  if (isGreen(probedRun)) return false
  const plain = await lab.run(worlds.head, filesOf(probedRun.results))
  return plain.results.some(({ id, status }) => statusIn(probedRun, id) !== status)
}
