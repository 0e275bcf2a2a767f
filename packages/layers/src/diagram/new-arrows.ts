import { type Addition, type Change, excerpt } from '@jidoka/core'
import { preloadImports } from '../graph/edges.js'
import { layeringIn } from '../layering/settings.js'
import { type Arrow, arrowsOf, layeredModules, type Subject } from './layer-graph.js'

/** The pairs of layers that a change joins for the first time, each with a file that does it. */
export function newArrows({ files }: Change, before: Subject, after: Subject): Addition[] {
  const edited = layeredModules(
    after,
    files.flatMap((file) => file.after ?? []),
  )
  preloadImports(after.snapshot, edited)
  const made = edited.flatMap((file) => arrowsOf(after, [file]).map((arrow) => ({ ...arrow, file })))
  const isAlike = (a: Arrow, b: Arrow): boolean => a.from === b.from && a.to === b.to
  const without = (arrows: typeof made, paths: readonly string[]): typeof made => {
    const known = arrows.length > 0 ? arrowsOf(before, layeredModules(before, paths)) : []
    return arrows.filter((arrow) => arrow.from !== arrow.to && !known.some((old) => isAlike(old, arrow)))
  }

  // Most arrows were made by the same files before, which spares reading the rest of their layers.
  const open = without(
    made,
    files.flatMap((file) => file.before ?? []),
  )
  const { placeOf } = layeringIn(before)
  const layers = new Set<unknown>(open.map(({ from }) => from))
  const peers = layers.size > 0 ? before.snapshot.files.filter((path) => layers.has(placeOf(path)?.layer)) : []
  return without(open, peers)
    .filter((arrow, index, all) => all.findIndex((other) => isAlike(other, arrow)) === index)
    .map(({ from, to, file }) => ({
      kind: 'New edges between layers',
      file,
      text: `\`${excerpt(from.name)}\` now imports \`${excerpt(to.name)}\``,
    }))
}
