import type { Snapshot } from '@jidoka/core'
import { languageOf } from '@jidoka/syntax/languages'
import { type Edge, edgesOf, isLocal } from '../graph/edges.js'
import type { Layering } from './layering.js'

/**
 * A file's edges, aimed at the files that decide their layers. An import of a package whose files lie in several layers,
 * or of a root in no layer that re-exports from them, goes to the files that declare what it takes.
 */
export function aimedEdgesOf(snapshot: Snapshot, file: string, { placeOf }: Layering): Edge[] {
  const language = languageOf(file)
  const keyOf = (path: string): string => JSON.stringify(placeOf(path) ?? null)
  return edgesOf(snapshot, file).flatMap((edge): Edge | Edge[] => {
    if (!language?.originsOf || !isLocal(edge)) return edge
    const { path, files = [] } = edge.to
    if (placeOf(path) && files.every((other) => keyOf(other) === keyOf(path))) return edge
    if (files.length > 0 && !files.some(placeOf)) return edge
    const origins = language.originsOf(snapshot, file, edge)
    if (origins.length === 0) return files.length > 0 ? [] : edge
    return origins.map((origin) => ({ ...edge, to: { kind: 'file', path: origin } }))
  })
}
