// Runs a change's tests, and judges it again with what they showed.
import { type Change, type Evidence, Refusal } from '@jidoka/core'
import type { Config, JudgeOptions, Repository, RunSummary, Verdict } from '@jidoka/core/engine'
import type { LabOptions } from './lab/lab.js'
import { Memory, versionOf } from './lab/memory.js'
import { emptyProof, evidenceOf, type Proof } from './proof.js'
import { proveChange } from './prove-change.js'
import { proofSettings } from './settings.js'

export type EvidenceFor = NonNullable<JudgeOptions['evidenceFor']>

export interface ProveOptions extends Pick<LabOptions, 'onProgress' | 'onRun'>, Pick<JudgeOptions, 'only'> {
  /** Keeps results in the git directory, under this name for the running code. */
  cacheKey?: string
  /** In place of the config's time budget. */
  seconds?: number
}

export interface Proved<Result> extends RunSummary {
  readonly result: Result
  /** For judging the same change once more. */
  readonly evidenceFor: EvidenceFor
}

const keyOf = ({ base, head }: Change): string => `proof ${versionOf(head, base)}`

/**
 * Calls `judge`, runs the tests of each change that it judged, and calls it again. Pass `evidenceFor` on to `check`.
 * The working tree is read once, before any test runs.
 */
export async function prove<Result extends Verdict>(
  repository: Repository,
  judge: (evidenceFor: EvidenceFor) => Result,
  { cacheKey, seconds, ...rest }: ProveOptions = {},
): Promise<Proved<Result>> {
  repository.freeze()
  const [proofs, waiting] = [new Map<string, Proof>(), new Map<string, readonly [Change, Config]>()]
  const evidenceFor = (change: Change, config: Config): Evidence => {
    const proof = proofs.get(keyOf(change))
    if (proof === undefined) waiting.set(keyOf(change), [change, config])
    return evidenceOf(proof ?? emptyProof())
  }
  let result = judge(evidenceFor)
  const judged = result.change && keyOf(result.change)
  const [memory, startedAt] = [new Memory(repository, cacheKey), performance.now()]
  const deadline = startedAt + 1000 * (seconds ?? result.config.settings(proofSettings).seconds)
  const files = new Set<string>()
  let runs = 0
  try {
    // A commit that is staged, or built on a protected branch, is judged against further bases once it has findings.
    for (const [key, [change, config]] of waiting) {
      const made = await proveChange(repository, change, config, { memory, deadline, ...rest })
      runs += made.runs
      made.files.forEach((file) => files.add(file))
      proofs.set(key, made.proof)
      if (Object.entries(made.proof).every(([part, found]) => part === 'gaps' || found.length === 0)) continue
      memory.remember(key, made.proof)
      result = judge(evidenceFor)
      if ((result.change && keyOf(result.change)) !== judged)
        throw new Refusal(
          'A branch of the repository moved while the tests ran, so their results no longer apply. Run this again.',
        )
    }
  } catch (error) {
    memory.forgetAll()
    memory.save()
    throw error
  }
  if (runs > 0) memory.save()
  const gaps = new Set([...proofs.values()].flatMap((proof) => proof.gaps))
  return {
    result,
    evidenceFor,
    gaps: [...gaps],
    runs,
    seconds: Math.round(performance.now() - startedAt) / 1000,
    files: [...files],
  }
}

/** What an earlier `prove` found for the same change. It lets a person name such a finding by its fingerprint. */
export function rememberedEvidence(repository: Repository, cacheKey: string): EvidenceFor {
  const memory = new Memory(repository, cacheKey)
  return (change) => {
    const proof = memory.recall<Proof>(keyOf(change))
    return proof && evidenceOf(proof)
  }
}
