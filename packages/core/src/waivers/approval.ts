import { check, type CheckOptions, type CheckResult } from '../engine/check.js'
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

/** Does what `jidoka ci` does. Anything in the repository can be written by an agent, so new waivers need approval. */
export function checkWithApproval(
  repository: Repository,
  { approvals = [], isReviewed, isInFork, ...options }: ApprovalOptions,
): CheckResult {
  const trusting = check(repository, options)
  const { approval, protectedBranches } = trusting.config.settings(waiverSettings)
  if (trusting.addedWaivers.length === 0 || isReviewed || approval !== 'digest') return trusting

  const known = waiversOn(repository, isInFork ? [] : protectedBranches, trusting.config.root)
  const waivers = trusting.addedWaivers.filter(({ id }) => !known.has(id))
  const digest = digestOf(waivers)
  if (waivers.length === 0 || approvals.some((text) => text.toLowerCase().includes(digest))) return trusting

  const honours = ({ id }: Waiver): boolean => known.has(id)
  return {
    ...check(repository, { ...options, honours }),
    approval: { digest, waivers, excused: trusting.waived.filter(({ waiver }) => !honours(waiver)) },
  }
}

/** Origin's branch is the protected one. A local branch stands in only where there is no such remote, as in a bare repository. */
function waiversOn(repository: Repository, branches: readonly string[], root: string): Set<string> {
  if (branches.length === 0) return new Set()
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
  const tips = (remote.length > 0 ? remote : tipsUnder('refs/heads/')).filter(({ name }) => isProtected(name))
  return new Set(tips.flatMap(({ commit }) => [...waiverIdsIn(repository.commit(commit), root)]))
}
