import { childOf, folderOf, isWithin } from '@jidoka/core'
import { isModule } from '@jidoka/syntax/javascript'
import { languageOf } from '@jidoka/syntax/languages'
import { packageNameOf } from '@jidoka/syntax/resolve'
import type { Edge } from '../graph/edges.js'
import { bypassesEntry, denies, type Layering, type Objection, type Place } from './layering.js'

/** An import against the layers. `target` is a path or, when `denied`, the name of a package or a built-in. */
export type Breach = { edge: Edge; target: string } & (
  | { kind: Objection; from: Place; to: Place }
  | { kind: 'denied'; from: Place; to?: undefined }
  | { kind: 'entry'; from: Place | undefined; to: Place }
)

/** `configPath` gives the path under which the config knows a file. */
export function breachOf(layering: Layering, edge: Edge, configPath = (path: string) => path): Breach | undefined {
  const from = layering.placeOf(configPath(edge.file))
  const denied = from && deniedModule(from, edge)
  if (from && denied !== undefined) return { kind: 'denied', edge, from, target: denied }

  if (from && edge.to.kind === 'unseen') return packageBreach(layering, edge, from, edge.to.package)
  const to = edge.to.kind === 'file' ? layering.placeOf(configPath(edge.to.path)) : undefined
  if (to === undefined) return undefined
  const target = targetOf(edge)
  const objection = from && layering.objectionTo(from, to)
  if (from && objection) return { kind: objection, edge, from, to, target }
  return bypassesEntry(from, to) ? { kind: 'entry', edge, from, to, target } : undefined
}

/** The file or the package of several files that an import leads to, or else the name of what it imports. */
export function targetOf({ to, specifier }: Edge): string {
  if (to.kind === 'file') return to.files ? folderOf(to.path) : to.path
  return 'name' in to ? `${to.kind} ${to.name}` : specifier
}

export function moduleName(file: string, { kind, name }: { kind: string; name: string }): string {
  return kind === 'builtin' && isModule(file) ? `node:${name}` : name
}

/** The output of a package whose source file is not known still comes from the layer of that package's sources. */
function packageBreach(layering: Layering, edge: Edge, from: Place, folder: string | undefined): Breach | undefined {
  if (folder === undefined || isWithin(folder, edge.file)) return undefined
  const to = layering.placeOf(childOf(folder, 'src/index.ts'))
  const objection = to && layering.objectionTo(from, to)
  return to && objection ? { kind: objection, edge, from, to, target: folder } : undefined
}

function deniedModule({ layer }: Place, { file, to, specifier }: Edge): string | undefined {
  if (layer.deny === undefined || specifier.startsWith('.')) return undefined
  if (!isModule(file)) {
    const separator = languageOf(file)?.separator ?? '/'
    const parts = specifier.split(separator)
    return parts.map((_, at) => parts.slice(0, at + 1).join(separator)).find((module) => denies(layer, module, false))
  }
  if (to.kind === 'builtin') return denies(layer, to.name, true) ? moduleName(file, to) : undefined
  if (to.kind === 'package' && denies(layer, to.name, false)) return to.name
  // A workspace package, a subpath or a virtual module is denied by the name under which it is imported.
  return denies(layer, specifier, false) ? (packageNameOf(specifier) ?? specifier) : undefined
}
