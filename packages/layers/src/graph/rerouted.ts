import { isDeepStrictEqual } from 'node:util'
import { type Change, defineFacts, folderOf, joinPath, oncePer } from '@jidoka/core'
import { isModule } from '@jidoka/syntax/javascript'
import { mayReroute, resolveImport } from '@jidoka/syntax/resolve'

const IMPORTABLE_ASSET =
  /\.(?:json5?|s?css|sass|less|styl|svg|png|jpe?g|gif|webp|avif|woff2?|wasm|node|graphql|gql|mdx)$/
const QUOTED = /(?:\b(?:from|import|require)[\s(]*|\*\/\s*|\bsrc=)['"`]([^'"`\s]{1,300})['"`]/g

/** All that might be a specifier, found without a parser: ten times as fast, and errs only by finding too much. */
const candidatesOf = defineFacts<readonly string[]>({
  name: 'layers/specifiers',
  version: 1,
  extract: ({ text }) => [...new Set(Array.from(text.matchAll(QUOTED), ([, specifier = '']) => specifier))],
})

/** The files that a change adds, edits or moves and that can hold imports. */
export function touchedModules({ files }: Change): string[] {
  return files.flatMap(({ after }) => (after !== undefined && isModule(after) ? after : []))
}

/** The untouched modules with an import that a change sends elsewhere or nowhere. An edit of code alone costs nothing. */
export const reroutedModules = oncePer((change: Change): readonly string[] => {
  const { base, head } = change
  const others = change.files.filter(({ path }) => /\.(?:json|yaml)$/.test(path))
  base.preload(others.flatMap(({ before }) => before ?? []))
  head.preload(others.flatMap(({ after }) => after ?? []))
  if (others.some((file) => mayReroute(change, file))) return differing(change, head.files, undefined)

  const gone = change.removedPaths.filter((path) => isImportable(path) || base.entries.get(path)?.kind !== 'file')
  const shadowing = addedPaths(change).filter(
    (path) => resolveImport(base, path, `./${stemOf(path).slice(folderOf(path).length)}`).kind === 'file',
  )
  const moved = [...gone, ...shadowing]
  return moved.length === 0 ? [] : differing(change, head.files, moved)
})

/** Those untouched `files` with an import that led nowhere until the change added one of `added`. */
export function newlyConnected(change: Change, added: readonly string[], files: () => readonly string[]): string[] {
  return added.length === 0 ? [] : differing(change, files(), added)
}

export function addedPaths({ files }: Change): string[] {
  return files.flatMap(({ before, after }) =>
    after !== undefined && after !== before && isImportable(after) ? after : [],
  )
}

/** With `moved`, the configs are as they were, so only a specifier that could name one of those paths is looked up. */
function differing(change: Change, files: readonly string[], moved: readonly string[] | undefined): string[] {
  const { base, head } = change
  const touched = new Set(touchedModules(change))
  const places = new Set(moved?.flatMap((path) => [stemOf(path), folderOf(path)]))
  const hasMovedFolder = moved?.some((path) => !isImportable(path)) ?? true
  const mayDiffer = (file: string, specifier: string): boolean => {
    if (hasMovedFolder || !specifier.startsWith('.') || /\/(?:dist|build|lib|out)\b/.test(specifier)) return true
    const path = joinPath(folderOf(file), specifier.replace(/[?#].*/, '')) ?? ''
    return places.has(path) || places.has(stemOf(path))
  }
  const differs = (file: string, specifier: string): boolean =>
    mayDiffer(file, specifier) &&
    !isDeepStrictEqual(resolveImport(base, file, specifier), resolveImport(head, file, specifier))
  const untouched = files.filter((path) => isModule(path) && !touched.has(path))
  return [...head.factsOfAll(candidatesOf, untouched)]
    .filter(([file, specifiers]) => specifiers.some((specifier) => differs(file, specifier)))
    .map(([file]) => file)
}

function isImportable(path: string): boolean {
  return isModule(path) || IMPORTABLE_ASSET.test(path)
}

export function stemOf(path: string): string {
  return path.replace(/(?:\.d)?\.[^./]+$/, '')
}
