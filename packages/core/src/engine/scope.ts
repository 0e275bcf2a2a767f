import {
  findCommit,
  findMergeBase,
  findTrunk,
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
  note?: string
}

export function headOf(repository: Repository, { staged, head }: Scope): ListedSnapshot {
  if (head !== undefined) return repository.commit(requireCommit(repository.requireGit(), head))
  return staged ? repository.index() : repository.workingTree()
}

function tipOf(repository: Repository, { head }: Scope): string | undefined {
  const location = repository.requireGit()
  return head === undefined ? findCommit(location, 'HEAD') : requireCommit(location, head)
}

/** The commit at which the change starts: its merge base with `--base`, else with the default branch, else HEAD. */
export function branchPointOf(repository: Repository, scope: Scope, tip = tipOf(repository, scope)): Base {
  const location = repository.requireGit()
  const tips =
    tip === undefined ? [] : [tip, ...(scope.head === undefined ? mergingCommits(location, repository.env) : [])]
  if (scope.base !== undefined) {
    const commit =
      tip === undefined ? requireCommit(location, scope.base) : requireMergeBase(location, scope.base, tips)
    return { commit, name: scope.base }
  }
  if (tip === undefined) return { commit: undefined, name: 'an empty repository' }

  const trunk = findTrunk(location)
  const shared = trunk?.refs.flatMap((ref) => findMergeBase(location, ref, tips) ?? []) ?? []
  // Where the local and the remote branch differ, the later merge base leaves out other people's commits.
  const commit = new Set(shared).size > 1 ? findMergeBase(location, tip, shared) : shared[0]
  if (trunk && commit !== undefined) return { commit, name: trunk.name }
  const note =
    trunk && isShallow(location)
      ? `This shallow clone does not reach back to ${trunk.name}, so only uncommitted changes were judged.`
      : undefined
  return { commit: tip, name: 'HEAD', note }
}

/** The parents that a commit of the index would get. */
export function parentsOf(repository: Repository): [string | undefined, ...string[]] {
  const location = repository.requireGit()
  return [findCommit(location, 'HEAD'), ...mergingCommits(location, repository.env)]
}
