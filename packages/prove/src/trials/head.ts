import { count, excerpt, inWords, Refusal } from '@jidoka/core'
import type { World } from '../lab/lab.js'
import { isGreen, type Report, titleOf } from '../lab/report.js'
import { noteUnloaded, statusIn, steadyAmong, type Trial } from './trial.js'

/**
 * How the head's tests do on its own source. `watched` is their run in `probed`. It names what is red or flaky, and
 * refuses if no test runs on either side.
 */
export async function settleHead(
  watched: Report,
  probed: World,
  files: readonly string[],
  trial: Trial,
): Promise<Report> {
  if (isGreen(watched)) {
    noteUnloaded(watched, 'The tests did not run', trial)
    return watched
  }
  const { survey, worlds, lab, proof } = trial
  // Probes can fail a test, as one of a function's text.
  const head = await lab.run(worlds.head, files, { attempt: 1 })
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
  const failsOnlyIn = (one: Report, other: Report): Report['results'] =>
    one.results.filter(({ id, status }) => status === 'failed' && statusIn(other, id) === 'passed')
  await steadyAmong(failsOnlyIn(watched, head), probed, trial)
  await steadyAmong(failsOnlyIn(head, watched), worlds.head, trial)

  const red = head.results.filter(({ id, status }) => status === 'failed' && statusIn(watched, id) === 'failed')
  const titles = red.map((one) => `"${excerpt(titleOf(one), 60)}" in ${one.file}`)
  if (red.length > 0)
    proof.gaps.push(`After this change ${count(red.length, 'test fails', 'tests fail')}: ${inWords(titles, 'and', 2)}.`)
  return head
}
