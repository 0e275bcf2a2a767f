import type { Change, Context } from '@jidoka/core'
import { corpusOf, type Pair } from './corpus.js'

/** Every path that a change writes or takes away. */
export function touchedPaths({ files }: Change): string[] {
  return files.flatMap(({ path, before }) => (before === undefined || before === path ? [path] : [path, before]))
}

export function touchedPairs(change: Change, context: Context): Pair[] {
  return corpusOf(context, change.head).pairsOf(touchedPaths(change))
}

/** The sides of those pairs that exist. A problem in one may come from an edit to another. */
export function touchedSides(change: Change, context: Context): string[] {
  const corpus = corpusOf(context, change.head)
  return touchedPairs(change, context).flatMap(({ sides }) =>
    sides.map(({ path }) => path).filter((path) => corpus.has(path)),
  )
}

/** The pair as the base had it, perhaps under another name. */
export function formerPair({ source }: Pair, change: Change, context: Context): Pair | undefined {
  return corpusOf(context, change.base).pairOf(change.pathBefore(source) ?? source)
}
