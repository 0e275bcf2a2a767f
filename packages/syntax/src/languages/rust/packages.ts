import { childOf, folderOf, groupBy, nameOf, pathsBelow, type Snapshot } from '@jidoka/core'
import { dig, entriesOf, listOf, stringsOf, textOf } from '../../settings/value.js'
import type { Dependency, Packages } from '../language.js'
import {
  identifierOf,
  librariesOf,
  MANIFEST,
  type Package,
  packageAt,
  type Requirement,
  requirementOf,
  tomlIn,
} from './cargo.js'
import { moduleOf } from './modules.js'

/** Named only to be linked, to choose another package's features, or because the code that macros write needs them. */
const UNNAMED =
  /[-_](?:sys|src)$|workspace[-_]hack$|^(?:getrandom|openssl|serde|prost|prost-types|tonic-prost|wasm-bindgen(?:-futures)?)$/

export const packages: Packages = {
  isManifest: (path) => nameOf(path) === MANIFEST,

  dependenciesOf(snapshot, manifest) {
    const owner = packageAt(snapshot, folderOf(manifest))
    if (!owner) return []
    const shared = entriesOf(dig(owner.content, 'workspace', 'dependencies')).map(([name, value]) =>
      requirementOf(name, value, owner.folder, owner),
    )
    const remote = [...owner.requirements, ...shared].filter(({ isLocal }) => !isLocal)
    return [...groupBy(remote, ({ name }) => name)].map(([name, same]): Dependency => ({
      name,
      isUnbounded: same.some(isUnbounded),
      // A workspace only offers its dependencies to its members.
      isIndirect: same.every((one) => shared.includes(one)) || same.some((one) => isIndirect(snapshot, owner, one)),
      needles: [...new Set(same.flatMap(librariesOf))],
    }))
  },

  lockWithout(snapshot, manifest, { name }) {
    const owner = packageAt(snapshot, folderOf(manifest))
    const requirement = owner?.requirements.find((one) => one.name === name)
    if (!owner || !requirement) return undefined
    const lock = childOf(owner.workspace, 'Cargo.lock')
    const entry = listOf(dig(tomlIn(snapshot, lock), 'package')).find(
      (one) => dig(one, 'name') === owner.name && dig(one, 'source') === undefined,
    )
    // A lock file that does not know the package may not be meant for it.
    if (entry === undefined) return undefined
    const locked = stringsOf(dig(entry, 'dependencies')).map((one) => one.split(' ')[0])
    return locked.includes(requirement.package) ? undefined : lock
  },

  manifestWithout(snapshot, file, name) {
    const { root, package: owner } = moduleOf(snapshot, file)
    if (root === undefined || !owner || name === owner.library?.name || name.startsWith('rustc_')) return undefined
    if (owner.requirements.some((one) => librariesOf(one).includes(name))) return undefined
    // Only a package's own manifest tells its library's name, so one that no code names may go by this one.
    const sources = pathsBelow(owner.folder, snapshot.files).filter((path) => path.endsWith('.rs'))
    const mayProvide = (one: Requirement): boolean =>
      squash(one.name).includes(squash(name)) && snapshot.mentioning([identifierOf(one.name)], sources).length === 0
    return owner.requirements.some(mayProvide) ? undefined : childOf(owner.folder, MANIFEST)
  },
}

const squash = (name: string): string => name.replace(/[-_]/g, '').toLowerCase()

function isUnbounded({ entry }: Requirement): boolean {
  const version = textOf(entry.version)?.trim()
  if (entry.workspace === true || entry.rev || entry.tag || entry.branch) return false
  return version === undefined || version === '*'
}

function isIndirect(snapshot: Snapshot, owner: Package, { name, package: published }: Requirement): boolean {
  const lists = [
    dig(owner.content, 'package', 'metadata'),
    dig(packageAt(snapshot, owner.workspace)?.content, 'workspace', 'metadata'),
  ].flatMap((metadata) => [
    dig(metadata, 'cargo-machete', 'ignored'),
    dig(metadata, 'cargo-shear', 'ignored'),
    ...entriesOf(dig(metadata, 'cargo-udeps', 'ignore')).map(([, names]) => names),
  ])
  const features = entriesOf(dig(owner.content, 'features')).flatMap(([, enabled]) => stringsOf(enabled))
  return (
    UNNAMED.test(published) ||
    lists.flatMap(stringsOf).some((ignored) => identifierOf(ignored) === identifierOf(name)) ||
    features.some((feature) => feature.replace('?', '').startsWith(`${name}/`))
  )
}
