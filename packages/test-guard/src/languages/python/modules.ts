import { folderOf, groupBy, isWithin, joinPath, nameOf, oncePer, type Snapshot, upwardFrom } from '@jidoka/core'
import { declarationIndex } from '../tree-sitter/declarations.js'
import { specifierOf } from './definitions.js'

const IMPORT = /^[ \t]*(?:from[ \t]+([\w.]+)[ \t]+import[ \t]*(\([^)]*|.*)|import[ \t]+(.*))/gm

/** An imported name may be a module too, so each is listed as one. */
export function importsOf(text: string): string[] {
  const specifiers = [...text.matchAll(IMPORT)].flatMap(([, module, names = '', modules = '']) => {
    const items = (names + modules).replace(/#.*/g, '').split(',')
    const paths = items.flatMap((item) => /[\w.]+/.exec(item)?.[0] ?? [])
    if (module === undefined) return paths.flatMap((path) => [path, path.split('.')[0] ?? ''])
    return [module, ...paths.map((path) => (module.endsWith('.') ? module + path : `${module}.${path}`))]
  })
  return [...new Set(specifiers.map(specifierOf))]
}

const stemOf = (path: string): string => path.replace(/(\/__init__)?\.py$/, '')
const byName = oncePer((snapshot: Snapshot) =>
  groupBy(
    snapshot.files.filter((path) => path.endsWith('.py')),
    (path) => nameOf(stemOf(path)),
  ),
)

/** Any folder that is not itself a package may be on the module path. The importer's own ancestors come first. */
export function resolve(snapshot: Snapshot, from: string, specifier: string): string[] {
  if (specifier.startsWith('.')) {
    const stem = joinPath(folderOf(from), specifier) ?? ''
    return [`${stem}.py`, `${stem}/__init__.py`].filter((path) => snapshot.entries.has(path))
  }
  const rootOf = (path: string): string => stemOf(path).slice(0, -specifier.length).replace(/\/$/, '')
  const found = (byName(snapshot).get(nameOf(specifier)) ?? []).filter(
    (path) => `/${stemOf(path)}`.endsWith(`/${specifier}`) && !snapshot.entries.has(`${rootOf(path)}/__init__.py`),
  )
  const near = found.filter((path) => isWithin(rootOf(path), from))
  return near.length > 0 ? near : found
}

export function submoduleOf(snapshot: Snapshot, from: string, specifier: string, name: string): string | undefined {
  const inner = `${specifier.replace(/\/$/, '')}/${name}`
  const [path] = byName(snapshot).has(name) ? resolve(snapshot, from, inner) : []
  // A package often exports a function under the name of the module that defines it.
  const isShadowed = path !== undefined && snapshot.peek(path)?.includes(`def ${name}(`)
  return path === undefined || isShadowed ? undefined : inner
}

export function conftestsAbove(snapshot: Snapshot, folder: string): string[] {
  return upwardFrom(folder)
    .map((above) => (above ? `${above}/conftest.py` : 'conftest.py'))
    .filter((path) => snapshot.entries.has(path))
}

/** The fixtures of the `conftest.py` files above a folder. */
export const fixturesOf = declarationIndex(conftestsAbove, /^(?:async )?def (\w+)|\bname=["'](\w+)/gm)
