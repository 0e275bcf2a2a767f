import { count, excerpt, groupBy } from '@jidoka/core'
import type { ReportedFinding } from '@jidoka/core/engine'
import { terminalColors } from '../terminal.js'
import { showPath } from './summary.js'

export interface Replayed {
  commit: string
  subject: string
  findings: ReportedFinding[]
  /** Why the commit could not be judged. */
  refusal?: string
}

export function replayJson(commits: readonly Replayed[]): string {
  return `${JSON.stringify({ version: 1, commits }, null, 2)}\n`
}

export function replayText(replayed: readonly Replayed[]): string {
  const colors = terminalColors()
  const title = ({ commit, subject }: Replayed): string =>
    `  ${colors.yellow(commit.slice(0, 10))} ${excerpt(subject, 80)}`
  const stopping = replayed.flatMap((entry) =>
    entry.findings
      .filter(({ severity, review }) => severity === 'error' || review === 'required')
      .map((finding) => ({ entry, finding })),
  )
  const byRule = [
    ...groupBy(stopping, ({ finding }) => (finding.review ? `${finding.rule}, review required` : finding.rule)),
  ].map(([rule, ofRule]) => ({
    rule,
    commits: groupBy(ofRule, ({ entry }) => entry),
  }))

  const sections = byRule
    .sort((a, b) => b.commits.size - a.commits.size)
    .map(({ rule, commits }) => {
      const lines = [...commits].map(([entry, found]) => {
        const first = found[0]?.finding
        const more = found.length > 1 ? colors.dim(` (and ${found.length - 1} more)`) : ''
        return `${title(entry)}\n    ${showPath(first?.file ?? '')}:${first?.line} ${excerpt(first?.message ?? '', 200)}${more}`
      })
      return [colors.bold(`${rule}: ${count(commits.size, 'commit')}`), ...lines].join('\n')
    })
  const refused = replayed.filter(({ refusal }) => refusal !== undefined)
  if (refused.length > 0) {
    const lines = refused.map((entry) => `${title(entry)}\n    ${excerpt(entry.refusal ?? '', 200)}`)
    sections.push([colors.bold(`Could not be judged: ${count(refused.length, 'commit')}`), ...lines].join('\n'))
  }
  const blocked = new Set(stopping.flatMap(({ entry, finding }) => (finding.review ? [] : entry))).size
  const held = new Set(stopping.map(({ entry }) => entry)).size - blocked
  const warned = replayed.filter(({ findings }) => findings.length > 0).length - blocked - held
  const review = held > 0 ? ` ${held} more held for review,` : ''
  const share = ((100 * blocked) / Math.max(1, replayed.length)).toFixed(1)
  return `${[...sections, `${blocked} of ${count(replayed.length, 'commit')} would have been blocked (${share}%),${review} and ${warned} more warned.`].join('\n\n')}\n`
}
