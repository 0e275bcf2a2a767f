import { type Change, count, excerpt, inWords, Refusal } from '@jidoka/core'
import { type Config, Policy, type Repository } from '@jidoka/core/engine'
import { surveyOf } from '@jidoka/test-guard/proof'
import { Lab, type LabOptions } from './lab/lab.js'
import { isGreen, type Report, titleOf } from './lab/report.js'
import { probed } from './mutants.js'
import { planFor } from './plan.js'
import { emptyProof, type Proof } from './proof.js'
import { blind } from './rules/blind.js'
import { hiddenFailure } from './rules/hidden-failure.js'
import { hollow } from './rules/hollow.js'
import { proofSettings } from './settings.js'
import { Suites } from './suites.js'
import { crossRun, noteUnloaded } from './trials/cross-run.js'
import { compareDetection } from './trials/detection.js'
import { findSurvivors } from './trials/hollow.js'
import { tryPipelines } from './trials/pipeline.js'
import { steadyAmong, type Trial } from './trials/trial.js'
import { worldsOf } from './worlds.js'

/** Makes all the runs for one change, those that can stop it first. `config` is the base's. */
export async function proveChange(
  repository: Repository,
  change: Change,
  config: Config,
  options: LabOptions,
): Promise<{ proof: Proof; runs: number; msOfOneRun: number }> {
  const settings = config.settings(proofSettings)
  const survey = surveyOf(change, new Policy(config, change.base).context(blind, change.head))
  const suites = new Suites(change, settings, config.root)
  const plan = planFor(survey, suites)
  const lab = new Lab(repository, change, suites, options)
  const proof = emptyProof()
  const trial: Trial = { survey, suites, plan, worlds: worldsOf(survey, plan, suites), lab, settings, proof }
  proof.gaps.push(...plan.gaps)
  let msOfOneRun: number
  try {
    const seeksHollow = config.enables(hollow) && plan.reaching.length > 0
    const files = [...new Set([...plan.after, ...(seeksHollow ? plan.reaching : [])])]
    options.onProgress?.(0, 3, 'tests on the new source')
    const world = probed(trial.worlds.head, seeksHollow ? plan.source : [])
    const watched = await lab.run(world, files)
    // Probes can fail a test, as one of a function's text or of the time that it takes.
    const head = isGreen(watched) ? watched : await lab.run(trial.worlds.head, files)
    msOfOneRun = Math.min(head.ms, watched.ms)
    await judgeHead(head, files, trial)
    options.onProgress?.(1, 3, 'tests across old and new source')
    const undecided = await crossRun(head, trial)
    if (config.enables(hiddenFailure)) await tryPipelines(trial)
    await compareDetection(undecided, trial)
    if (seeksHollow) await findSurvivors(watched, world.coverageOf(watched.hits), trial)
  } finally {
    options.onProgress?.(1, 1, '')
    await lab.scratch.remove()
  }
  proof.gaps.push(...lab.scratch.gaps)
  if (lab.isOutOfTime) proof.gaps.push('The time budget ran out before all runs were made.')
  return { proof, runs: lab.runs, msOfOneRun }
}

/** Says what is red in the head itself, and refuses if no test runs on either side. */
async function judgeHead(head: Report, files: readonly string[], trial: Trial): Promise<void> {
  const { survey, worlds, lab, proof } = trial
  const [[file, cause] = []] = head.unloaded
  if (head.results.length === 0 && cause !== undefined && head.cutOffBy === undefined && !head.succeeded) {
    const base = await lab.run(
      worlds.base,
      files.flatMap((path) => survey.change.pathBefore(path) ?? []),
    )
    if (base.results.length === 0 && base.cutOffBy === undefined)
      throw new Refusal(
        `No test could be run. For ${file}: ${cause}\nInstall the project's dependencies and its test runner, and build what its tests need.`,
      )
  }
  noteUnloaded(head, 'The tests did not run', trial)
  const failed = head.results.filter(({ status }) => status === 'failed')
  const steady = await steadyAmong(failed, worlds.head, trial)
  const titles = failed.filter(({ id }) => steady.has(id)).map((one) => `"${excerpt(titleOf(one), 60)}" in ${one.file}`)
  if (titles.length > 0)
    proof.gaps.push(
      `After this change ${count(titles.length, 'test fails', 'tests fail')}: ${inWords(titles, 'and', 2)}.`,
    )
}
