import type { Approval, Request } from './approvals/approval.js'

/** What a CI system says about a run, in terms common to all. Commits are as it names them: the clone may lack them. */
export interface CiRun {
  trigger: Proposal | Push
  /** Asks the forge whether a person has approved this. */
  approvalOf(request: Request): Promise<Approval>
  /** It runs in a fork, so the branches of `origin` are the author's, whatever their names. */
  isInFork?: boolean
  /** The setting that makes the clone reach the base. */
  cure: string
}

/** A pull request, a merge request or an entry of a merge queue. */
export interface Proposal {
  kind: 'proposal'
  /** The branch that it goes into. */
  target?: string
  /** A commit of that branch. */
  base?: string
  /** Its last commit. */
  head?: string
  /** The commit at which the CI system has merged it into its target, if it has. */
  merge?: string
  /** Its target has just changed, so the CI system's merge may be one into the old target. */
  isRetargeted?: boolean
  /** The CI system checks out a trusted branch instead of it. */
  runsOnTarget?: boolean
  /** It has passed review, and waits in a merge queue. */
  isQueued?: boolean
}

/** A push, or any other run on a branch or tag. */
export interface Push {
  kind: 'push'
  /** Undefined for a tag. */
  branch?: string
  defaultBranch?: string
  /** The branch's tip before the push; undefined for a new branch. */
  before?: string
  /** The oldest commit that the push brings. */
  first?: string
}

/** Undefined for anything else, and for the zeros that stand for no commit. */
export function commitId(value: unknown): string | undefined {
  return typeof value === 'string' && /^[\da-f]{7,64}$/.test(value) && !/^0+$/.test(value) ? value : undefined
}
