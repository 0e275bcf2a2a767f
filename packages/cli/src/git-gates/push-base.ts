import { Refusal } from '@jidoka/core'
import { findCommit, findDefaultBranch, findMergeBase, isShallow, type Location } from '@jidoka/core/engine'
import type { PushedRef } from './pushed-refs.js'

export interface PushBase {
  commit: string
  /** For people. */
  name: string
}

/**
 * Where a pushed ref's own work starts: for the default branch the remote's tip, and for any other ref its merge base
 * with that branch. Undefined if it shares no history with the remote, as in a repository's first push.
 */
export function pushBaseOf(location: Location, remote: string, pushed: PushedRef): PushBase | undefined {
  const trunk = findDefaultBranch(location, remote)
  const against = (name: string, revisions: readonly string[]): PushBase | undefined => {
    const commit = revisions.length > 0 ? findMergeBase(location, pushed.local, revisions) : undefined
    return commit === undefined ? undefined : { commit, name }
  }
  const known = (revision: string | undefined): string[] => [(revision && findCommit(location, revision)) || []].flat()
  const tracked = (pattern: string): string[] =>
    location.git.text(['for-each-ref', '--format=%(objectname)', pattern]).split('\n').filter(Boolean)

  const remoteTip = (): PushBase | undefined => against("the remote's tip", known(pushed.remote))
  // Every remote's copy counts: a fork's own lags behind, and would bring in other people's commits.
  const published = (name: string): PushBase | undefined => against(name, tracked(`refs/remotes/*/${name}`))
  const byDefaultBranch = (name: string): PushBase | undefined =>
    pushed.ref === `refs/heads/${name}`
      ? (remoteTip() ?? published(name))
      : (published(name) ?? against(name, known(`refs/heads/${name}`)))
  const base =
    (trunk === undefined ? undefined : byDefaultBranch(trunk)) ??
    remoteTip() ??
    against(`the branches of ${remote}`, tracked(`refs/remotes/${remote}/`))
  if (base !== undefined || !isShallow(location)) return base
  throw new Refusal(
    'This shallow clone does not reach back to where the pushed work starts. Run `git fetch --unshallow`.',
  )
}
