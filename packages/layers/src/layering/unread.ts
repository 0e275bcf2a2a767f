import { extensionOf, groupBy, type Snapshot } from '@jidoka/core'
import { isSource } from '../graph/edges.js'
import type { Layer } from './layer.js'
import type { Layering } from './layering.js'

/** Code in a language whose imports jidoka cannot read. Styles, data and templates are no code. */
export const OTHER_CODE =
  /\.(?:rb|php|cs|fs|kt|scala|swift|dart|exs?|erl|clj|hs|ml|lua|zig|jl|groovy|c|cc|cpp|h|hpp|m|mm)$/

/** The layers that hold more such files than source, each with the commonest extension. */
export function unreadLayers({ placeOf }: Layering, { files }: Snapshot): Map<Layer, string> {
  const layerOf = (path: string): Layer | undefined => placeOf(path)?.layer
  const unread = [
    ...groupBy(
      files.filter((path) => OTHER_CODE.test(path)),
      layerOf,
    ),
  ].flatMap(([layer, others]) => {
    if (!layer || files.filter((path) => isSource(path) && layerOf(path) === layer).length >= others.length) return []
    const [commonest] = [...groupBy(others, extensionOf)].sort(([, a], [, b]) => b.length - a.length)
    return [[layer, commonest?.[0] ?? ''] as const]
  })
  return new Map(unread)
}
