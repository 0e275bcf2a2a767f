import { types } from 'node:util'
import type { ReportedFinding } from '../engine/finding.js'

/** Any fields of a finding. For `message`, `why` and `fix`, a part of the text or a pattern is enough. */
export type ExpectedFinding = Partial<Omit<ReportedFinding, Prose> & Record<Prose, string | RegExp>>
type Prose = 'message' | 'why' | 'fix'

const PROSE: readonly string[] = ['message', 'why', 'fix'] satisfies Prose[]

const show = (value: unknown): string => (types.isRegExp(value) ? String(value) : (JSON.stringify(value) ?? 'nothing'))

export function describeFinding({ file, line, severity, review, message }: ReportedFinding): string {
  return `${file}:${line} ${review ? `review ${review}` : severity}: ${message}`
}

/** How findings differ from those expected, a sentence for each difference. The two lists are compared in order. */
export function mismatches(findings: readonly ReportedFinding[], expected: readonly ExpectedFinding[]): string[] {
  if (findings.length !== expected.length) return [`Findings: expected ${expected.length}, got ${findings.length}.`]
  return findings.flatMap((finding, index) =>
    Object.entries(expected[index] ?? {}).flatMap(([field, wanted]) => {
      if (!(field in finding)) return `A finding has no field "${field}". It has ${Object.keys(finding).join(', ')}.`
      const actual = finding[field as keyof ReportedFinding]
      return fits(field, actual, wanted)
        ? []
        : `Finding ${index + 1}, ${field}: expected ${show(wanted)}, got ${show(actual)}.`
    }),
  )
}

function fits(field: string, actual: unknown, wanted: unknown): boolean {
  if (!PROSE.includes(field)) return actual === wanted
  return types.isRegExp(wanted) ? String(actual).search(wanted) >= 0 : String(actual).includes(String(wanted))
}
