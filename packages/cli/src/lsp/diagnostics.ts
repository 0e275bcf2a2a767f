// Findings in the protocol's terms. Both count columns in UTF-16 units, and end lines at LF, CRLF and CR.
import type { Span } from '@jidoka/core'
import type { Finding } from '@jidoka/core/engine'
import type { Diagnostic, Position, Range } from 'vscode-languageserver/node'
import { messageWithReview } from '../report/summary.js'

const SEVERITIES = { error: 1, warning: 2 } as const

/** `buffer` is the editor's text, if it has the file open. Rules do not count a byte-order mark, and a buffer does. */
export function rangeOf({ line, column, endLine, endColumn }: Span, buffer: string | undefined): Range {
  const positionOf = (row: number, unit: number): Position => ({
    line: row - 1,
    character: row === 1 && buffer?.startsWith('\ufeff') ? unit : unit - 1,
  })
  return { start: positionOf(line, column), end: positionOf(endLine, endColumn) }
}

export function diagnosticOf(finding: Finding, buffer: string | undefined): Diagnostic {
  return {
    range: rangeOf(finding, buffer),
    severity: SEVERITIES[finding.severity],
    source: 'jidoka',
    code: finding.rule,
    message: `${messageWithReview(finding)}\nWhy: ${finding.why}\nFix: ${finding.fix}`,
    data: { fingerprint: finding.fingerprint },
  }
}

export function configDiagnostic(message: string): Diagnostic {
  const range = { start: { line: 0, character: 0 }, end: { line: 0, character: 1 } }
  return { range, severity: SEVERITIES.error, source: 'jidoka', message }
}
