import { nameOf, oncePer, type Snapshot, upwardFrom } from '@jidoka/core'
import { importOf, python } from '@jidoka/syntax/languages'
import { declarationIndex } from '../tree-sitter/declarations.js'

/** `../ui/view` is `..ui.view`. */
export function spell(specifier: string): string {
  const [climb = ''] = /^(?:\.\.?(?:\/|$))*/.exec(specifier) ?? []
  const dots = climb === '' ? 0 : climb.split('..').length
  return '.'.repeat(dots) + specifier.slice(climb.length).replaceAll('/', '.')
}

/** Most members are no module, which their name shows sooner than a search of the module path. */
const moduleNames = oncePer(
  (files: readonly string[]) =>
    new Set(files.flatMap((path) => (path.endsWith('.py') ? nameOf(path.replace(/(?:\/__init__)?\.py$/, '')) : []))),
)

export function submoduleOf(snapshot: Snapshot, from: string, specifier: string, name: string): string | undefined {
  if (!moduleNames(snapshot.files).has(name)) return undefined
  const inner = `${specifier.replace(/\/$/, '')}/${name}`
  const to = python.resolve(snapshot, from, importOf(spell(inner)))
  // A package often exports a function under the name of the module that defines it.
  return to?.kind === 'file' && !snapshot.peek(to.path)?.includes(`def ${name}(`) ? inner : undefined
}

export function conftestsAbove(snapshot: Snapshot, folder: string): string[] {
  return upwardFrom(folder)
    .map((above) => (above ? `${above}/conftest.py` : 'conftest.py'))
    .filter((path) => snapshot.entries.has(path))
}

/** The fixtures of the `conftest.py` files above a folder. */
export const fixturesOf = declarationIndex(conftestsAbove, /^(?:async )?def (\w+)|\bname=["'](\w+)/gm)
