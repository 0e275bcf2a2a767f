import type { Location } from './locate.js'
import { isShallow } from './revisions.js'

export interface Branch {
  /** In full: `refs/remotes/origin/main`. */
  ref: string
  /** Undefined for a local branch. */
  remote?: string
  /** Without its remote: `main`. */
  name: string
  /** For a remote's `HEAD`, the ref that it points to; otherwise ''. */
  target: string
  /** The ref that a local branch tracks, or ''. */
  upstream: string
  isCheckedOut: boolean
}

const USUAL_NAMES = ['main', 'master']
const OTHER_USUAL_NAMES = ['trunk', 'develop', 'development', 'default']

/** Every local and remote-tracking branch. */
export function listBranches({ git }: Location): Branch[] {
  const format = '--format=%(refname) %(symref) %(upstream) %(HEAD)'
  const lines = git.text(['for-each-ref', format, 'refs/heads', 'refs/remotes']).split('\n')
  return lines.flatMap((line) => {
    const [ref = '', target = '', upstream = '', mark] = line.split(' ')
    const [, remote, name] = /^refs\/(?:heads|remotes\/([^/]+))\/(.+)/.exec(ref) ?? []
    return name === undefined ? [] : { ref, remote, name, target, upstream, isCheckedOut: mark === '*' }
  })
}

/** The names that the default branch may have, by falling strength of the evidence. Later ones cost a git call. */
export function* defaultBranchNames(
  location: Location,
  branches: readonly Branch[],
  remote = 'origin',
): Generator<string, undefined> {
  const { git } = location
  const exists = (name: string | undefined): name is string => branches.some((branch) => branch.name === name)
  const current = branches.find(({ isCheckedOut }) => isCheckedOut)

  const rank = (branch: Branch): number => ['upstream', 'origin', remote].lastIndexOf(branch.remote ?? '')
  const heads = branches.filter(({ name }) => name === 'HEAD').sort((a, b) => rank(b) - rank(a))
  const named = heads.flatMap(({ target }) => branches.filter(({ ref }) => ref === target))
  // The HEAD of a folder on disk is whatever was checked out there, which may be the work itself.
  const doubted = named.filter(
    (branch) =>
      branch.name === current?.name &&
      ![...USUAL_NAMES, ...OTHER_USUAL_NAMES].includes(branch.name) &&
      isOnDisk(location, branch),
  )
  yield* named.filter((branch) => !doubted.includes(branch)).map(({ name }) => name)
  yield* USUAL_NAMES.filter(exists)
  yield* [git.attempt(['config', 'init.defaultBranch']), ...OTHER_USUAL_NAMES].filter(exists)

  // `git switch -c work origin/stable` records where the work started.
  const tracked = branches.find(({ ref }) => ref === current?.upstream)
  if (tracked && tracked.name !== current?.name) yield tracked.name
  if (mayLackBranches(location)) return

  yield* doubted.map(({ name }) => name)
  const published = branches.filter((branch) => branch.remote !== undefined && branch.name !== 'HEAD')
  yield* soleOf(published.map(({ name }) => name))
  yield* soleOf(branches.map(({ name }) => name))
  const firstCommits = ['log', '--walk-reflogs', '--branches', '--grep-reflog=^commit (initial)', '--format=%gd']
  yield* soleOf(git.attempt(firstCommits)?.match(/^.+(?=@\{)/gm) ?? []).filter(exists)
}

/** The name of the default branch, as far as the repository shows it. */
export function findDefaultBranch(location: Location, remote?: string): string | undefined {
  return defaultBranchNames(location, listBranches(location), remote).next().value
}

/** A shallow clone, or one that fetches only some branches. */
export function mayLackBranches(location: Location): boolean {
  const refspecs = location.git.attempt(['config', '--get-regexp', String.raw`^remote\..*\.fetch$`])
  return (
    isShallow(location) ||
    (refspecs !== undefined && !refspecs.includes('refs/heads/*') && !refspecs.includes('refs/*'))
  )
}

function isOnDisk({ git }: Location, { remote }: Branch): boolean {
  const url = git.attempt(['config', `remote.${remote}.url`])
  return url !== undefined && (/^(?:file:|[a-z]:[\\/])/i.test(url) || !url.includes(':'))
}

function soleOf(names: readonly string[]): string[] {
  return new Set(names).size === 1 ? names.slice(0, 1) : []
}
