import { childOf, groupBy, nameOf, nearest, oncePer, type Snapshot, withoutExtension } from '@jidoka/core'

const filesByName = oncePer((snapshot: Snapshot) => groupBy(snapshot.files, nameOf))

/** The path that was most likely meant by one that does not exist. */
export function nearestPath(snapshot: Snapshot, missing: string): string | undefined {
  return respelled(snapshot, missing, 0) ?? namesakeOf(snapshot, missing) ?? respelled(snapshot, missing, 0.34)
}

function respelled(snapshot: Snapshot, missing: string, tolerance: number): string | undefined {
  let reached = ''
  for (const wanted of missing.split('/')) {
    const names = snapshot.children(reached)
    const name = names.includes(wanted)
      ? wanted
      : (names.find((other) => withoutExtension(other) === withoutExtension(wanted)) ??
        nearest(wanted, names, tolerance))
    if (name === undefined) return undefined
    reached = childOf(reached, name)
  }
  return snapshot.kindOf(reached) && reached
}

/** The file of the same name elsewhere, if one shares more folder names with the missing path than all others. */
function namesakeOf(snapshot: Snapshot, missing: string): string | undefined {
  const folders = new Set(missing.split('/'))
  const [best, second] = (filesByName(snapshot).get(nameOf(missing)) ?? [])
    .map((path) => ({ path, shared: path.split('/').filter((name) => folders.has(name)).length }))
    .sort((a, b) => b.shared - a.shared)
  return best?.shared === second?.shared ? undefined : best?.path
}
