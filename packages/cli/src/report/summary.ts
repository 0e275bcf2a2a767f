import { count, excerpt, printable } from '@jidoka/core'
import type { CheckResult, Finding, WaivedFinding } from '@jidoka/core/engine'

/** A path on one line, whatever its name holds. A line that starts with `::` would be a command to a CI runner. */
export function showPath(path: string): string {
  return (path.trimStart().startsWith('::') ? './' : '') + printable(path).replace(/[\n\t]/g, '\ufffd')
}

export function errorsFirst<Item extends Pick<Finding, 'severity'>>(findings: readonly Item[]): Item[] {
  return findings.toSorted((a, b) => Number(b.severity === 'error') - Number(a.severity === 'error'))
}

export function tally(findings: readonly Pick<Finding, 'severity'>[]): string {
  const errors = findings.filter(({ severity }) => severity === 'error').length
  const parts = [
    errors > 0 && count(errors, 'error'),
    errors < findings.length && count(findings.length - errors, 'warning'),
  ]
  return parts.filter(Boolean).join(' and ') || 'No findings'
}

/** The last line of a report. */
export function summaryOf({ findings, waived, subject, change }: CheckResult): string {
  if (change?.files.length === 0 && change.removedPaths.length === 0) {
    return `Nothing to judge: ${printable(subject)}. To see what already stands, run \`jidoka check --all\`.`
  }
  return `${tally(findings)} in ${printable(subject)}${waived.length > 0 ? `, and ${waived.length} waived` : ''}.`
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
