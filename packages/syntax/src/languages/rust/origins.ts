// Follows re-exports to the files that declare a name.
import type { Snapshot } from '@jidoka/core'
import type { RustImport } from './imports.js'
import { bindersOf, type Module, moduleOf } from './modules.js'
import { type Target, Walk } from './resolve.js'

export function originsOf(snapshot: Snapshot, from: string, one: RustImport): string[] {
  const target = new Walk(snapshot).targetOf({ ...moduleOf(snapshot, from), within: one.within ?? [] }, one)
  // What a macro declares is nowhere to be seen, so the module that was named stands for it.
  return declarersOf(snapshot, target) ?? (target?.module ? [target.module.file] : [])
}

/** Empty for a name from outside the repository, and undefined for one that is not found. */
export function declarersOf(
  snapshot: Snapshot,
  target: Target | undefined,
  seen = new Set<string>(),
): string[] | undefined {
  if (!target?.module) return target && []
  const { module } = target
  const [name, ...rest] = target.rest
  if (name === undefined || name === '*') return [module.file]
  const key = `${module.file} ${module.within.join()} ${name}`
  if (seen.has(key)) return undefined
  seen.add(key)

  const onward = (start: Target | undefined, path: readonly string[]): string[] | undefined =>
    declarersOf(snapshot, start && new Walk(snapshot).descend(start, path), seen)
  const merged = (results: readonly (string[] | undefined)[]): string[] | undefined =>
    results.some(Boolean) ? [...new Set(results.flatMap((files) => files ?? []))] : undefined
  const targetsOf = (bound: string): Target[] =>
    bindersOf(snapshot, module, bound).flatMap((one) =>
      one.block ? [] : (new Walk(snapshot).targetOf(module, one) ?? []),
    )

  const item = new Walk(snapshot).itemsOf(module).find((one) => one.name === name)
  const inline: Module = { ...module, within: [...module.within, name] }
  if (item) return (item.kind === 'module' ? onward({ module: inline, rest: [] }, rest) : undefined) ?? [module.file]
  const named = merged(targetsOf(name).map((next) => onward(next, rest)))
  if (named) return named
  const globs = targetsOf('*').filter((glob) => glob.module)
  return merged(globs.map((glob) => onward({ ...glob, rest: glob.rest.slice(0, -1) }, target.rest)))
}
