import { folderOf, nameOf, type Snapshot, withoutExtension } from '@jidoka/core'
import type { Import } from '../language.js'
import { declarations } from './declarations.js'
import { imports, type PythonImport } from './imports.js'
import { resolve } from './resolve.js'

const isInit = (file: string): boolean => withoutExtension(nameOf(file)) === '__init__'

/** All that an `__init__.py` imports at its top level, and what any other file marks as passed on. */
export function reexportsOf(snapshot: Snapshot, file: string): PythonImport[] {
  return (snapshot.facts(imports, file) ?? []).filter((one) => one.reexport ?? (isInit(file) && !one.isInner))
}

export function isStar({ names, alias, isInner }: PythonImport): boolean {
  return names[0] === '*' && alias === undefined && !isInner
}

export function originsOf(snapshot: Snapshot, from: string, one: Import): string[] {
  const seen = new Set<string>()
  const declares = (file: string, name: string): boolean =>
    snapshot.facts(declarations, file)?.some((each) => each.name === name && each.kind !== 'method') ?? false

  /** A name that is only sought behind `import *` may not be there at all. */
  function follow(importer: string, specifier: string, name: string, isSought = false): string[] {
    const to = resolve(snapshot, importer, { specifier, names: [name] })
    if (to.kind !== 'file' || seen.has(`${name} ${to.path}`)) return []
    const file = to.path
    seen.add(`${name} ${file}`)
    const passed = reexportsOf(snapshot, file)
    const onward = (each: Import): string[] => follow(file, each.specifier, each.names[0] ?? '*')
    if (name === '*') return [file, ...passed.flatMap(onward)]

    const module = resolve(snapshot, importer, { specifier, names: ['*'] })
    const isSubmodule = module.kind !== 'file' || module.path !== file
    if (isSubmodule) return isInit(file) && nameOf(folderOf(file)) === name ? follow(file, '.', '*') : [file]
    const named = passed.filter((each) => (each.alias ?? each.names[0]) === name)
    const stars = named.length > 0 ? [] : passed.filter(isStar)
    if ((isSought || stars.length > 0) && declares(file, name)) return [file]
    const origins = [...named.flatMap(onward), ...stars.flatMap((each) => follow(file, each.specifier, name, true))]
    return origins.length > 0 || isSought ? origins : [file]
  }

  return [...new Set(one.names.flatMap((name) => follow(from, one.specifier, name)))]
}
