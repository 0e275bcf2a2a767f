import { groupBy, type Snapshot } from '@jidoka/core'
import { type Import, languageOf } from '@jidoka/syntax/languages'
import type { Resolution } from '@jidoka/syntax/resolve'

/** An import, the file that holds it, and where it leads. */
export interface Edge extends Import {
  file: string
  to: Resolution
}

export type LocalEdge = Edge & { to: { kind: 'file' } }

/** Whether a file is in a language whose imports can be read. */
export const isSource = (path: string): boolean => languageOf(path) !== undefined

/** Rust's `mod` only says that one file is part of another, which is no dependency. */
export function importsIn(snapshot: Snapshot, file: string): readonly Import[] {
  const language = languageOf(file)
  const imports = ((language && snapshot.facts(language.imports, file)) || []).filter(({ kind }) => kind !== 'part')
  return isDeclaration(file) ? imports.map((each) => ({ ...each, kind: 'type' })) : imports
}

export function edgesOf(snapshot: Snapshot, file: string, imports = importsIn(snapshot, file)): Edge[] {
  const language = languageOf(file)
  return imports.flatMap((each) => {
    const to = language?.resolve(snapshot, file, each)
    return to ? { ...each, file, to } : []
  })
}

/** Parses files in one batch, ahead of `edgesOf`. */
export function preloadImports(snapshot: Snapshot, files: readonly string[]): void {
  for (const [language, alike] of groupBy(files, languageOf)) if (language) snapshot.factsOfAll(language.imports, alike)
}

export function isLocal(edge: Edge): edge is LocalEdge {
  return edge.to.kind === 'file'
}

export function isDeclaration(path: string): boolean {
  return /\.d\.[cm]?ts$/.test(path)
}
