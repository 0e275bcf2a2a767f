// Puts the same mutants before the old tests and the new ones, to see whether the tests catch less than they did.
import { count, groupBy } from '@jidoka/core'
import { interleave } from '../interleave.js'
import type { LostCheck } from '@jidoka/test-guard/proof'
import type { World } from '../lab/lab.js'
import type { Report, Result } from '../lab/report.js'
import { PARALLEL_RUNS } from '../lab/scratch.js'
import { describeMutant, type Mutant, mutantsIn, mutated, probed } from '../mutants.js'
import { MAX_REACHING, testsReaching } from '../plan.js'
import type { Repinned, Undecided } from './cross-run.js'
import { subjectOf, type Succession } from './succession.js'
import { fateOf, filesOf, statusIn, steadyAmong, type Trial } from './trial.js'

/** How many of the files that a test imports are watched, nearest first. */
const MAX_WATCHED = 60
/** For tests in which reading sees no loss, beside an edit of the source. That is most changes. */
const FEW_MUTANTS = 2

const lossesOf = ({ written }: Succession): LostCheck[] =>
  written.flatMap(({ losses }) => losses).filter(({ isExcused }) => !isExcused)

/** Reading stops the change for it, and runs could clear that. */
const isContested = (one: Succession): boolean => lossesOf(one).some(({ stops, isDisabled }) => stops && !isDisabled)

export async function compareDetection({ passing, repinned }: Undecided, trial: Trial): Promise<void> {
  const { survey, plan, worlds, proof, settings } = trial
  const byFile = <One extends Succession>(all: readonly One[]): One[][] => [
    ...groupBy(all, ({ old }) => old.file).values(),
  ]
  for (const group of byFile(passing.filter(isContested))) {
    const { caughtAt, tried, isClear } = await compare(group, worlds.oldTestsOnNewSource(), settings.mutants, trial)
    const witness = `Of ${count(tried, 'mutant')} of the source, the new tests catch each one that the old test did.`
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
  const limit = isThorough ? Math.ceil(settings.mutants / 2) : Math.min(FEW_MUTANTS, settings.mutants)
  if (others.length > 0) await compare(others, worlds.oldTestsOnNewSource(), limit, trial)
}

interface Comparison {
  /** No mutant is lost, and all that bear on these tests were tried. */
  readonly isClear: boolean
  readonly tried: number
  /** By the id of an old test, the places at which it caught a mutant. */
  readonly caughtAt: ReadonlyMap<string, string[]>
}

/** The same mutant in the old tests' world and in the head. */
interface Candidate {
  readonly old: Mutant
  readonly now: Mutant
  readonly score: number
}

/** What makes a mutant worth trying. From `named` on, a comparison is not complete without it. */
const SCORES = { noLongerRun: 8, sharesWord: 4, named: 2, imported: 1 }

async function compare(group: readonly Succession[], world: World, limit: number, trial: Trial): Promise<Comparison> {
  const { survey, plan, worlds, lab, proof } = trial
  const [files, only] = [filesOf(group.map(({ old }) => old)), group.map(({ old }) => old.titles)]
  const reaches = files.map((file) => survey.reachOf(world.snapshot, file))
  const direct = reaches.flatMap((reach) => reach.direct)
  const watched = [...new Set([...direct, ...interleave(reaches.map((reach) => reach.files))])].slice(0, MAX_WATCHED)
  const homes = [
    ...filesOf(group.flatMap(({ successors }) => successors)),
    ...files.flatMap((file) => survey.change.pathAfter(file) ?? []),
  ]
  const newFiles = plan.after.filter((file) => homes.includes(file) || homes.length === 0)
  const [oldProbed, newProbed] = [probed(world, watched), probed(worlds.head, watched)]
  const [oldRun, newRun] = await Promise.all([lab.run(oldProbed, files, { only }), lab.run(newProbed, newFiles)])
  const ids = new Set(group.map(({ old }) => old.id))
  const baseline: Report = { ...oldRun, results: oldRun.results.filter(({ id }) => ids.has(id)) }
  const [had, has] = [oldProbed.coverageOf(oldRun.hits), newProbed.coverageOf(newRun.hits)]

  const scoreOf = scorerFor(group, direct)
  const candidates = watched
    .filter((path) => had.files.has(path) || direct.includes(path))
    .flatMap((path) => {
      const inHead = new Map(mutantsIn(worlds.head.snapshot, path).map((one) => [one.key, one]))
      return mutantsIn(world.snapshot, path).flatMap((old): Candidate | [] => {
        const now = had.executes(old) ? inHead.get(old.key) : undefined
        return now ? { old, now, score: scoreOf(old) + (has.executes(now) ? 0 : SCORES.noLongerRun) } : []
      })
    })
  const queue = inOrder(candidates).slice(0, limit)

  const [caughtAt, lost] = [new Map<string, string[]>(), new Set<string>()]
  let [tried, isFlawed] = [
    0,
    baseline.results.filter(({ status }) => status === 'passed').length < ids.size || newRun.unloaded.length > 0,
  ]
  for (
    ;
    tried < queue.length && lost.size < ids.size && !lab.isOutOfTime;
    tried = Math.min(tried + PARALLEL_RUNS, queue.length)
  ) {
    lab.options.onProgress?.(tried, queue.length, `mutants for ${files[0]}`)
    const fates = await Promise.all(
      queue.slice(tried, tried + PARALLEL_RUNS).map(async (candidate) => {
        const before = await fateOf(mutated(world, [candidate.old]), baseline, lab, { only, namesAll: true })
        const by = before.is === 'caught' ? before.by : []
        const after = by.length > 0 ? await fateOf(mutated(worlds.head, [candidate.now]), newRun, lab) : undefined
        return { candidate, by, after }
      }),
    )
    for (const { candidate, by, after } of fates) {
      if (after === undefined || after.is === 'invalid') continue
      const isNew = by.some(({ id }) => !lost.has(id))
      const outcome =
        after.is === 'missed' && isNew ? await confirmLoss(candidate, by, world, newFiles, trial) : after.is
      if (outcome === 'caught')
        for (const { id, failure } of by) caughtAt.set(id, [...(caughtAt.get(id) ?? []), ...(failure?.places ?? [])])
      isFlawed ||= outcome === 'unsure'
      if (outcome !== 'lost') continue
      const { path, line } = candidate.now
      const witness = `Before this change, ${describeMutant(candidate.now)} in ${path}:${line} failed a test. Now nothing does.`
      for (const one of group.filter(({ old }) => !lost.has(old.id) && by.some(({ id }) => id === old.id))) {
        lost.add(one.old.id)
        proof.observed.push({ ...subjectOf(one, survey), shown: 'lost', witness })
      }
    }
    // One witness stops the change, and a file whose tests lost one is not cleared.
    if (lost.size > 0) return { isClear: false, tried, caughtAt }
  }

  const needed = candidates.filter(({ score }) => score >= SCORES.named).length
  const isClear = !isFlawed && !lab.isOutOfTime && tried >= needed && !(await failsOnAnyEdit(queue, newRun, trial))
  if (!isClear && group.some(isContested))
    proof.gaps.push(
      `The runs could not clear ${files.join(', ')}: ${tried < needed ? `only ${tried} of its ${needed} mutants were tried` : 'its tests did not run alike each time'}.`,
    )
  return { isClear, tried, caughtAt }
}

function scorerFor(group: readonly Succession[], direct: readonly string[]): (mutant: Mutant) => number {
  const wordsIn = (texts: readonly string[]): Set<string> => new Set(texts.join(' ').match(/[\p{L}\d_$]+/gu))
  const ofChecks = wordsIn(group.flatMap(lossesOf).map(({ text }) => text))
  const ofTests = wordsIn(group.flatMap(({ written }) => written.map(({ text }) => text)))
  return ({ original, owner, path }) => {
    const words = [...wordsIn([original])]
    const sharesWord = words.length <= 6 && words.some((word) => word.length > 1 && ofChecks.has(word))
    return (
      (sharesWord ? SCORES.sharesWord : 0) +
      (ofTests.has(owner) ? SCORES.named : 0) +
      (direct.includes(path) ? SCORES.imported : 0)
    )
  }
}

/** By score, and within a score one for each line in turn. Subtle ones lead, since a weaker test misses those first. */
function inOrder(candidates: readonly Candidate[]): Candidate[] {
  const sorted = candidates.toSorted(
    (a, b) => b.score - a.score || Number(b.now.isSubtle ?? 0) - Number(a.now.isSubtle ?? 0),
  )
  const tiers = [...groupBy(sorted, ({ score }) => score).values()]
  return tiers.flatMap((tier) => interleave(groupBy(tier, ({ now }) => `${now.path}:${now.line}`).values()))
}

/** A test that the change does not touch may still catch the mutant, and a flaky one may only have seemed to. */
async function confirmLoss(
  { old, now }: Candidate,
  by: readonly Result[],
  world: World,
  newFiles: readonly string[],
  trial: Trial,
): Promise<'lost' | 'caught' | 'unsure'> {
  const { survey, suites, plan, worlds, lab } = trial
  const all = [
    ...new Set([...newFiles, ...plan.after, ...testsReaching([now.path], survey, suites).slice(0, MAX_REACHING)]),
  ]
  const [mutant, baseline] = [mutated(worlds.head, [now]), await lab.run(worlds.head, all)]
  for (const attempt of [0, 1]) {
    const { is } = await fateOf(mutant, baseline, lab, { attempt })
    if (is !== 'missed' || baseline.cutOffBy) return is === 'caught' && attempt === 0 ? is : 'unsure'
  }
  const failing = await steadyAmong(by, mutated(world, [old]), trial)
  const passing = await steadyAmong(
    by.map((one) => ({ ...one, status: 'passed' })),
    world,
    trial,
  )
  return by.every(({ id }) => failing.has(id) && passing.has(id)) ? 'lost' : 'unsure'
}

/** A test that only watches the text of the source would catch every mutant, and check nothing. */
async function failsOnAnyEdit(
  queue: readonly Candidate[],
  probedRun: Report,
  { worlds, lab }: Trial,
): Promise<boolean> {
  if (queue.length === 0) return false
  const plain = await lab.run(worlds.head, filesOf(probedRun.results))
  return plain.results.some(({ id, status }) => statusIn(probedRun, id) !== status)
}
