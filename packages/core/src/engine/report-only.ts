import type { Config } from '../config/config.js'
import type { WaivedFinding } from '../waivers/ledger.js'
import type { Waiver } from '../waivers/waiver.js'
import type { Finding } from './finding.js'

/** The stage in which findings are reported and do not block. */
export interface ReportOnly {
  /** Its last day, in UTC. */
  until: string
}

interface Judged {
  config: Config
  reportOnly?: ReportOnly
}

/** The stage is on while every one of the configs has it, so a change can end it at once but never start it. */
export function stageOf(configs: readonly Config[], now = new Date()): ReportOnly | undefined {
  const [until = ''] = configs.map((config) => config.reportOnlyUntil ?? '').sort()
  return until >= now.toISOString().slice(0, 10) ? { until } : undefined
}

export function describeStage({ until }: ReportOnly): string {
  return `Report-only until ${until} (UTC): findings do not block, unless the change weakens jidoka itself.`
}

/** Whether a finding has its usual force. What lowers the gate itself would outlast the stage, so it always has. */
export function isEnforced({ rule, problem }: Finding, { config, reportOnly }: Judged): boolean {
  if (reportOnly === undefined || problem.weakensGate) return true
  return config.rules.some(({ id, guardsConfig }) => id === rule && guardsConfig)
}

/** Whether a new waiver needs approval. In the stage, only one that would let more through once that is over. */
export function needsApproval(waiver: Waiver, verdict: Judged & { waived: readonly WaivedFinding[] }): boolean {
  if (verdict.reportOnly === undefined) return true
  const covered = verdict.waived.filter((finding) => finding.waiver.id === waiver.id)
  if (covered.some((finding) => isEnforced(finding, verdict))) return true
  // A waiver of a loss, or of everything, is spent once it is merged.
  const { finding } = waiver
  if (
    finding === 'everything' ||
    verdict.config.rules.some(({ id, checkChange }) => id === finding.rule && checkChange)
  )
    return false
  return !covered.some(({ problem }) => (problem.measure ?? 0) >= (finding.upTo ?? 0))
}
