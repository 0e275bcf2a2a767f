import { type CheckResult, toReported } from '@jidoka/core/engine'

export function jsonReport({ findings, skipped, notes }: CheckResult): string {
  return `${JSON.stringify({ version: 1, findings: findings.map(toReported), waived: [], skipped, notes }, null, 2)}\n`
}
