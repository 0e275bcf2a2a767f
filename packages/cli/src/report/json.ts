import { type CheckResult, toReported, type Waiver } from '@jidoka/core/engine'

export function jsonReport({ findings, waived, skipped, notes, proof, approval }: CheckResult): string {
  const report = {
    version: 1,
    findings: findings.map(toReported),
    waived: waived.map((finding) => ({ ...toReported(finding), waiver: reportedWaiver(finding.waiver) })),
    skipped,
    notes,
    proof,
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
