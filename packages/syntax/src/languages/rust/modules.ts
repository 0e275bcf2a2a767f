// The tree of modules that `mod` declarations build, read only as far as a question needs.
import {
  childOf,
  folderOf,
  groupBy,
  isWithin,
  joinPath,
  memoize,
  nameOf,
  oncePer,
  type Snapshot,
  withoutExtension,
} from '@jidoka/core'
import { type Package, packagesAbove } from './cargo.js'
import { binders, isIn, type RustImport } from './imports.js'

export interface Module {
  readonly file: string
  /** The inline modules that lead to it in that file. */
  readonly within: readonly string[]
  /** Where the files of the file's own submodules are. */
  readonly folder: string
  readonly package?: Package
  /** The first file of its crate. Undefined if no crate declares the file. */
  readonly root?: string
  /** The `mod` that declares the file, and the module in which that stands. */
  readonly declared?: { readonly by: RustImport; readonly in: Module }
}

export const rootModule = (file: string, owner?: Package): Module => ({
  file,
  within: [],
  folder: folderOf(file),
  package: owner,
  root: file,
})

export const parentOf = (module: Module): Module | undefined =>
  module.within.length > 0 ? { ...module, within: module.within.slice(0, -1) } : module.declared?.in

export const isSame = (a: Module, b: Module): boolean => a.file === b.file && isIn(a, b.within)

const bindersIn = oncePer((snapshot: Snapshot) =>
  memoize((file) => groupBy(snapshot.facts(binders, file) ?? [], ({ binds }) => binds)),
)

/** A file without it need not be parsed for its parts. */
const DECLARES_PART = /\bmod\b\s*(?:(?:r#)?[\p{L}\p{N}\p{M}_]+\s*(?:;|\/[/*])|\/[/*])/u

const partsIn = oncePer((snapshot: Snapshot) =>
  memoize((file) => {
    const mayHave = DECLARES_PART.test(snapshot.text(file) ?? '')
    return ((mayHave && snapshot.facts(binders, file)) || []).filter(({ kind }) => kind === 'part')
  }),
)

/** The `mod`, `use` and `extern crate` of a module that bind a name. */
export function bindersOf(snapshot: Snapshot, module: Module, name: string): RustImport[] {
  return (
    bindersIn(snapshot)(module.file)
      .get(name)
      ?.filter((one) => isIn(one, module.within)) ?? []
  )
}

export const partsOf = (snapshot: Snapshot, file: string): RustImport[] => partsIn(snapshot)(file)

const hasPath = ({ route = '' }: RustImport): boolean => nameOf(route).includes('.')

/** The files in which rustc looks for a part. */
export function placesOf({ file, folder }: Module, part: RustImport): string[] {
  const route = part.route ?? part.specifier
  const path = joinPath(route.startsWith('./') ? folderOf(file) : folder, route)
  if (path === undefined) return []
  return hasPath(part) ? [path] : [`${path}.rs`, childOf(path, 'mod.rs')]
}

const folderFor = (file: string): string => (nameOf(file) === 'mod.rs' ? folderOf(file) : withoutExtension(file))

export function submodule(snapshot: Snapshot, parent: Module, part: RustImport): Module | undefined {
  const file = placesOf(parent, part).find((path) => snapshot.kindOf(path) === 'file')
  if (file === undefined) return undefined
  return {
    ...parent,
    file: snapshot.realPath(file) ?? file,
    within: [],
    folder: hasPath(part) ? folderOf(file) : folderFor(file),
    declared: { by: part, in: { ...parent, within: part.within ?? [] } },
  }
}

const modulesOf = oncePer((snapshot: Snapshot) => memoize((file) => locate(snapshot, file)))

/** The module that a file is. One that several crates share counts for the first of them. */
export const moduleOf = (snapshot: Snapshot, file: string): Module => modulesOf(snapshot)(file)

const hasPaths = oncePer((snapshot: Snapshot) => {
  const files = snapshot.mentioning(
    ['path'],
    snapshot.files.filter((path) => path.endsWith('.rs')),
  )
  return files.some((path) => /[[,]\s*path\s*=\s*r?#*"/.test(snapshot.peek(path) ?? ''))
})

function locate(snapshot: Snapshot, file: string): Module {
  const owners = packagesAbove(snapshot, file)
  const roots = owners.flatMap((owner) => owner.roots.map((root) => rootModule(root, owner)))
  const search = (mayLead: (module: Module) => boolean): Module | undefined => {
    const seen = new Set<string>()
    const visit = (module: Module): Module | undefined => {
      if (module.file === file) return module
      if (seen.has(module.file) || !mayLead(module)) return undefined
      seen.add(module.file)
      return firstOf(partsOf(snapshot, module.file), (part) => {
        const child = submodule(snapshot, module, part)
        return child && visit(child)
      })
    }
    return firstOf(roots, visit)
  }
  // Only `#[path]` leads out of a module's folder, so the search that parses every file comes last.
  const found =
    roots.find((root) => root.file === file) ??
    search(({ folder }) => isWithin(folder, file)) ??
    (hasPaths(snapshot) ? search(() => true) : undefined)
  if (found) return found
  if (/^(?:lib|main)\.rs$/.test(nameOf(file))) return rootModule(file)
  return { file, within: [], folder: folderFor(file), package: owners[0] }
}

export function firstOf<Item, Value>(
  items: Iterable<Item>,
  valueOf: (item: Item) => Value | undefined,
): Value | undefined {
  for (const item of items) {
    const value = valueOf(item)
    if (value !== undefined) return value
  }
  return undefined
}
