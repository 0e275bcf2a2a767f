// Plants a failing test, and sees whether a changed test command still fails.
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { type Files, folderOf, groupBy, inWords, isWithin, type Snapshot } from '@jidoka/core'
import type { ListedSnapshot } from '@jidoka/core/engine'
import { callsOf, filesNamedBy, mayRunTests } from '../commands/calls.js'
import { harmless } from '../commands/harmless.js'
import { ciStepsOf, packageStepsOf, type Step } from '../commands/steps.js'
import { binsOnPath } from '../lab/lab.js'
import type { Side } from '../suites.js'
import type { Trial } from './trial.js'

const MAX_COMMANDS = 4
/** With more test files, one in each folder is planted and the rest are deleted. */
const MAX_PLANTED = 30

/** A package script or a CI job, by its steps that run tests. */
type Job = Readonly<Record<Side, readonly Step[]>>

export async function tryPipelines(trial: Trial): Promise<void> {
  const { proof, lab, survey } = trial
  const jobs = changedJobs(trial)
  const nameOf = ({ isCi, job }: Step): string => (isCi ? `the job "${job}"` : `the script "${job}"`)
  const untried: string[] = []
  for (const [index, job] of jobs.entries()) {
    const [step] = job.head
    // A job that only calls a script which hides failure has the same one fault.
    if (step === undefined || (proof.hiddenFailures.length > 0 && textOf(job.base) === textOf(job.head))) continue
    lab.options.onProgress?.(index, jobs.length, 'test commands')
    const now = index < MAX_COMMANDS ? await runPlanted(job.head, 'head', trial) : undefined
    const before = now?.fails === false ? await runPlanted(job.base, 'base', trial) : undefined
    if (now?.fails && now.hasRun) continue
    if (now === undefined || now.fails || !before?.hasRun) untried.push(`${nameOf(step)} in ${step.file}`)
    else if (before.fails) {
      const { script } = job.head.find((one) => !job.base.some((old) => old.script === one.script)) ?? step
      const lines = survey.change.head.peek(step.file)?.split('\n') ?? []
      const first = step.isCi ? (script.split('\n', 1)[0] ?? '') : `"${step.job}"`
      const line = Math.max(1, lines.findIndex((text) => text.includes(first)) + 1)
      const command = script.trim().replaceAll('\n', '; ')
      proof.hiddenFailures.push({
        file: step.file,
        line,
        name: nameOf(step),
        command,
        skipsTests: !now.hasRun,
        mayPassOn: now.mayPassOn,
      })
    }
  }
  if (untried.length > 0) proof.gaps.push(`A failing test could not be tried on ${inWords(untried, 'and', 2)}.`)
}

const textOf = (steps: readonly Step[]): string =>
  JSON.stringify(steps.map(({ script, env, shell, cwd }) => [script, env, shell, cwd]))

function changedJobs({ survey, suites }: Trial): Job[] {
  const { base, head, files } = survey.change
  const configs = suites.changedConfigs()
  if (files.every(({ path }) => /\.(?:mdx?|rst|txt)$/.test(path))) return []
  const jobsOf = (snapshot: Snapshot): Map<string, Step[]> => {
    const steps = [...packageStepsOf(snapshot), ...ciStepsOf(snapshot)]
    return groupBy(
      steps.filter((step) => callsOf(step, snapshot).some(mayRunTests)),
      ({ file, job }) => `${file}\0${job}`,
    )
  }
  const meaningOf = (steps: readonly Step[], snapshot: Snapshot): string =>
    JSON.stringify(
      steps.map((step) => {
        const calls = callsOf(step, snapshot)
        const named = filesNamedBy(calls.filter(mayRunTests), step, snapshot).filter(
          (path) => survey.roleOf(path) !== 'test',
        )
        return [textOf([step]), calls.map(({ script }) => script), named.map((path) => snapshot.entries.get(path)?.id)]
      }),
    )
  const before = jobsOf(base)
  const changed = [...jobsOf(head)].flatMap(([key, steps]): Job | [] => {
    const old = before.get(key)
    const isConfigured = steps.some(({ cwd }) => configs.some((path) => isWithin(cwd, path)))
    return old && (isConfigured || meaningOf(old, base) !== meaningOf(steps, head)) ? { base: old, head: steps } : []
  })
  // Jobs for several systems are often alike.
  return [...groupBy(changed, (job) => textOf(job.base) + textOf(job.head)).values()].flatMap((group) =>
    group.slice(0, 1),
  )
}

interface Outcome {
  readonly fails: boolean
  /** The planted test ran. */
  readonly hasRun: boolean
  readonly mayPassOn: boolean
}

/** Undefined if a step cannot be run, or does not end. */
async function runPlanted(steps: readonly Step[], side: Side, trial: Trial): Promise<Outcome | undefined> {
  const { survey, lab } = trial
  const snapshot = survey.change[side] as ListedSnapshot
  const scripts = steps.map((step) => harmless(step, snapshot))
  if (scripts.includes(undefined) || lab.msLeft <= 0) return undefined
  return lab.scratch.withCopy(snapshot.with(plantsFor(side, trial)), async (copy) => {
    const [log, marker] = [join(copy.outbox, 'log'), join(copy.outbox, 'marker')]
    const channels = ['OUTPUT', 'ENV', 'PATH', 'STEP_SUMMARY'].map((name) => [`GITHUB_${name}`, log] as const)
    const outcome = (fails: boolean): Outcome => ({
      fails,
      hasRun: existsSync(marker),
      mayPassOn: scripts.some((one) => one?.mayPassOn),
    })
    for (const [
      at,
      {
        shell: [program = '', ...flags],
        cwd,
        env,
      },
    ] of steps.entries()) {
      lab.runs += 1
      const exit = await lab.scratch.execute(copy, {
        ...{
          program,
          args: [...flags, scripts[at]?.script ?? ''],
          cwd: join(copy.top, cwd),
          limitMs: lab.msLeft,
          stdout: log,
          stderr: log,
        },
        env: {
          ...env,
          ...binsOnPath(copy.top, cwd, lab.scratch.env),
          ...Object.fromEntries(channels),
          JIDOKA_MARKER: marker,
        },
      })
      if (typeof exit !== 'number') return undefined
      if (exit !== 0) return outcome(true)
    }
    return outcome(false)
  })
}

/** The real tests go, since they would cost time, and since one that is red would prove nothing. */
function plantsFor(side: Side, { survey, suites }: Trial): Files {
  const snapshot = survey.change[side]
  const all = snapshot.files.filter((path) => /^(?:test|mixed)$/.test(survey.roleOf(path)))
  snapshot.preload(all)
  const tests = all.filter(
    (path) => suites.of(path, side)?.runner.failingTest && /\b(?:test|it)\b|test_|Test/.test(snapshot.peek(path) ?? ''),
  )
  const kept =
    tests.length <= MAX_PLANTED ? tests : [...groupBy(tests, folderOf).values()].flatMap((group) => group.slice(0, 1))
  const deleted = Object.fromEntries(tests.filter((path) => survey.roleOf(path) === 'test').map((path) => [path, null]))
  const planted = kept.map((path) => suites.of(path, side)?.runner.failingTest?.(path, snapshot.peek(path) ?? ''))
  return Object.assign(deleted, ...planted) as Files
}
