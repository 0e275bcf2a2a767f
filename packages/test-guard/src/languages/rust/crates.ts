// Where a Rust path leads. Methods and traits hide most of what code uses, so a file is taken to use its whole crate.
import { childOf, folderOf, groupBy, nameOf, oncePer, type Snapshot, upwardFrom } from '@jidoka/core'
import { rust as syntax } from '@jidoka/syntax/languages'

export const { roleOf } = syntax

export function crateOf(snapshot: Snapshot, folder: string): string {
  return upwardFrom(folder).find((above) => snapshot.entries.has(childOf(above, 'Cargo.toml'))) ?? ''
}

export const filesByCrate = oncePer((snapshot: Snapshot) =>
  groupBy(
    snapshot.files.filter((path) => path.endsWith('.rs')),
    (path) => crateOf(snapshot, folderOf(path)),
  ),
)

const cratesByName = oncePer((snapshot: Snapshot) => {
  const manifests = snapshot.files.filter((path) => nameOf(path) === 'Cargo.toml')
  snapshot.preload(manifests)
  const nameIn = (path: string): string => /^name *= *"([^"]+)"/m.exec(snapshot.peek(path) ?? '')?.[1] ?? ''
  return new Map(manifests.map((path) => [nameIn(path).replaceAll('-', '_'), folderOf(path)]))
})

export function resolve(snapshot: Snapshot, from: string, specifier: string): string[] {
  const [root = '', ...rest] = specifier.split('/')
  if (/^(std|core|alloc)$/.test(root)) return []
  const firstOf = (paths: readonly string[]): string[] =>
    paths.filter((path) => path !== from && snapshot.entries.has(path)).slice(0, 1)
  const filesOf = (base: string, modules: readonly string[]): string[] => {
    const stem = modules.reduce(childOf, base)
    return [`${stem}.rs`, ...['mod', 'lib', 'main'].map((file) => childOf(stem, `${file}.rs`))]
  }
  const modules = [root, ...rest].filter((segment) => !/^(crate|super|self)$/.test(segment))
  // An inline module's `super` is its own file.
  if (modules.length === 0) return roleOf(from) === 'mixed' ? [from] : firstOf(filesOf(folderOf(from), []))
  const crate = crateOf(snapshot, folderOf(from))
  const bases = [
    from.slice(0, -'.rs'.length),
    ...upwardFrom(folderOf(from)).filter(({ length }) => length >= crate.length),
  ]
  const near = firstOf(bases.flatMap((base) => filesOf(base, modules)))
  const other = near.length > 0 ? undefined : cratesByName(snapshot).get(root)
  return other === undefined ? near : firstOf([rest, []].flatMap((path) => filesOf(childOf(other, 'src'), path)))
}

export function importsOf(text: string): string[] {
  const paths = (text.match(/(?<![\w:])(?:[a-z_]\w*::)+\w*/g) ?? []).flatMap((path) => {
    const segments = path.split('::')
    return [
      segments.slice(0, -1).join('/'),
      ...(/^[a-z]/.test(segments.at(-1) ?? '') && segments[0] === 'crate' ? [segments.join('/')] : []),
    ]
  })
  const modules = [...text.matchAll(/\b(?:mod|extern crate) (\w+);/g)].map(([, module = '']) => module)
  const launcher = /\bprocess::|cargo_bin|CARGO_BIN_EXE/.test(text) ? ['std::process'] : []
  return [...new Set([...paths, ...modules, ...launcher])]
}
