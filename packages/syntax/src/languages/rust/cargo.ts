// What Cargo.toml says of a package: its crates, and what they depend on.
import { childOf, folderOf, isWithin, joinPath, memoize, oncePer, type Snapshot, upwardFrom } from '@jidoka/core'
import { formatOf } from '../../settings/formats.js'
import { dig, entriesOf, isTable, listOf, stringsOf, type Table, tableOf, textOf } from '../../settings/value.js'

export const MANIFEST = 'Cargo.toml'
const TABLES = ['dependencies', 'dev-dependencies', 'dev_dependencies', 'build-dependencies', 'build_dependencies']
const TARGETS = { bin: 'src/bin', test: 'tests', example: 'examples', bench: 'benches' }
/** Libraries whose names do not follow from their packages'. */
const LIBRARIES = new Map([
  ['rustls-webpki', 'webpki'],
  ['new_debug_unreachable', 'debug_unreachable'],
])

export interface Requirement {
  /** Its key in the manifest. */
  readonly name: string
  /** Its name in the registry. */
  readonly package: string
  /** As the manifest gives it, without what it inherits. */
  readonly entry: Table
  readonly isLocal: boolean
  /** Where a local one is, unless that is outside the repository. */
  readonly folder?: string
}

export interface Package {
  readonly folder: string
  readonly content: unknown
  /** Undefined for a workspace's manifest that has no package of its own. */
  readonly name?: string
  readonly workspace: string
  readonly is2015: boolean
  readonly library?: { readonly name: string; readonly root: string }
  /** The first file of each crate, the library's first. */
  readonly roots: readonly string[]
  readonly requirements: readonly Requirement[]
}

export const identifierOf = (name: string): string => (name.includes('-') ? name.replaceAll('-', '_') : name)

/** The names that its library may have: `md-5` is `md5`, and `rust-ini` is `ini`. */
export function librariesOf({ name, package: published }: Requirement): string[] {
  if (name !== published) return [identifierOf(name)]
  const bare = name.toLowerCase().replace(/^rust[-_]|[-_](?:rs|rust|lib|lang)$/g, '')
  return [identifierOf(name), identifierOf(LIBRARIES.get(name) ?? bare.replace(/-(?=\d+$)/, ''))]
}

export const tomlIn = (snapshot: Snapshot, path: string): unknown =>
  snapshot.kindOf(path) === 'file' ? snapshot.facts(formatOf(MANIFEST), path) : undefined

const packagesOf = oncePer((snapshot: Snapshot) => memoize((folder) => read(snapshot, folder)))

export const packageAt = (snapshot: Snapshot, folder: string): Package | undefined => packagesOf(snapshot)(folder)

/** The packages whose folders hold a file, nearest first. */
export function packagesAbove(snapshot: Snapshot, file: string): Package[] {
  return upwardFrom(folderOf(file))
    .flatMap((folder) => packageAt(snapshot, folder) ?? [])
    .filter(({ name }) => name !== undefined)
}

function read(snapshot: Snapshot, folder: string): Package | undefined {
  const content = tomlIn(snapshot, childOf(folder, MANIFEST))
  if (content === undefined) return undefined
  const name = textOf(dig(content, 'package', 'name'))
  const workspace = workspaceOf(snapshot, folder, content)
  const shared = tomlIn(snapshot, childOf(workspace, MANIFEST))
  const filesAt = (paths: readonly string[]): string[] =>
    paths.flatMap((path) => joinPath(folder, path) ?? []).filter((path) => snapshot.kindOf(path) === 'file')
  const [root] = filesAt([textOf(dig(content, 'lib', 'path')) ?? 'src/lib.rs'])
  const others = Object.entries(TARGETS).flatMap(([kind, usual]) => [
    ...listOf(dig(content, kind)).flatMap((target) => stringsOf(dig(target, 'path'))),
    ...snapshot
      .children(childOf(folder, usual))
      .filter(
        (child) =>
          child !== 'mod.rs' && dig(content, 'package', `auto${kind === 'bench' ? 'benche' : kind}s`) !== false,
      )
      .map((child) => (child.endsWith('.rs') ? `${usual}/${child}` : `${usual}/${child}/main.rs`)),
    ...listOf(dig(content, kind))
      .flatMap((target) => (dig(target, 'path') === undefined ? stringsOf(dig(target, 'name')) : []))
      .flatMap((target) => [`${usual}/${target}.rs`, `${usual}/${target}/main.rs`]),
  ])
  const build = stringsOf(dig(content, 'package', 'build') ?? 'build.rs')
  const tables = [content, ...entriesOf(dig(content, 'target')).map(([, target]) => target)]
  return {
    folder,
    content,
    name,
    workspace,
    is2015: (dig(content, 'package', 'edition') ?? '2015') === '2015',
    library: root && name ? { name: identifierOf(textOf(dig(content, 'lib', 'name')) ?? name), root } : undefined,
    roots: [...new Set([...(root ? [root] : []), ...filesAt(['src/main.rs', ...others, ...build])])],
    requirements: tables
      .flatMap((table) => TABLES.flatMap((key) => entriesOf(dig(table, key))))
      .map(([key, value]) => requirementOf(key, value, folder, { folder: workspace, content: shared })),
  }
}

function workspaceOf(snapshot: Snapshot, folder: string, content: unknown): string {
  const named = textOf(dig(content, 'package', 'workspace'))
  if (named !== undefined) return joinPath(folder, named) ?? folder
  const nearest = upwardFrom(folder).find((above) => {
    const workspace = dig(tomlIn(snapshot, childOf(above, MANIFEST)), 'workspace')
    const listed = (key: string): boolean =>
      stringsOf(dig(workspace, key)).some((path) => isWithin(joinPath(above, path) ?? path, folder))
    return isTable(workspace) && (listed('members') || !listed('exclude'))
  })
  return nearest ?? folder
}

export function requirementOf(
  name: string,
  value: unknown,
  folder: string,
  workspace: Pick<Package, 'folder' | 'content'>,
): Requirement {
  const entry = typeof value === 'string' ? { version: value } : tableOf(value)
  const inherits = entry.workspace === true
  const full = inherits ? dig(workspace.content, 'workspace', 'dependencies', name) : entry
  const published = textOf(dig(full, 'package')) ?? name
  const own = textOf(dig(full, 'path'))
  const path = own ?? textOf(dig(workspace.content, 'patch', 'crates-io', published, 'path'))
  const base = inherits || own === undefined ? workspace.folder : folder
  return { name, package: published, entry, isLocal: path !== undefined, folder: path && joinPath(base, path) }
}

/** The first files of the repository's libraries that a file's package depends on. */
export function localLibrariesOf(snapshot: Snapshot, file: string): string[] {
  const requirements = packagesAbove(snapshot, file)[0]?.requirements ?? []
  return requirements.flatMap(({ folder }) =>
    folder === undefined ? [] : (packageAt(snapshot, folder)?.library?.root ?? []),
  )
}
