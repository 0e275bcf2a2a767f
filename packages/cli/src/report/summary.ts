import { count, excerpt, groupBy, inWords, printable } from '@jidoka/core'
import { type CheckResult, type Finding, gravityOf, isEnforced, type WaivedFinding } from '@jidoka/core/engine'

/** A path on one line, whatever its name holds. A line that starts with `::` would be a command to a CI runner. */
export function showPath(path: string): string {
  return (path.trimStart().startsWith('::') ? './' : '') + printable(path).replace(/[\n\t]/g, '\ufffd')
}

/** Whether a finding fails the check. In the report-only stage most errors do not. */
export const blocks = (finding: Finding, result: CheckResult): boolean =>
  finding.severity === 'error' && isEnforced(finding, result)

type Graded = Pick<Finding, 'severity' | 'review'>

/** Errors, then required reviews, advised ones and plain warnings. */
export function errorsFirst<Item extends Graded>(findings: readonly Item[]): Item[] {
  return findings.toSorted((a, b) => gravityOf(b) - gravityOf(a))
}

/** What is broken or untrue matters more than what is untidy, and that more than what is large. */
const LESS_URGENT = ['code/', 'budget/', 'code/file-size']
const LONG_REPORT = 30
const SAMPLE_SIZE = 3

/** The findings of one rule and level. A long report shows only a sample of them in full. */
export interface Section {
  rule: string
  label: string
  findings: Finding[]
  sample: Finding[]
  rest: Finding[]
}

/** The gravest first. Among equals a rule that seldom fires leads, since one that fires everywhere describes a habit. */
export function sectionsOf({ findings, change }: CheckResult): Section[] {
  const isLong = !change && findings.length > LONG_REPORT && findings.some(({ rule }) => rule !== findings[0]?.rule)
  const urgencyOf = ({ rule }: Finding): number => -LESS_URGENT.findLastIndex((prefix) => rule.startsWith(prefix))
  const groups = groupBy(findings, (finding) => `${labelOf(finding)} ${finding.rule}`)
  return [...groups.values()]
    .flatMap((group) => (group[0] ? { first: group[0], group } : []))
    .sort(
      (a, b) =>
        gravityOf(b.first) - gravityOf(a.first) ||
        urgencyOf(b.first) - urgencyOf(a.first) ||
        a.group.length - b.group.length,
    )
    .map(({ first, group }) => {
      const sorted = isLong ? group.toSorted((a, b) => (b.problem.measure ?? 0) - (a.problem.measure ?? 0)) : group
      const sample = isLong && sorted.length > 2 * SAMPLE_SIZE ? sorted.slice(0, SAMPLE_SIZE) : sorted
      return { rule: first.rule, label: labelOf(first), findings: sorted, sample, rest: sorted.slice(sample.length) }
    })
}

export function describeRest({ rule, rest }: Section): string {
  return `Not shown: ${count(rest.length, 'more warning')} of ${rule}. To see them, run with \`--rule ${rule}\` alone.`
}

/** "error", "review required", "review advised" or "warning". */
export const labelOf = ({ severity, review }: Graded): string => (review ? `review ${review}` : severity)

/** The message, for a format whose levels cannot say that it needs a review. */
export const messageWithReview = ({ review, message }: Finding): string =>
  review ? `Review ${review}: ${message}` : message

export function tally(findings: readonly Graded[]): string {
  const groups = groupBy(errorsFirst(findings), ({ severity, review }) => (review ? `${review} review` : severity))
  return inWords([...groups].map(([noun, { length }]) => count(length, noun))) || 'No findings'
}

/** The last line of a report. */
export function summaryOf({ findings, waived, subject, change }: CheckResult): string {
  if (change?.files.length === 0 && change.removedPaths.length === 0) {
    return `Nothing to judge: ${printable(subject)}. To see what already stands, run \`jidoka check --all\`.`
  }
  return `${tally(findings)} in ${printable(subject)}${waived.length > 0 ? `, and ${waived.length} waived` : ''}.`
}

/** The findings that rest on runs of the tests. */
export function shownByRuns({ findings, config }: CheckResult): Finding[] {
  const ofRuns = new Set(config.rules.filter(({ needsRuns }) => needsRuns).map(({ id }) => id))
  return findings.filter(({ rule, problem }) => ofRuns.has(rule) || problem.witness !== undefined)
}

/** What a reader should know besides the findings. */
export function remarksOf({ waived, skipped, notes }: CheckResult): string[] {
  return [
    ...waived.map(describeWaived),
    ...skipped.map(({ file, reason }) => `Skipped ${showPath(file)}: ${printable(reason)}.`),
    ...notes.map(printable),
  ]
}

export function describeWaived({ rule, file, line, message, waiver }: WaivedFinding): string {
  return `Waived ${rule} at ${showPath(file)}:${line}: ${excerpt(message, 160)} (${excerpt(waiver.by, 60)}: ${excerpt(waiver.reason, 200)})`
}

export function indent(text: string, margin: string): string {
  return text.replaceAll('\n', `\n${margin}`)
}
