import { isDeepStrictEqual } from 'node:util'
import {
  type Change,
  childOf,
  defineFacts,
  folderOf,
  joinPath,
  nameOf,
  once,
  oncePer,
  type Snapshot,
  upwardFrom,
} from '@jidoka/core'
import { isModule } from '@jidoka/syntax/javascript'
import { packageNameOf, reroutedBy, resolveImport, type Suspicion } from '@jidoka/syntax/resolve'
import { isSource } from './edges.js'

const IMPORTABLE_ASSET =
  /\.(?:json5?|s?css|sass|less|styl|svg|png|jpe?g|gif|webp|avif|woff2?|wasm|node|graphql|gql|mdx)$/
const RIVAL_EXTENSIONS = ['.ts', '.tsx', '.js', '.jsx', '.mjs', '.cjs', '.json', '.vue', '.d.ts']
const QUOTED = /(?:\b(?:from|import|require)[\s(]*|\*\/\s*|\bsrc=)['"`]([^'"`\s]{1,300})['"`]/g

/** All that might be a specifier, found without a parser: ten times as fast, and errs only by finding too much. */
const candidatesOf = defineFacts<readonly string[]>({
  name: 'layers/specifiers',
  version: 1,
  extract: ({ text }) => [...new Set(Array.from(text.matchAll(QUOTED), ([, specifier = '']) => specifier))],
})

/** The files that a change adds, edits or moves and that can hold imports. */
export function touchedModules({ files }: Change): string[] {
  return files.flatMap(({ after }) => (after !== undefined && isSource(after) ? after : []))
}

/** The untouched modules with an import that a change sends elsewhere or nowhere. An edit of code alone costs nothing. */
export const reroutedModules = oncePer((change: Change): readonly string[] => {
  const { base, head } = change
  const others = change.files.filter(({ path }) => /\.(?:json|yaml|config\.\w+)$/.test(path))
  base.preload(others.flatMap(({ before }) => before ?? []))
  head.preload(others.flatMap(({ after }) => after ?? []))
  const gone = change.removedPaths.filter((path) => isImportable(path) || base.entries.get(path)?.kind !== 'file')
  const moved = [...gone, ...addedPaths(change).filter((path) => isModule(path) && hasRival(base, path))]
  const suspicions = others.flatMap((file) => reroutedBy(change, file) ?? [])
  if (moved.length > 0) suspicions.push(mayName(change, moved))
  return suspicions.length === 0 ? [] : differing(change, head.files, suspicions)
})

/** Those untouched `files` with an import that led nowhere until the change added one of `added`. */
export function newlyConnected(change: Change, added: readonly string[], files: () => readonly string[]): string[] {
  return added.length === 0 ? [] : differing(change, files(), [mayName(change, added)])
}

export function addedPaths({ files }: Change): string[] {
  return files.flatMap(({ before, after }) =>
    after !== undefined && after !== before && isImportable(after) ? after : [],
  )
}

function differing(change: Change, files: readonly string[], suspicions: readonly Suspicion[]): string[] {
  const touched = new Set(touchedModules(change))
  const untouched = files.filter((path) => isModule(path) && !touched.has(path))
  const isRerouted = (file: string, specifier: string): boolean =>
    suspicions.some((suspects) => suspects(file, specifier)) && differs(change, file, specifier)
  return [...change.head.factsOfAll(candidatesOf, untouched)]
    .filter(([file, specifiers]) => specifiers.some((specifier) => isRerouted(file, specifier)))
    .map(([file]) => file)
}

function differs({ base, head }: Change, file: string, specifier: string): boolean {
  return !isDeepStrictEqual(resolveImport(base, file, specifier), resolveImport(head, file, specifier))
}

/** Suspects the imports that could name one of some files. */
function mayName(change: Change, paths: readonly string[]): Suspicion {
  // A symlink or a submodule can be anywhere along a path.
  if (!paths.every(isImportable)) return () => true
  const places = new Set(paths.flatMap((path) => [stemOf(path), folderOf(path)]))
  const names = new Set([...places].map(nameOf))
  const isAliased = once(() => paths.some((path) => mayHaveAlias(change.head, path)))
  const packages = new Map<string, boolean>()
  return (file, written) => {
    const specifier = written.replace(/\?.*/, '')
    const isNamesake = names.has(nameOf(specifier)) || names.has(stemOf(nameOf(specifier)))
    if (specifier.startsWith('.')) {
      const path = joinPath(folderOf(file), specifier) ?? ''
      return isNamesake || places.has(path)
    }
    if (isNamesake || !isAliased()) return isNamesake
    if (packageNameOf(specifier) === undefined) return true
    // A package's name means the same to all who import it, so the first of them answers for the rest.
    if (!packages.has(specifier)) packages.set(specifier, differs(change, file, specifier))
    return packages.get(specifier) === true
  }
}

/** Whether a file may be imported by a name that is not its own: it is a main file, or a config above it names it. */
function mayHaveAlias(snapshot: Snapshot, path: string): boolean {
  const name = stemOf(nameOf(path))
  if (name === 'index' || name === 'main') return true
  const configs = upwardFrom(folderOf(path)).flatMap((folder) =>
    snapshot
      .children(folder)
      .flatMap((child) => (/^(?:package|[jt]sconfig.*)\.json$/.test(child) ? childOf(folder, child) : [])),
  )
  return snapshot.mentioning([name], configs).length > 0
}

/** Whether a new `a.ts` may take the imports of an `a.js` or an `a/index.ts`. */
function hasRival({ entries }: Snapshot, path: string): boolean {
  const stems = [stemOf(path), `${stemOf(path)}/index`]
  return stems.some((stem) => RIVAL_EXTENSIONS.some((extension) => entries.has(stem + extension)))
}

function isImportable(path: string): boolean {
  return (isModule(path) && !/\.(?:test|spec)\.\w+$/.test(path)) || IMPORTABLE_ASSET.test(path)
}

export function stemOf(path: string): string {
  return path.replace(/(?:\.d)?\.[^./]+$/, '')
}
