// Methods and traits hide most of what code uses, so a file is taken to use its whole crate.
import { childOf, folderOf, groupBy, oncePer, type Snapshot, upwardFrom } from '@jidoka/core'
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
