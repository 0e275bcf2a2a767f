import type { Change, Rule } from '@jidoka/core'
import { type Config, type JudgeOptions, Policy, type Repository } from '@jidoka/core/engine'
import { surveyOf } from '@jidoka/test-guard/proof'
import { Lab, type LabOptions } from './lab/lab.js'
import { probed } from './mutants.js'
import { planFor } from './plan.js'
import { emptyProof, type Proof } from './proof.js'
import { blind } from './rules/blind.js'
import { brokenExample } from './rules/broken-example.js'
import { fitted } from './rules/fitted.js'
import { hiddenFailure } from './rules/hidden-failure.js'
import { hollow } from './rules/hollow.js'
import { proofSettings } from './settings.js'
import { Suites } from './suites.js'
import { crossRun } from './trials/cross-run.js'
import { compareDetection } from './trials/detection.js'
import { compileExamples } from './trials/examples.js'
import { findFitted } from './trials/fitted.js'
import { settleHead } from './trials/head.js'
import { findSurvivors } from './trials/hollow.js'
import { tryPipelines } from './trials/pipeline.js'
import type { Trial } from './trials/trial.js'
import { worldsOf } from './worlds.js'

/** Makes all the runs for one change, those that can stop it first. `config` is the base's. */
export async function proveChange(
  repository: Repository,
  change: Change,
  config: Config,
  options: LabOptions & Pick<JudgeOptions, 'only'>,
): Promise<{ proof: Proof; runs: number; files: readonly string[] }> {
  const settings = config.settings(proofSettings)
  const survey = surveyOf(change, new Policy(config, change.base).context(blind, change.head))
  const suites = new Suites(change, settings, config.root)
  const plan = planFor(survey, suites)
  const lab = new Lab(repository, change, suites, options)
  const proof = emptyProof()
  const isWanted = (rule: Rule): boolean => config.enables(rule) && (options.only?.(rule) ?? true)
  const trial: Trial = { survey, suites, plan, worlds: worldsOf(survey, plan, suites), lab, settings, proof }
  proof.gaps.push(...plan.gaps)
  try {
    const seeksHollow = isWanted(hollow) && plan.reaching.length > 0
    const files = [...new Set([...plan.after, ...(seeksHollow || isWanted(fitted) ? plan.nearest : [])])]
    options.onProgress?.(0, 3, 'tests on the new source')
    const world = probed(trial.worlds.head, seeksHollow ? plan.source : [])
    const watched = await lab.run(world, files)
    const head = await settleHead(watched, world, files, trial)
    options.onProgress?.(1, 3, 'tests across old and new source')
    const undecided = await crossRun(head, trial)
    if (isWanted(fitted)) await findFitted(head, trial)
    if (isWanted(hiddenFailure)) await tryPipelines(trial)
    if (isWanted(brokenExample))
      await compileExamples(new Policy(config, change.base).context(brokenExample, change.head), trial)
    await compareDetection(undecided, trial)
    if (seeksHollow) await findSurvivors(watched, world, trial)
  } finally {
    options.onProgress?.(1, 1, '')
    await lab.scratch.remove()
  }
  proof.gaps.push(...lab.scratch.gaps)
  if (lab.isOutOfTime) proof.gaps.push('The time budget ran out before all runs were made.')
  return { proof, runs: lab.runs, files: [...new Set([...plan.after, ...plan.reaching])] }
}
