// Runs the old tests on the new source and the new tests on the old source, and judges each test by itself.
import { excerpt, inWords } from '@jidoka/core'
import type { Shown, Survey, WrittenTest } from '@jidoka/test-guard/proof'
import type { World } from '../lab/lab.js'
import { type Report, type Result, titleOf } from '../lab/report.js'
import { probed } from '../mutants.js'
import { subjectOf, type Succession, successionsOf, writtenAs } from './succession.js'
import { filesOf, limitAfter, noteUnloaded, statusIn, steadyAmong, type Trial } from './trial.js'

export interface Repinned extends Succession {
  readonly witness: string
}

/** The tests that the cross-runs leave for mutants to decide. */
export interface Undecided {
  /** They pass in both versions on both sources, or pass and are gone. */
  readonly passing: readonly Succession[]
  readonly repinned: readonly Repinned[]
}

const failureOf = ({ failure }: Result): string => `\`${excerpt(failure?.message ?? '', 140)}\``

/** `head` is the run of the head's tests on its own source. */
export async function crossRun(head: Report, trial: Trial): Promise<Undecided> {
  const { survey, plan, worlds, lab } = trial
  const oldFiles = plan.before.filter((path) => plan.runDifferently.has(path) || !onlyGainsTests(path, survey))
  const crossed = await lab.run(worlds.oldTestsOnNewSource(), oldFiles, { limitMs: limitAfter(head) })
  const unloaded = crossed.unloaded.filter(([file]) => !head.unloaded.some(([known]) => known === file))
  noteUnloaded({ ...crossed, unloaded }, 'The old tests did not run on the new source', trial)

  // A test that still fails, or whose file does not load, hides nothing. One that a passing run leaves out is gone.
  const isOpen = ({ old, successors }: Succession): boolean =>
    successors.every(({ status }) => status !== 'failed') &&
    (head.succeeded ||
      !head.unloaded.some(([file]) => file === survey.change.pathAfter(old.file) || successors.length === 0))
  const isObsolete = ({ written }: Succession): boolean => {
    const losses = written.flatMap((test) => test.losses)
    return losses.length > 0 && losses.every((loss) => loss.isObsolete)
  }
  const all = successionsOf(crossed, head, survey).filter((one) => isOpen(one) && !isObsolete(one))
  const failing = all.filter(({ old }) => old.status === 'failed')
  const repinned = failing.length > 0 ? await judgeFailing(failing, limitAfter(head), trial) : []
  if (failing.length === 0) await findAlwaysGreen(head, trial)
  const isChanged = ({ old, written }: Succession): boolean =>
    plan.runDifferently.has(old.file) || written.length === 0 || written.some((test) => test.isAltered)
  return { passing: all.filter((one) => one.old.status === 'passed' && isChanged(one)), repinned }
}

const SURROUNDS_TESTS =
  /^\s*(?:$|[})\]]|\/[/*]|\*|#|@|(?:import|from|use|describe|suite|class|mod)\b|(?:\w+ )?"[\w./-]+"$|\w+,$)/

/** Then its old tests are all still there, and need no run of their own. Any other line may reach into them. */
function onlyGainsTests(path: string, { change, before, added }: Survey): boolean {
  if (before.some((test) => test.path === path && test.isAltered)) return false
  const now = change.pathAfter(path) ?? ''
  const [had, has] = [change.base.peek(path), change.head.peek(now)].map((text) => text?.split('\n') ?? []) as [
    string[],
    string[],
  ]
  const isInNewTest = (line: number): boolean =>
    added.some((test) => test.path === now && test.lines && test.lines[0] <= line && line <= test.lines[1])
  const rest = has.filter((text, at) => !isInNewTest(at + 1) && !SURROUNDS_TESTS.test(text))
  return rest.join('\n') === had.filter((text) => !SURROUNDS_TESTS.test(text)).join('\n')
}

async function judgeFailing(failing: readonly Succession[], limitMs: number, trial: Trial): Promise<Repinned[]> {
  const { worlds, lab, proof, survey } = trial
  const liveOf = ({ successors }: Succession): Result[] => successors.filter(({ status }) => status === 'passed')
  const [base, onOld] = await Promise.all([
    lab.run(worlds.base, filesOf(failing.map(({ old }) => old))),
    lab.run(worlds.newTestsOnOldSource(), filesOf(failing.flatMap(liveOf)), { limitMs }),
  ])
  noteUnloaded(onOld, 'The new tests did not run on the old source', trial)
  noteUnloaded(base, 'The old tests did not run on the old source', trial)
  const onOldOf = (one: Succession): Result[] =>
    onOld.results.filter(({ id }) => liveOf(one).some((now) => now.id === id))
  const wasRed = ({ old }: Succession): boolean => statusIn(base, old.id) !== 'passed'

  const pinOf = (one: Succession): Result[] =>
    onOldOf(one)
      .filter(({ status }) => status === 'failed')
      .slice(0, 1)
  const isBlind = (one: Succession): boolean =>
    statusIn(base, one.old.id) !== undefined &&
    onOldOf(one).filter(({ status }) => status === 'passed').length === liveOf(one).length

  const red = failing.filter((one) => isBlind(one) && wasRed(one))
  const doubt = red.length > 0 ? await doubtAboutRedBase(red, trial) : undefined
  const titles = inWords(
    red.map(({ old }) => `"${excerpt(titleOf(old), 60)}"`),
    'and',
    2,
  )
  if (doubt)
    proof.gaps.push(`The runs say nothing of ${titles}: the old test fails on the old source too, and ${doubt}.`)

  const oldOf = ({ old }: Succession): Result[] => [old]
  const blind = await steadyIn(
    failing.filter((one) => isBlind(one) && !(doubt && wasRed(one))),
    [
      [worlds.oldTestsOnNewSource(), oldOf],
      [worlds.newTestsOnOldSource(), onOldOf],
      [worlds.head, liveOf],
    ],
    trial,
  )
  for (const one of blind) {
    const shown: Shown = !wasRed(one) && onlyGainsSetUp(one) ? 'crashed' : 'blind'
    const fails = `The old test fails on the new source${wasRed(one) ? ', as it did on the old,' : ''} with ${failureOf(one.old)}.`
    const rest = liveOf(one).length > 0 ? ' The new one passes on both the old and the new source.' : ''
    proof.observed.push({ ...subjectOf(one, survey), shown, witness: fails + rest })
  }

  // These stop nothing, so one more run will do.
  const repinned = await steadyIn(
    failing.filter((one) => pinOf(one).length > 0),
    [
      [worlds.oldTestsOnNewSource(), oldOf],
      [worlds.newTestsOnOldSource(), pinOf],
    ],
    trial,
    1,
  )
  return repinned.map((one) => ({
    ...one,
    witness: `On the new source the old test fails with ${failureOf(one.old)}, and on the old source the new one fails with ${pinOf(one).map(failureOf).join()}.`,
  }))
}

/** Those whose results come out the same in each world when it is run again. */
async function steadyIn(
  all: readonly Succession[],
  runs: readonly (readonly [World, (one: Succession) => Result[]])[],
  trial: Trial,
  reruns?: number,
): Promise<readonly Succession[]> {
  let steady = all
  for (const [world, resultsOf] of runs) {
    const ids = await steadyAmong(steady.flatMap(resultsOf), world, trial, reruns)
    steady = steady.filter((one) => resultsOf(one).every(({ id }) => ids.has(id)))
  }
  return steady
}

/** No assertion failed, and the test keeps every word that it had. A mock that learns a new method looks like that. */
function onlyGainsSetUp({ old, written, successors }: Succession): boolean {
  const wordsOf = (tests: readonly WrittenTest[]): string[] =>
    tests.flatMap(({ text }) => text.match(/[\p{L}\d_]+/gu) ?? [])
  const kept = new Set(wordsOf(written.flatMap((test) => test.successors)))
  const isLive = successors.some(({ status }) => status === 'passed')
  return isLive && !old.failure?.isAssertion && written.length > 0 && wordsOf(written).every((word) => kept.has(word))
}

/** A base can look red because this machine has the head's dependencies, or a build of the head's source. */
async function doubtAboutRedBase(
  red: readonly Succession[],
  { survey, plan, worlds, lab }: Trial,
): Promise<string | undefined> {
  if (survey.edits.some(({ kind }) => kind === 'dependency'))
    return 'the change updates dependencies, which are installed only once'
  const files = filesOf(red.map(({ old }) => old))
  const reaches = files.map((file) => survey.reachOf(survey.change.base, file))
  const source = plan.source.filter((path) => reaches.some((reach) => reach.isRemote || reach.files.includes(path)))
  if (source.length === 0) return undefined
  const world = probed(worlds.oldTestsOnNewSource(), source)
  const { hits } = await lab.run(world, files)
  return hits.length > 0 ? undefined : 'it may run a build of the changed source and not the source itself'
}

async function findAlwaysGreen(head: Report, trial: Trial): Promise<void> {
  const { survey, plan, worlds, lab, proof } = trial
  const edited = survey.edits.filter(
    ({ kind, isNew, isGone, name }) => kind === 'code' && !isNew && !isGone && name !== '',
  )
  const sourceOf = ({ file }: Result): string | undefined =>
    edited.find(
      ({ path }) => plan.source.includes(path) && survey.reachOf(survey.change.head, file).direct.includes(path),
    )?.path
  const addedAs = writtenAs(survey.added)
  const added = head.results.filter((one) => one.status === 'passed' && addedAs(one).length > 0 && sourceOf(one))
  // With grafts, the old source is no longer without the change.
  if (added.length === 0 || worlds.newTestsOnOldSource().isGrafted) return
  const onOld = await lab.run(worlds.newTestsOnOldSource(), plan.after, { limitMs: limitAfter(head) })
  if (head.results.some(({ id, status, file }) => plan.after.includes(file) && statusIn(onOld, id) !== status)) return
  const base = await lab.run(worlds.base, plan.before)
  // The test guard takes a table that gains a row for a new test, though its other rows are old.
  for (const one of added.filter(({ id }) => statusIn(base, id) === undefined)) {
    const line = one.line ?? addedAs(one)[0]?.lines?.[0] ?? 1
    proof.alwaysGreen.push({ file: one.file, line, title: titleOf(one), source: sourceOf(one) ?? '' })
  }
}
