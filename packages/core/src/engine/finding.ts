import { createHash } from 'node:crypto'
import type { Problem, Review } from '../rule/problem.js'
import type { Level, Rule } from '../rule/rule.js'
import { compareText, printable } from '../text/quote.js'
import type { Span } from '../text/span.js'

export type Severity = 'error' | 'warning'

/** A finding as the JSON report has it. */
export interface ReportedFinding extends Span {
  rule: string
  severity: Severity
  /** On a warning that a person must approve in CI, or should read. */
  review?: Review
  /** The cell of the rule's policy table that decided it. */
  cell?: string
  file: string
  message: string
  why: string
  fix: string
  fingerprint: string
}

export interface Finding extends ReportedFinding {
  /** What the rule returned. */
  problem: Problem
  /** It exists only as a difference between two snapshots, as a lost test does. */
  fromChange: boolean
  /** The file's other findings of the same concern, which this one stands for. */
  alike?: readonly Finding[]
}

export interface Skipped {
  file: string
  reason: string
}

export function identityOf({ file, key, target = '' }: Problem): string {
  return `${file}\0${key}\0${target}`
}

/** Makes findings of all the problems that a rule returned. Those alike are told apart by their order in the file. */
export function toFindings(
  rule: Rule,
  problems: readonly Problem[],
  levelOf: (path: string) => Level,
  fromChange = false,
): Finding[] {
  const seen = new Map<string, number>()
  const inOrder = problems.toSorted(
    (a, b) => (a.at?.line ?? 1) - (b.at?.line ?? 1) || (a.at?.column ?? 1) - (b.at?.column ?? 1),
  )
  return inOrder.flatMap((problem) => {
    const level = levelOf(problem.file)
    if (level === 'off') return []
    const identity = identityOf(problem)
    const ordinal = seen.get(identity) ?? 0
    seen.set(identity, ordinal + 1)
    const { line = 1, column = 1, endLine = line, endColumn = column } = problem.at ?? {}
    return {
      rule: rule.id,
      severity: level === 'error' && !problem.doubtful && !problem.review ? 'error' : 'warning',
      // A rule that the config lowers to a warning holds nothing up.
      review: level === 'error' ? problem.review : problem.review && 'advised',
      cell: problem.decision?.cell,
      file: problem.file,
      line,
      column,
      endLine,
      endColumn,
      message: printable(problem.witness ? `${problem.message} ${problem.witness}` : problem.message),
      why: printable(problem.why ?? rule.why),
      fix: printable(problem.fix),
      fingerprint: createHash('sha256').update(`${rule.id}\0${identity}\0${ordinal}`).digest('hex').slice(0, 16),
      problem,
      fromChange,
    }
  })
}

export function toReported(finding: Finding): ReportedFinding {
  const { rule, severity, review, cell, file, line, column, endLine, endColumn, message, why, fix, fingerprint } =
    finding
  return { rule, severity, review, cell, file, line, column, endLine, endColumn, message, why, fix, fingerprint }
}

/** From a plain warning, 0, up to an error, 3. */
export function gravityOf({ severity, review }: Pick<Finding, 'severity' | 'review'>): number {
  return severity === 'error' ? 3 : review === 'required' ? 2 : review === 'advised' ? 1 : 0
}

/** Each finding once, at its highest severity, in the report's order. */
export function unite<Kind extends Finding>(findings: readonly Kind[]): Kind[] {
  const byFingerprint = new Map<string, Kind>()
  for (const finding of findings) {
    const known = byFingerprint.get(finding.fingerprint)
    if (!known || gravityOf(finding) > gravityOf(known)) byFingerprint.set(finding.fingerprint, finding)
  }
  return [...byFingerprint.values()].sort(
    (a, b) =>
      compareText(a.file, b.file) ||
      a.line - b.line ||
      a.column - b.column ||
      compareText(a.rule + a.fingerprint, b.rule + b.fingerprint),
  )
}
