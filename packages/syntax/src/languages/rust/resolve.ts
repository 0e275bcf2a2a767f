import { childOf, type Snapshot } from '@jidoka/core'
import type { Resolution } from '../../resolve/importer.js'
import { identifierOf, librariesOf, MANIFEST, packageAt } from './cargo.js'
import { type Item, items } from './declarations.js'
import { isIn, isTypeName, reaches, type RustImport, segmentsOf } from './imports.js'
import {
  bindersOf,
  firstOf,
  type Module,
  moduleOf,
  parentOf,
  partsOf,
  placesOf,
  rootModule,
  submodule,
} from './modules.js'

const BUILTIN = new Set(['std', 'core', 'alloc', 'proc_macro', 'test'])
/** Primitive types, and the tools that attributes may name. */
const NO_CRATE = /^(?:[iuf]\d+|[iu]size|str|char|bool|clippy|rustfmt|rustdoc|diagnostic|miri|rust_analyzer)$/
const MOST_STEPS = 500

/** How far a path got, and the segments that are left. */
export type Target = { readonly rest: readonly string[] } & (
  | { readonly module: Module; readonly outside?: undefined }
  | { readonly module?: undefined; readonly outside: Resolution }
)

export function resolve(snapshot: Snapshot, from: string, one: RustImport): Resolution | undefined {
  const module = { ...moduleOf(snapshot, from), within: one.within ?? [] }
  if (one.kind === 'part') return resolvePart(snapshot, module, one)
  const walk = new Walk(snapshot)
  const target = walk.targetOf(module, one)
  if (!target)
    return walk.isUndeclared(module, one) ? { kind: 'package', name: segmentsOf(one).find(Boolean) ?? '' } : undefined
  const { outside, rest } = target
  if (outside?.kind === 'builtin') {
    const end = rest.findIndex((name) => name === '*' || isTypeName(name))
    // A path in code ends in an item, while a `use` may end in a module.
    const modules = end === -1 && one.binds !== undefined ? rest : rest.slice(0, end)
    return { kind: 'builtin', name: [outside.name, ...modules].join('::') }
  }
  if (outside) return outside
  const [next = '', more] = rest
  const isMissing =
    !one.form && more !== undefined && !isTypeName(next) && !new Walk(snapshot).mayHold(target.module, next)
  return isMissing ? { kind: 'missing' } : { kind: 'file', path: target.module.file }
}

function resolvePart(snapshot: Snapshot, module: Module, part: RustImport): Resolution | undefined {
  const child = submodule(snapshot, module, part)
  if (child) return { kind: 'file', path: child.file }
  const places = placesOf(module, part)
  if (
    places.length === 0 ||
    places.some((path) => snapshot.isGitIgnored(path) || snapshot.kindOf(path) === 'submodule')
  )
    return { kind: 'unseen' }
  // A file that no crate declares may be a root, whose parts lie beside it.
  const beside = module.root === undefined ? submodule(snapshot, rootModule(module.file), part) : undefined
  if (beside) return { kind: 'file', path: beside.file }
  return part.optional || module.root === undefined ? undefined : { kind: 'missing', path: places[0] }
}

/** The look-up of one path. Imports may name each other in a circle, so it knows which of them it is following. */
export class Walk {
  readonly #open = new Set<RustImport>()
  #steps = 0

  constructor(private readonly snapshot: Snapshot) {}

  /** The deepest module that an import names. Only its first segment is looked up through other imports. */
  targetOf(module: Module, one: RustImport): Target | undefined {
    // An import and the binder that stands for it are one step of a circle.
    const isSame = ({ at }: RustImport): boolean => at.line === one.at.line && at.column === one.at.column
    const binder = one.binds === undefined ? undefined : bindersOf(this.snapshot, module, one.binds).find(isSame)
    return this.#following(binder ?? one, () => {
      if (one.kind === 'part') return this.#part(module, one)
      const path = segmentsOf(one)
      const start = this.#start(module, one, path[0] ?? '', path[1] ?? '')
      return start && this.descend(start, path.slice(path[0] === '' ? 2 : 1))
    })
  }

  descend(start: Target, path: readonly string[]): Target | undefined {
    const [name, ...rest] = path
    if (name === undefined) return start
    const { module } = start
    if (!module || start.rest.length > 0 || isTypeName(name)) return { ...start, rest: [...start.rest, ...path] }
    if (name === 'super') return this.#at(parentOf(module), rest)
    const next = this.#child(module, name)
    return next ? this.descend(next, rest) : { module, rest: path }
  }

  itemsOf({ file, within }: Module): Item[] {
    return (this.snapshot.facts(items, file) ?? []).filter((item) => isIn(item, within))
  }

  /** False only if a module surely has no such name. `line` is 0 for a question from outside it. */
  mayHold(module: Module, name: string, line = 0): boolean {
    // Derives name the modules that they write after the type.
    const isNamesake = (item: Item): boolean =>
      isTypeName(item.name) && name.replaceAll('_', '').startsWith(item.name.toLowerCase())
    if (this.snapshot.facts(items, module.file) === undefined) return true
    if (this.itemsOf(module).some((item) => item.name === name || item.kind === 'open' || isNamesake(item))) return true
    // To its own module, `use rand;` is no proof that there is a `rand`.
    if (bindersOf(this.snapshot, module, name).some((one) => line === 0 || segmentsOf(one)[0] !== name)) return true
    return this.#binders(module, '*', line).some((glob) => {
      if (segmentsOf(glob).some(isTypeName) || this.#open.has(glob)) return false
      const target = this.targetOf(module, glob)
      const source = target?.rest.length === 1 ? target.module : undefined
      return !source || (this.#following(glob, () => this.mayHold(source, name)) ?? true)
    })
  }

  /** Whether the first segment of a path that leads nowhere must be a crate which the manifest lacks. */
  isUndeclared(module: Module, one: RustImport): boolean {
    const head = segmentsOf(one).find(Boolean) ?? ''
    if (one.form === 'tokens' || /^(?:crate|self|super|\*)$/.test(head) || isTypeName(head) || NO_CRATE.test(head))
      return false
    return one.form === 'crate' || one.specifier.startsWith('::') || !this.mayHold(module, head, one.at.line)
  }

  #start(module: Module, one: RustImport, head: string, second: string): Target | undefined {
    const root = module.root === undefined ? undefined : rootModule(module.root, module.package)
    if (head === 'crate' || (head === 'self' && one.form === 'crate')) return this.#at(root)
    if (head === 'self') return this.#at(module)
    if (head === 'super') return this.#at(parentOf(module))
    if (one.form === 'crate') return this.#crate(module, head)
    if (one.isInline) return this.#at({ ...module, within: [...module.within, head] })
    const name = head || second
    if (isTypeName(name)) return this.#crate(module, name)
    // In the 2015 edition, `use` and a leading `::` start at the crate's root.
    const isFromRoot = module.package?.is2015 && (head === '' || one.binds !== undefined)
    const scope = isFromRoot ? root : head === '' ? undefined : module
    const bound = scope && this.#named(scope, name, isFromRoot ? 0 : one.at.line)
    if (bound?.rest.length === 0) return bound
    // What a `use` bound may be a function or a macro, which hides no crate of the same name.
    const external = this.#crate(module, name)
    if (bound) return bound.outside?.kind === 'builtin' ? bound : (external ?? bound)
    if (external || !root) return external
    const renamed = bindersOf(this.snapshot, root, name).find(({ form }) => form === 'crate')
    return renamed ? this.targetOf(root, renamed) : isFromRoot ? this.#child(root, name) : undefined
  }

  #named(module: Module, name: string, line: number): Target | undefined {
    const targets = this.#binders(module, name, line)
      .filter((one) => one.kind === 'part' || one.form === 'crate' || segmentsOf(one)[0] !== name)
      .sort((a, b) => (b.block?.[0] ?? 0) - (a.block?.[0] ?? 0))
      .flatMap((one) => this.targetOf(module, one) ?? [])
    if (targets.length > 0 || BUILTIN.has(name)) return targets.find(({ rest }) => rest.length === 0) ?? targets[0]
    return (
      this.#child(module, name) ??
      firstOf(this.#binders(module, '*', line), (glob) => {
        const target = this.targetOf(module, glob)
        const source = target?.rest.length === 1 ? target.module : undefined
        // A glob takes private names only from the modules above it.
        const isShown = (from: Module): boolean =>
          glob.specifier.startsWith('super::') ||
          glob.specifier === 'crate::*' ||
          bindersOf(this.snapshot, from, name).every(({ visibility }) => visibility !== undefined)
        return source && isShown(source) ? this.#following(glob, () => this.#named(source, name, 0)) : undefined
      })
    )
  }

  #binders(module: Module, name: string, line: number): RustImport[] {
    return bindersOf(this.snapshot, module, name).filter((one) => reaches(one, line))
  }

  #child(module: Module, name: string): Target | undefined {
    const parts = partsOf(this.snapshot, module.file).filter((one) => one.binds === name && isIn(one, module.within))
    if (parts.length > 0) return firstOf(parts, (part) => this.#part(module, part))
    // An inline module matters here only if it leads to other files.
    const within = [...module.within, name]
    const leadsOn = partsOf(this.snapshot, module.file).some((part) =>
      within.every((one, at) => part.within?.[at] === one),
    )
    return leadsOn ? this.#at({ ...module, within }) : undefined
  }

  #part(module: Module, part: RustImport): Target | undefined {
    const child = submodule(this.snapshot, module, part)
    const outside = child ? undefined : resolvePart(this.snapshot, module, part)
    return outside ? { outside, rest: [] } : this.#at(child)
  }

  #crate({ package: owner, root }: Module, name: string): Target | undefined {
    const found = firstOf(owner?.requirements ?? [], (requirement): Target | undefined => {
      const { folder, isLocal } = requirement
      const local = folder === undefined ? undefined : packageAt(this.snapshot, folder)
      const isRenamed = requirement.name !== requirement.package
      if (name !== ((isRenamed ? undefined : local?.library?.name) ?? identifierOf(requirement.name))) return undefined
      if (local?.library) return this.#at(rootModule(local.library.root, local))
      if (!isLocal) return { outside: { kind: 'package', name }, rest: [] }
      const isHidden =
        folder === undefined || local || this.snapshot.kindOf(folder) || this.snapshot.isGitIgnored(folder)
      return { outside: isHidden ? { kind: 'unseen' } : { kind: 'missing', path: childOf(folder, MANIFEST) }, rest: [] }
    })
    if (found) return found
    if (owner?.library?.name === name && root !== owner.library.root)
      return this.#at(rootModule(owner.library.root, owner))
    if (BUILTIN.has(name)) return { outside: { kind: 'builtin', name }, rest: [] }
    const isRespelled = owner?.requirements.some((one) => !one.isLocal && librariesOf(one).includes(name))
    return isRespelled ? { outside: { kind: 'package', name }, rest: [] } : undefined
  }

  #at(module: Module | undefined, path: readonly string[] = []): Target | undefined {
    return module && this.descend({ module, rest: [] }, path)
  }

  #following<Value>(one: RustImport, follow: () => Value): Value | undefined {
    if (this.#open.has(one) || (this.#steps += 1) > MOST_STEPS) return undefined
    this.#open.add(one)
    const value = follow()
    this.#open.delete(one)
    return value
  }
}
