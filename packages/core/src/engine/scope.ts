import { Refusal } from '../errors.js'
import { type Branch, defaultBranchNames, listBranches, mayLackBranches } from '../git/default-branch.js'
import type { Location } from '../git/locate.js'
import {
  DEEPEN,
  findCommit,
  findMergeBase,
  isShallow,
  mergingCommits,
  requireCommit,
  requireMergeBase,
} from '../git/revisions.js'
import type { ListedSnapshot } from '../snapshot/listed-snapshot.js'
import type { Repository } from '../snapshot/repository.js'

/** What to judge, as the flags of `jidoka check` say it. With none set, the working tree against its branch point. */
export interface Scope {
  all?: boolean
  staged?: boolean
  base?: string
  head?: string
}

export interface Base {
  /** Undefined before the first commit. */
  commit: string | undefined
  /** For people: "main", "HEAD". */
  name: string
  /** Set where a base may exist and was not found: the cause and the cure. `commit` is then the last commit. */
  fault?: string
}

const OR_NAME_IT = 'Or pass --base REV; `--base HEAD` judges only what is not committed.'

export function headOf(repository: Repository, { staged, head }: Scope): ListedSnapshot {
  if (head !== undefined) return repository.commit(requireCommit(repository.requireGit(), head))
  return staged ? repository.index() : repository.workingTree()
}

function tipOf(repository: Repository, { head }: Scope): string | undefined {
  const location = repository.requireGit()
  return head === undefined ? findCommit(location, 'HEAD') : requireCommit(location, head)
}

/** The commit at which the change starts. Refuses where committed work would otherwise go unjudged. */
export function branchPointOf(repository: Repository, scope: Scope): Base {
  const base = findBranchPoint(repository, scope)
  if (base.fault !== undefined) throw new Refusal(base.fault)
  return base
}

/** The change's merge base with `--base`, else with the default branch; on that branch, with its upstream; else HEAD. */
export function findBranchPoint(repository: Repository, scope: Scope, tip = tipOf(repository, scope)): Base {
  const location = repository.requireGit()
  const tips =
    tip === undefined ? [] : [tip, ...(scope.head === undefined ? mergingCommits(location, repository.env) : [])]
  if (scope.base !== undefined) {
    const commit =
      tip === undefined ? requireCommit(location, scope.base) : requireMergeBase(location, scope.base, tips)
    return { commit, name: scope.base }
  }
  if (tip === undefined) return { commit: undefined, name: 'an empty repository' }

  const against = (others: readonly Branch[]): Base | undefined => {
    const shared = others.flatMap(({ ref }) => findMergeBase(location, ref, tips) ?? [])
    // Where copies of a branch differ, the later merge base leaves out other people's commits.
    const commit = new Set(shared).size > 1 ? findMergeBase(location, tip, shared) : shared[0]
    return commit === undefined ? undefined : { commit, name: shortName(others[0]) }
  }
  const lastCommit = (fault?: string): Base => ({ commit: tip, name: 'HEAD', fault: fault && `${fault} ${OR_NAME_IT}` })

  const branches = listBranches(location)
  const current = branches.find(({ isCheckedOut }) => isCheckedOut)
  const others = defaultBranchCopies(location, branches, current)
  if (others === undefined) return lastCommit(unknownDefault(location, branches, tip))
  if (others.length === 0) return lastCommit()
  const base = against(others)
  if (base) return base
  if (isShallow(location))
    return lastCommit(`This shallow clone does not reach back to ${shortName(others[0])}. ${DEEPEN}`)
  // A branch with a history of its own, such as gh-pages.
  return (
    against(branches.filter(({ ref }) => ref === current?.upstream)) ??
    lastCommit(`This branch shares no history with ${shortName(others[0])}. Give it an upstream.`)
  )
}

/** What to compare with. Empty on a default branch that was never published; undefined if no branch is known as the default. */
function defaultBranchCopies(location: Location, branches: readonly Branch[], current?: Branch): Branch[] | undefined {
  let isOnDefault = false
  for (const name of defaultBranchNames(location, branches)) {
    const copies = branches.filter((branch) => branch.name === name && branch !== current)
    // A remote for deployment, or someone's fork, may hold the change itself under that name.
    const usual = copies.filter(({ remote }) => remote === 'origin' || remote === 'upstream')
    const local = copies.filter(({ remote }) => remote === undefined)
    const published = usual.length > 0 ? usual : copies.filter(({ remote }) => remote !== undefined).slice(0, 1)
    const upstream = branches.filter(({ ref }) => name === current?.name && ref === current.upstream)
    if (upstream.length > 0) return upstream

    isOnDefault ||= name === current?.name
    const isNamedByRemote = branches.some(({ target }) => published.some(({ ref }) => ref === target))
    const found = isOnDefault || isNamedByRemote ? published : local.length > 0 ? [...local, ...usual] : published
    if (found.length > 0) return found
    if (branches.every(({ remote }) => remote === undefined)) break
  }
  return isOnDefault ? [] : undefined
}

/** Undefined where it does not matter, since every branch holds the last commit already. */
function unknownDefault(location: Location, branches: readonly Branch[], tip: string): string | undefined {
  const cause = 'The default branch is not known, so the committed work has nothing to be judged against.'
  if (branches.length === 0 || mayLackBranches(location)) {
    const deepen = isShallow(location) ? ' --unshallow' : ''
    return `${cause} This clone may lack it: run \`git remote set-branches origin '*' && git fetch${deepen} origin\`; with actions/checkout set \`fetch-depth: 0\`, on GitLab \`GIT_DEPTH: 0\`.`
  }
  if (location.git.text(['for-each-ref', '--count=1', `--no-contains=${tip}`, 'refs/heads', 'refs/remotes']) === '')
    return undefined
  const hasOrigin = branches.some(({ remote }) => remote === 'origin')
  return `${cause} Name it with \`${hasOrigin ? 'git remote set-head origin' : 'git config init.defaultBranch'} BRANCH\`.`
}

function shortName(branch: Branch | undefined): string {
  return branch?.ref.replace(/^refs\/(?:heads|remotes)\//, '') ?? ''
}
