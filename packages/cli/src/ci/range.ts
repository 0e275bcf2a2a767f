import { excerpt, Refusal } from '@jidoka/core'
import { findMergeBase, isShallow, type Location, requireCommit } from '@jidoka/core/engine'
import { isAncestor, looseCommit, lookUp, parentsOf } from '../commits.js'
import type { CiRun, Proposal, Push } from './run.js'

/** Two commits of this clone. The head is judged against its merge base with the base. */
export interface Range {
  base: string
  head: string
  /** The base, for people. */
  name: string
  note?: string
}

const USUAL_DEFAULTS = ['main', 'master']
const short = (commit: string): string => commit.slice(0, 10)

export function rangeOf(location: Location, { trigger, cure, isInFork = false }: CiRun): Range {
  const checkedOut = requireCommit(location, 'HEAD')
  const range =
    trigger.kind === 'proposal'
      ? ofProposal(location, trigger, checkedOut, isInFork)
      : ofPush(location, trigger, checkedOut)
  if (typeof range !== 'string' && findMergeBase(location, range.base, [range.head]) !== undefined) return range
  const missing = typeof range === 'string' ? range : `the point at which the change left ${range.name}`
  throw new Refusal(`This clone lacks ${excerpt(missing, 200)}. ${cure} Or fetch the base and pass --base REV.`)
}

/** Whether what the run judges has been through review, so that its new waivers count. */
export function isReviewed({ trigger }: CiRun): boolean {
  return trigger.kind === 'proposal' ? trigger.isQueued === true : isToDefaultBranch(trigger)
}

function isToDefaultBranch({ branch, defaultBranch }: Push): boolean {
  return branch !== undefined && (defaultBranch === undefined ? USUAL_DEFAULTS : [defaultBranch]).includes(branch)
}

/** A range, or in words what the clone lacks. */
function ofProposal(location: Location, proposal: Proposal, commit: string, isInFork: boolean): Range | string {
  const name = proposal.target ?? short(proposal.base ?? 'the target')
  const fetched = isInFork || !proposal.target ? undefined : lookUp(location, `refs/remotes/origin/${proposal.target}`)
  const [first, second] = parentsOf(location, commit)
  let checkedOut = commit
  if (first && second && (second === proposal.head || commit === proposal.merge)) {
    if (!lookUp(location, first)) return `the base, ${name}`
    // The first parent of the CI system's own merge is the target as it stood then; the event's may be older.
    const isIntoTarget =
      fetched && !isShallow(location)
        ? isAncestor(location, first, fetched)
        : !proposal.isRetargeted || first === proposal.base
    if (isIntoTarget) return { base: first, head: commit, name }
    checkedOut = second
  }

  const named = lookUp(location, proposal.base)
  const isNewer = fetched && (!named || isAncestor(location, named, fetched))
  // Once the change is merged, a second run would find nothing between it and the target's tip.
  const tip = isNewer && !(named && isAncestor(location, checkedOut, fetched)) ? fetched : named
  const base = tip ?? (proposal.base || isInFork ? undefined : tipOf(location, proposal.target))
  if (base === undefined) return `the base, ${name}`
  return mergedResult(location, { base, head: headOf(location, proposal, checkedOut, fetched || base), name })
}

/** A workflow may have checked out the target instead, as `pull_request_target` does. That must not pass for the change. */
function headOf(location: Location, { head, runsOnTarget }: Proposal, checkedOut: string, target: string): string {
  if (head === undefined) return checkedOut
  const proposed = lookUp(location, head)
  if (proposed !== undefined) return isAncestor(location, proposed, checkedOut) ? checkedOut : proposed
  if (!runsOnTarget && !isAncestor(location, checkedOut, target)) return checkedOut
  throw new Refusal(
    `The change is not checked out. Run on the \`pull_request\` event with no \`ref\`, or first run \`git fetch origin ${head}\`.`,
  )
}

/** Merges without touching the working tree, so that two changes that are each green can be red together. */
function mergedResult(location: Location, range: Range): Range {
  const { base, head, name } = range
  const forkPoint = findMergeBase(location, base, [head])
  if (forkPoint === undefined || forkPoint === base) return range
  const tree = location.git.attempt(['merge-tree', '--write-tree', base, head])
  if (tree !== undefined) return { ...range, head: looseCommit(location, tree, [base, head]) }
  const note = `The change conflicts with ${name}, or git is older than 2.38, so it was judged without being merged.`
  return { ...range, note }
}

function ofPush(location: Location, push: Push, head: string): Range | string {
  const { before, defaultBranch } = push
  const pushedOnto = lookUp(location, before)
  const sincePush = pushedOnto && { base: pushedOnto, head, name: short(pushedOnto) }
  if (isToDefaultBranch(push))
    return sincePush && findMergeBase(location, sincePush.base, [head])
      ? sincePush
      : withoutOldTip(location, push, head)

  // Another branch answers for all that it holds, or a second push would clear the first.
  for (const name of defaultBranch === undefined ? USUAL_DEFAULTS : [defaultBranch]) {
    const base = tipOf(location, name)
    if (base !== undefined) return base === head && sincePush ? sincePush : { base, head, name }
  }
  return (defaultBranch === undefined && sincePush) || `the default branch, ${defaultBranch ?? 'main'}`
}

/** The default branch after a force push or its first push, or in a run that no push started. */
function withoutOldTip(location: Location, { before, first }: Push, head: string): Range | string {
  if (before !== undefined && isShallow(location)) return `the base, ${short(before)}`
  const oldest = lookUp(location, first) ?? head
  const [parent] = parentsOf(location, oldest)
  if (parent !== undefined && !lookUp(location, parent)) return `the base, ${short(parent)}`
  const judged = parent
    ? oldest === head
      ? 'only its last commit was'
      : 'the pushed commits were'
    : 'its first commit was not'
  const note = `The default branch has no earlier tip to compare with, so ${judged} judged.`
  return { base: parent ?? oldest, head, name: short(parent ?? oldest), note }
}

function tipOf(location: Location, branch: string | undefined): string | undefined {
  if (branch === undefined) return undefined
  return lookUp(location, `refs/remotes/origin/${branch}`) ?? lookUp(location, `refs/heads/${branch}`)
}
