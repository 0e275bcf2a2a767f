import { isWithin, relativePath } from '@jidoka/core'
import { edgesOf, isLocal, isSource, preloadImports } from '../graph/edges.js'
import type { Layer } from '../layering/layer.js'
import { isSupportFile } from '../test-files.js'
import type { Subject } from './layer-graph.js'
import { bestOrder, weightAgainst } from './order.js'
import { partsOf } from './parts.js'

export interface Suggestion {
  layers: Layer[]
  /** How many imports run between the layers, and how many of those point upward. */
  imports: number
  against: number
}

/** Layers for the code below `home`, in the order that the fewest of its present imports go against. */
export function suggestLayers({ snapshot, root, judges }: Subject, home = root): Suggestion {
  const files = snapshot.files.filter(
    (path) => isWithin(home, path) && isSource(path) && judges(path) && !isSupportFile(path, home),
  )
  preloadImports(snapshot, files)
  const parts = partsOf(snapshot, home, files)
  const owners = new Map(parts.flatMap((part, index) => part.files.map((file) => [file, index] as const)))

  const weights = new Map<number, number>()
  const weight = (from: number, to: number): number => weights.get(from * parts.length + to) ?? 0
  for (const [file, from] of owners) {
    for (const edge of edgesOf(snapshot, file).filter(isLocal)) {
      const to = owners.get(edge.to.path) ?? from
      if (to !== from && !edge.inTest) weights.set(from * parts.length + to, weight(from, to) + 1)
    }
  }

  const order = bestOrder(parts.length, weight)
  const globOf = (path: string): string =>
    relativePath(root, path).replace(/[*?[\]{}!]/g, '\\$&') + (owners.has(path) ? '' : '/**')
  return {
    layers: order.flatMap((index) => parts[index] ?? []).map(({ name, paths }) => ({ name, files: paths.map(globOf) })),
    imports: [...weights.values()].reduce((total, each) => total + each, 0),
    against: weightAgainst(order, weight),
  }
}
