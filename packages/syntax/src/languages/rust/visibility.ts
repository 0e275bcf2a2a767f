// Who may use a declaration, and by which path.
import type { Snapshot } from '@jidoka/core'
import { identifierOf } from './cargo.js'
import { declarations, items } from './declarations.js'
import { isIn } from './imports.js'
import { bindersOf, isSame, type Module, moduleOf, parentOf } from './modules.js'
import { declarersOf } from './origins.js'

export function isPublic(snapshot: Snapshot, file: string, name: string): boolean {
  const { root, package: owner } = moduleOf(snapshot, file)
  // A file that no crate is seen to declare may still be in a library, through a macro or another build system.
  const mayBeLibrary = owner
    ? owner.library && (root ?? owner.library.root) === owner.library.root
    : !root?.endsWith('main.rs')
  return Boolean(mayBeLibrary && snapshot.facts(declarations, file)?.some((one) => one.name === name && one.isPlainPub))
}

export function importLine(snapshot: Snapshot, from: string, file: string, name: string): string | undefined {
  if (from === file) return ''
  const [user, home] = [moduleOf(snapshot, from), moduleOf(snapshot, file)]
  const crate = crateNameOf(user, home)
  const item = snapshot.facts(items, file)?.find((one) => one.name === name && one.kind === 'item')
  if (crate === undefined || !item) return undefined

  const isVisible = (holder: Module, visibility: string | undefined): boolean =>
    visibility === 'pub' ||
    (crate === 'crate' && (visibility !== undefined || lineOf(user).some((above) => isSame(above, holder))))
  const visibilityOf = (module: Module, holder: Module): string | undefined =>
    module.within.length === 0
      ? module.declared?.by.visibility
      : snapshot.facts(items, module.file)?.find((one) => one.name === nameOf(module) && isIn(one, holder.within))
          ?.visibility
  const line = lineOf({ ...home, within: item.within })
  // Behind a private module, an item can be had only from a module that re-exports it.
  const source = line.findIndex((module, at) => {
    const offers =
      at === 0
        ? isVisible(module, item.visibility)
        : [name, '*'].some((bound) =>
            bindersOf(snapshot, module, bound).some((one) => one.reexport && isVisible(module, one.visibility)),
          ) &&
          isVisible(home, item.visibility) &&
          declarersOf(snapshot, { module, rest: [name] })?.includes(file)
    const holders = line.slice(at + 1)
    return offers && holders.every((holder, step) => isVisible(holder, visibilityOf(line[at + step] ?? holder, holder)))
  })
  if (source === -1) return undefined
  return `use ${[crate, ...line.slice(source, -1).map(nameOf).reverse(), name].join('::')};`
}

const nameOf = (module: Module): string => module.within.at(-1) ?? module.declared?.by.specifier ?? ''

/** A module and those above it, up to the crate's root. */
function lineOf(module: Module): Module[] {
  const parent = parentOf(module)
  return parent ? [module, ...lineOf(parent)] : [module]
}

/** What one module calls the crate of another. */
function crateNameOf(user: Module, { root, package: owner }: Module): string | undefined {
  if (root === undefined) return undefined
  if (root === user.root) return 'crate'
  if (root !== owner?.library?.root) return undefined
  if (owner === user.package) return owner.library.name
  const requirement = user.package?.requirements.find(({ folder }) => folder === owner.folder)
  return requirement && (requirement.name === requirement.package ? owner.library.name : identifierOf(requirement.name))
}
