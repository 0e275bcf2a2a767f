import { differingPaths, type ListedSnapshot, type Repository, withoutBrokenWaivers } from '@jidoka/core/engine'
import { type Census, type Count, mayCount } from './census.js'
import type { Point } from './data.js'
import { type Moment, spread } from './points.js'

/** A moment and its files. */
export interface State extends Moment {
  snapshot: ListedSnapshot
  /** The files to read that differ from those of the next later state. */
  changed: string[]
}

export interface Past {
  /** Oldest first. */
  points: Point[]
  /** The middle one of those at which every rule ran. */
  middle?: Count & Moment
}

// Starting git takes longer the more memory this process holds, and far longer than reading a file. So the commits are
// listed before anything is parsed, and the files of several points are read together.
const FILES_READ_TOGETHER = 4000

/** Newest first, as the moments are. */
export function statesAt(repository: Repository, moments: readonly Moment[]): State[] {
  let later: ListedSnapshot | undefined
  return moments.map((moment) => {
    const snapshot = repository.commit(moment.commit, later)
    const changed = later ? differingPaths(later.entries, snapshot.entries).filter(mayCount) : []
    later = snapshot
    return { ...moment, snapshot, changed }
  })
}

/** Counts all states but the first, for which the present stands. It empties `states`, to free their memory. */
export function countPast(
  repository: Repository,
  census: Census,
  states: State[],
  options: { full: number; root: string; onProgress(done: number, total: number): void },
): Past {
  const total = states.length
  const full = spread(states, options.full).map(({ commit }) => commit)
  const past: Past = { points: [] }
  states.shift()
  while (states.length > 0) {
    for (const { commit, at, snapshot } of takeAndRead(repository, states)) {
      options.onProgress(past.points.length + 1, total)
      const count = census.take(withoutBrokenWaivers(snapshot, options.root), at, full.includes(commit))
      if (commit === full[Math.floor(full.length / 2)]) past.middle = { ...count, commit, at }
      past.points.unshift({ commit, ...count.point })
    }
  }
  options.onProgress(1, 1)
  return past
}

/** Takes the next few states off the list, with their files in memory in place of those that have been counted. */
function takeAndRead(repository: Repository, states: State[]): State[] {
  let files = 0
  const beyond = states.findIndex(({ changed }) => (files += changed.length) > FILES_READ_TOGETHER)
  const group = states.splice(0, beyond < 0 ? states.length : Math.max(1, beyond))
  const [{ snapshot: first }] = group as [State]
  repository.retain(new Set([...first.entries.values()].map(({ id }) => id)))
  const wanted = group.flatMap(({ snapshot, changed }) =>
    changed.flatMap((path) => {
      const entry = snapshot.entries.get(path)
      return entry?.kind === 'file' ? [[path, entry] as const] : []
    }),
  )
  first.stores.blobs.load(wanted.slice(0, FILES_READ_TOGETHER))
  return group
}
