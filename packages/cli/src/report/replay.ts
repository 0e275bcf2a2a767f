import { count, excerpt, groupBy } from '@jidoka/core'
import { gravityOf, type ReportedFinding } from '@jidoka/core/engine'
import { terminalColors } from '../terminal.js'
import { errorsFirst, showPath } from './summary.js'

export interface Replayed {
  commit: string
  subject: string
  findings: ReportedFinding[]
  /** What the present config finds, where a proposed one judged. */
  present?: ReportedFinding[]
  /** Why the commit could not be judged. */
  refusal?: string
}

/** A report that is printed piece by piece. */
interface ReplayReport {
  entry(replayed: Replayed, index: number): string
  end(all: readonly Replayed[]): string
}

const JSON_START = '{\n  "version": 1,\n  "commits": ['

export const replayJson: ReplayReport = {
  entry: (replayed, index) =>
    (index === 0 ? JSON_START : ',') + `\n${JSON.stringify(replayed, null, 2)}`.replaceAll('\n', '\n    '),
  end: (all) => `${all.length === 0 ? JSON_START : '\n  '}]\n}\n`,
}

export const replayText: ReplayReport = {
  entry({ commit, subject, findings, present, refusal }) {
    const lines = present
      ? [...describe(beyond(findings, present), '+ '), ...describe(beyond(present, findings), '- ')]
      : describe(findings.filter(stops), '')
    if (refusal !== undefined) lines.push(`  ${excerpt(refusal, 200)}`)
    if (lines.length === 0) return ''
    const outcome = refusal === undefined ? outcomeOf(findings) : 'not judged'
    const was =
      present && refusal === undefined
        ? `, ${outcomeOf(present) === outcome ? 'as before' : `was ${outcomeOf(present)}`}`
        : ''
    const { yellow, bold } = terminalColors()
    return `${yellow(commit.slice(0, 10))} ${bold(outcome + was)}: ${excerpt(subject, 80)}\n${lines.join('\n')}\n\n`
  },

  end(all) {
    const proposed = all.map(({ findings }) => findings)
    const present = all.flatMap((entry) => (entry.present ? [entry.present] : []))
    const totals = present.length > 0 ? comparedTotals(present, proposed) : [totalsOf(proposed)]
    const refused = all.filter(({ refusal }) => refusal !== undefined).length
    if (refused > 0) totals.push(`${count(refused, 'commit')} could not be judged.`)
    return `${[...byRule(proposed, present), ...totals].join('\n')}\n`
  },
}

/** The findings of each commit. */
type History = readonly (readonly ReportedFinding[])[]

/** By `gravityOf`. */
const OUTCOMES = ['warned', 'warned', 'held for review', 'blocked']

const outcomeOf = (findings: readonly ReportedFinding[]): string =>
  errorsFirst(findings).map((finding) => OUTCOMES[gravityOf(finding)])[0] ?? 'passed'

const stops = ({ severity, review }: ReportedFinding): boolean => severity === 'error' || review === 'required'

const headingOf = ({ rule, review }: ReportedFinding): string => (review ? `${rule}, review required` : rule)

/** What stops a commit under one config, and not in that way under another. */
function beyond(findings: readonly ReportedFinding[], others: readonly ReportedFinding[]): ReportedFinding[] {
  const gravities = new Map(others.map((other) => [other.fingerprint, gravityOf(other)]))
  return findings.filter((finding) => stops(finding) && gravities.get(finding.fingerprint) !== gravityOf(finding))
}

function describe(findings: readonly ReportedFinding[], sign: string): string[] {
  return [...groupBy(errorsFirst(findings), headingOf)].map(([heading, [first, ...rest]]) => {
    const more = rest.length > 0 ? terminalColors().dim(` (and ${rest.length} more)`) : ''
    return `  ${sign}${heading}  ${showPath(first?.file ?? '')}:${first?.line} ${excerpt(first?.message ?? '', 200)}${more}`
  })
}

function byRule(proposed: History, present: History): string[] {
  const commitsByRule = (history: History): Map<string, string[]> =>
    groupBy(
      history.flatMap((findings) => [...new Set(findings.filter(stops).map(headingOf))]),
      (heading) => heading,
    )
  const [now, was] = [commitsByRule(proposed), commitsByRule(present)]
  const rows = [...new Set([...now.keys(), ...was.keys()])]
    .map((heading) => ({ heading, commits: now.get(heading)?.length ?? 0, before: was.get(heading)?.length ?? 0 }))
    .sort((a, b) => b.commits - a.commits)
    .map(
      ({ heading, commits, before }) =>
        `${heading}: ${count(commits, 'commit')}${present.length > 0 ? `, was ${before}` : ''}`,
    )
  return rows.length > 0 ? [...rows, ''] : []
}

function totalsOf(history: History): string {
  const [blocked = 0, held = 0, warned = 0] = ['blocked', 'held for review', 'warned'].map(
    (outcome) => history.filter((findings) => outcomeOf(findings) === outcome).length,
  )
  const review = held > 0 ? ` ${held} more held for review,` : ''
  const share = ((100 * blocked) / Math.max(1, history.length)).toFixed(1)
  return `${blocked} of ${count(history.length, 'commit')} would have been blocked (${share}%),${review} and ${warned} more warned.`
}

function comparedTotals(present: History, proposed: History): string[] {
  const stoppedOnlyBy = (one: History, other: History): number =>
    one.filter((findings, index) => findings.some(stops) && !other[index]?.some(stops)).length
  return [
    `Present config:  ${totalsOf(present)}`,
    `Proposed config: ${totalsOf(proposed)}`,
    `It stops ${count(stoppedOnlyBy(proposed, present), 'commit')} that the present config lets through, and lets through ${stoppedOnlyBy(present, proposed)} that it stops.`,
  ]
}
