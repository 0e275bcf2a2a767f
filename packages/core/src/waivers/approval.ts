import { check, type CheckOptions, type CheckResult } from '../engine/check.js'
import type { Finding } from '../engine/finding.js'
import { isEnforced, needsApproval } from '../engine/report-only.js'
import { findMergeBase } from '../git/revisions.js'
import type { Repository } from '../snapshot/repository.js'
import { wholeGlob } from '../text/globs.js'
import { waiverIdsIn } from './ledger.js'
import { waiverSettings } from './settings.js'
import { digestOf, type Waiver } from './waiver.js'

export interface ApprovalOptions extends Omit<CheckOptions, 'honours'> {
  /** Text from outside the repository, such as a flag or labels. One must hold the digest. */
  approvals?: readonly string[]
  /** The change has passed review already, as in a merge queue or on the default branch. */
  isReviewed?: boolean
  /** `origin` is a fork, so none of its branches is a protected one. */
  isInFork?: boolean
}

/**
 * Does what `jidoka ci` does. Anything in the repository can be written by an agent, so new waivers need approval from
 * outside it, and so do findings that require a review.
 */
export function checkWithApproval(
  repository: Repository,
  { approvals = [], isReviewed, isInFork, ...options }: ApprovalOptions,
): CheckResult {
  const trusting = check(repository, options)
  const { approval, protectedBranches } = trusting.config.settings(waiverSettings)
  const required = trusting.findings.filter((finding) => finding.review === 'required' && isEnforced(finding, trusting))
  if (trusting.addedWaivers.length + required.length === 0 || isReviewed || approval !== 'digest') return trusting

  const tips = isInFork ? [] : tipsOf(repository, protectedBranches)
  const known = new Set(tips.flatMap((tip) => [...waiverIdsIn(repository.commit(tip), trusting.config.root)]))
  const waivers = trusting.addedWaivers.filter((waiver) => !known.has(waiver.id) && needsApproval(waiver, trusting))
  const reviews = withoutMerged(required, tips, repository, options)
  const digest = digestOf([...waivers.map(({ id }) => id), ...reviews.map(({ fingerprint }) => fingerprint)])
  if (waivers.length + reviews.length === 0 || approvals.some((text) => text.toLowerCase().includes(digest)))
    return trusting

  const honours = ({ id }: Waiver): boolean => !waivers.some((waiver) => waiver.id === id)
  return {
    ...(waivers.length > 0 ? check(repository, { ...options, honours }) : trusting),
    approval: { digest, waivers, reviews, covered: trusting.waived.filter(({ waiver }) => !honours(waiver)) },
  }
}

/** What came through a protected branch was reviewed on its way in. */
function withoutMerged(
  reviews: Finding[],
  tips: readonly string[],
  repository: Repository,
  options: CheckOptions,
): Finding[] {
  if (reviews.length === 0 || options.base === undefined) return reviews
  const shared = tips.flatMap((tip) => findMergeBase(repository.requireGit(), tip, [options.head ?? 'HEAD']) ?? [])
  const merged = [...new Set(shared)].flatMap((head) => check(repository, { ...options, head }).findings)
  return reviews.filter(({ fingerprint }) => !merged.some((finding) => finding.fingerprint === fingerprint))
}

/** Origin's branch is the protected one. A local branch stands in only where there is no such remote, as in a bare repository. */
function tipsOf(repository: Repository, branches: readonly string[]): string[] {
  if (branches.length === 0) return []
  const tipsUnder = (prefix: string): { commit: string; name: string }[] =>
    repository
      .requireGit()
      .git.text(['for-each-ref', '--format=%(objectname) %(refname)', prefix])
      .split('\n')
      .filter(Boolean)
      .map((line) => ({
        commit: line.slice(0, line.indexOf(' ')),
        name: line.slice(line.indexOf(' ') + 1 + prefix.length),
      }))
  const remote = tipsUnder('refs/remotes/origin/')
  const isProtected = (name: string): boolean => branches.some((glob) => wholeGlob(glob).test(name))
  return (remote.length > 0 ? remote : tipsUnder('refs/heads/')).flatMap(({ commit, name }) =>
    isProtected(name) ? commit : [],
  )
}
