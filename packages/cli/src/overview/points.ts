import type { Git } from '@jidoka/core/engine'

export interface Moment {
  commit: string
  at: Date
}

/**
 * Up to `most` commits of the main line, evenly spread and newest first. They come from the `days` that end with the
 * tip, or from further back where those hold too few.
 */
export function momentsOf(git: Git, tip: string, most: number, days: number): Moment[] {
  const lines = git.text(['rev-list', '--first-parent', '--timestamp', tip, '--']).trim().split('\n')
  let latest = Infinity
  const line = lines.map((each) => {
    const [seconds, commit = ''] = each.split(' ')
    // A wrong clock must not put a commit after its child.
    latest = Math.min(latest, Number(seconds) * 1000)
    return { commit, at: new Date(latest) }
  })
  const start = Number(line[0]?.at) - days * 86_400_000
  const candidates = line.filter(({ at }, index) => index < most || at.getTime() >= start)
  return spread(candidates, most)
}

/** Up to `most` items at even distances, the first among them and, from two on, the last. */
export function spread<Item>(items: readonly Item[], most: number): Item[] {
  const step = (items.length - 1) / Math.max(1, most - 1)
  const chosen = new Set(
    Array.from({ length: Math.min(most, items.length) }, (_, at) => Math.round(at * Math.max(1, step))),
  )
  return items.filter((_, index) => chosen.has(index))
}
