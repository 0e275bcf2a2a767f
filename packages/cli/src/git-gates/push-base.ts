import { findCommit, findMergeBase, type Location } from '@jidoka/core/engine'
import { defaultBranchOf } from './default-branch.js'
import type { PushedRef } from './pushed-refs.js'

export interface PushBase {
  commit: string
  /** For people. */
  name: string
}

/**
 * Where a pushed ref's own work starts: for the default branch the remote's tip, and for any other ref its merge base
 * with that branch. Undefined if it shares history with neither, as in a repository's first push.
 */
export function pushBaseOf(location: Location, remote: string, pushed: PushedRef): PushBase | undefined {
  const trunk = defaultBranchOf(location, remote)
  const against = (name: string, revisions: readonly string[]): PushBase | undefined => {
    const commit = revisions.length > 0 ? findMergeBase(location, pushed.local, revisions) : undefined
    return commit === undefined ? undefined : { commit, name }
  }
  const known = (revision: string | undefined): string[] => [(revision && findCommit(location, revision)) || []].flat()
  const tracked = (pattern: string): string[] =>
    location.git.text(['for-each-ref', '--format=%(objectname)', pattern]).split('\n').filter(Boolean)

  const remoteTip = (): PushBase | undefined => against("the remote's tip", known(pushed.remote))
  if (trunk === undefined)
    return remoteTip() ?? against(`the branches of ${remote}`, tracked(`refs/remotes/${remote}/`))

  // Every remote's copy counts: a fork's own lags behind, and would bring in other people's commits.
  const published = (): PushBase | undefined => against(trunk, tracked(`refs/remotes/*/${trunk}`))
  if (pushed.ref !== `refs/heads/${trunk}`)
    return published() ?? against(trunk, known(`refs/heads/${trunk}`)) ?? remoteTip()
  return remoteTip() ?? published()
}
