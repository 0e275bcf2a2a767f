import type { Snapshot } from '@jidoka/core'
import { type Import, importsOf, isModule } from '@jidoka/syntax/javascript'
import { type Resolution, resolveImport } from '@jidoka/syntax/resolve'

/** An import, the file that holds it, and where it leads. */
export interface Edge extends Import {
  file: string
  to: Resolution
}

export type LocalEdge = Edge & { to: { kind: 'file' } }

export function importsIn(snapshot: Snapshot, file: string): readonly Import[] {
  const imports = (isModule(file) && snapshot.facts(importsOf, file)) || []
  return isDeclaration(file) ? imports.map((each) => ({ ...each, kind: 'type' })) : imports
}

export function edgesOf(snapshot: Snapshot, file: string, imports = importsIn(snapshot, file)): Edge[] {
  return imports.map((each) => ({ ...each, file, to: resolveImport(snapshot, file, each.specifier) }))
}

/** Parses files in one batch, ahead of `edgesOf`. */
export function preloadImports(snapshot: Snapshot, files: readonly string[]): void {
  snapshot.factsOfAll(importsOf, files.filter(isModule))
}

export function isLocal(edge: Edge): edge is LocalEdge {
  return edge.to.kind === 'file'
}

export function isDeclaration(path: string): boolean {
  return /\.d\.[cm]?ts$/.test(path)
}
