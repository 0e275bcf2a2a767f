import type { Commit } from '../verdicts/tables.js'

export type Stop = 'error' | 'required' | 'none'

export interface Measured extends Commit {
  read: { stop: Stop; seconds: number }
  proved: { stop: Stop; seconds: number; refusal?: string; proof?: { runs: number; gaps: string[] } }
  /** The seconds of the project's own command on the affected test files. */
  oneRun?: number
  stryker?: number
}

function median(values: readonly number[]): string {
  const sorted = values.toSorted((a, b) => a - b)
  const [low, high] = [sorted[(sorted.length - 1) >> 1], sorted[sorted.length >> 1]]
  return low === undefined || high === undefined ? 'unknown' : ((low + high) / 2).toFixed(1)
}

/** A commit that was measured twice counts by its last line. */
export function summaryOf(lines: readonly Measured[]): string[] {
  const all = [...new Map(lines.map((one) => [`${one.commit} ${one.label}`, one])).values()]
  const byLabel = ['weakens', 'keeps', 'ordinary'].map((label) => {
    const labelled = all.filter((one) => one.label === label)
    const ran = labelled.filter(({ proved }) => proved.proof?.runs)
    const tally = (side: 'read' | 'proved'): string =>
      `${ran.filter((one) => one[side].stop !== 'none').length} stopped, ${ran.filter((one) => one[side].stop === 'error').length} by an error`
    const refused = labelled.filter(({ proved }) => proved.refusal !== undefined).length
    const open = ran.filter(({ proved }) => proved.proof?.gaps.length).length
    const gained = ran.filter(({ read, proved }) => proved.stop === 'error' && read.stop !== 'error').length
    return `${label}: ${ran.length} ran, ${refused} could not. check: ${tally('read')}. prove: ${tally('proved')}; ${gained} gain an error, ${open} list a gap; median ${median(ran.map(({ proved }) => proved.seconds))} s.`
  })
  const extraOf = ({ read, proved }: Measured): number => proved.seconds - read.seconds
  const [timed, idle] = [all.filter(({ oneRun }) => oneRun), all.filter(({ proved }) => proved.proof?.runs === 0)]
  const beside = timed.filter(({ stryker }) => stryker)
  const inRuns = (some: readonly Measured[], seconds: (one: Measured) => number): string =>
    median(some.map((one) => seconds(one) / (one.oneRun ?? NaN)))
  return [
    ...byLabel,
    `Median cost over check, in runs of the affected tests: ${inRuns(timed, extraOf)} on ${timed.length} commits.`,
    `On ${beside.length} of them: ${inRuns(beside, extraOf)}, and Stryker ${inRuns(beside, ({ stryker = NaN }) => stryker)}.`,
    `With nothing to run, on ${idle.length} commits: at most ${Math.max(0, ...idle.map(extraOf)).toFixed(2)} s more than check.`,
  ]
}
