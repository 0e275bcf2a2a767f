import { type CheckResult, toReported, type Waiver } from '@jidoka/core/engine'
import { shownByRuns } from './summary.js'

export function jsonReport(result: CheckResult): string {
  const { findings, waived, skipped, notes, reportOnly, proof, approval } = result
  const report = {
    version: 1,
    findings: findings.map(toReported),
    waived: waived.map((finding) => ({ ...toReported(finding), waiver: reportedWaiver(finding.waiver) })),
    skipped,
    notes,
    reportOnly,
    proof: proof && { ...proof, findings: shownByRuns(result).map(({ fingerprint }) => fingerprint) },
    approval: approval && {
      digest: approval.digest,
      waivers: approval.waivers.map(reportedWaiver),
      reviews: approval.reviews.map(({ fingerprint }) => fingerprint),
    },
  }
  return `${JSON.stringify(report, null, 2)}\n`
}

export function reportedWaiver({ path, finding, reason, by, at, expires }: Waiver): object {
  return { path, finding, reason, by, at, expires }
}
