import type { CheckResult, Repository } from '@jidoka/core/engine'
import { type EvidenceFor, prove, type ProveOptions } from '@jidoka/prove/run'
import { showProgress } from './progress.js'

/** A judgement with the test runs as further evidence, and with notes on those. */
export async function withProof(
  repository: Repository,
  judge: (evidenceFor: EvidenceFor) => CheckResult,
  options: ProveOptions,
): Promise<CheckResult> {
  const { result, notes } = await prove(repository, judge, { onProgress: showProgress, ...options })
  return { ...result, notes: [...result.notes, ...notes] }
}
