import { count, Refusal } from '@jidoka/core'
import {
  branchPointOf,
  type CheckResult,
  checkWithApproval,
  findCommit,
  type Repository,
  setupOf,
} from '@jidoka/core/engine'
import { plugins } from '@jidoka/preset'
import { type EvidenceFor, prove, type Proved } from '@jidoka/prove/run'
import { LISTENERS, withRuns } from '../proving.js'
import { BaseCheckout } from './base-checkout.js'
import { githubRun } from './github.js'
import { gitlabRun } from './gitlab.js'
import { isReviewed, type Range, rangeOf } from './range.js'
import type { CiRun } from './run.js'

export interface CiOptions {
  /** In place of the base that the CI system names. The working tree is then judged. */
  base?: string
  /** Digests that are approved. */
  approve?: readonly string[]
  /** Installs the base's dependencies, if the config names plugins or presets. */
  install?: boolean
  /** Runs the tests too. */
  proving?: { seconds?: number }
}

/** Judges the change that the CI system in the repository's environment names. */
export async function judgeInCi(repository: Repository, given: CiOptions = {}): Promise<CheckResult> {
  const run = githubRun(repository.env) ?? gitlabRun(repository.env)
  if (given.proving && run?.trigger.kind === 'proposal' && run.trigger.runsOnTarget)
    throw new Refusal(
      "--prove would run the pull request's code with this job's secrets. Run it on `pull_request`, not on `pull_request_target`.",
    )
  const { name, note, ...scope } = scopeOf(repository, run, given)
  const start = branchPointOf(repository, scope).commit
  const setup = setupOf(repository, plugins)
  const checkout = new BaseCheckout(
    repository,
    start,
    findCommit(repository.requireGit(), scope.head ?? 'HEAD'),
    setup,
    given.install ?? false,
  )
  try {
    const options = {
      ...scope,
      plugins,
      top: checkout.top,
      isReviewed: run && isReviewed(run),
      isInFork: run?.isInFork,
    }
    const judge = (evidenceFor?: EvidenceFor, approvals = given.approve): CheckResult =>
      checkWithApproval(repository, { ...options, evidenceFor, approvals })
    const proved = given.proving && (await proveInCi(repository, judge, given.proving.seconds))
    const pending = proved?.result ?? judge()
    const digest = pending.approval?.digest
    const approval =
      digest === undefined
        ? undefined
        : await run?.approvalOf({ digest, takesPlainReview: pending.approval?.waivers.length === 0 })
    const judged = digest && approval?.isGiven ? judge(proved?.evidenceFor, [digest]) : pending
    const result = proved ? withRuns(judged, proved) : judged
    return {
      ...result,
      subject: `${count(result.change?.files.length ?? 0, 'changed file')} against ${name}`,
      notes: [...result.notes, ...(note === undefined ? [] : [note]), ...(approval?.notes ?? [])],
    }
  } finally {
    checkout.remove()
  }
}

/** It reads no cache, which earlier tests could have written. Branches decide what counts as approved, so none may move. */
async function proveInCi(
  repository: Repository,
  judge: (evidenceFor: EvidenceFor) => CheckResult,
  seconds: number | undefined,
): Promise<Proved<CheckResult>> {
  const refs = (): string | undefined => repository.requireGit().git.attempt(['show-ref', '--head'])
  const before = refs()
  const proved = await prove(repository, judge, { seconds, ...LISTENERS })
  if (refs() === before) return proved
  throw new Refusal("The checkout's branches changed while the tests ran. Find the test that writes to the checkout.")
}

function scopeOf(repository: Repository, run: CiRun | undefined, { base }: CiOptions): Partial<Range> {
  if (base !== undefined) return { base, name: base }
  if (run !== undefined) return rangeOf(repository.requireGit(), run)
  throw new Refusal(
    'This is neither GitHub Actions nor GitLab CI, so say where the change starts: pass --base REV, such as --base origin/main.',
  )
}
