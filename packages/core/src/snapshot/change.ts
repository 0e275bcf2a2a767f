import { compareText } from '../text/quote.js'
import { findRenames } from './renames.js'
import type { Snapshot } from './snapshot.js'

/** A regular file that was added (no `before`), deleted (no `after`), edited or renamed. */
export interface ChangedFile {
  readonly before?: string
  readonly after?: string
  /** `after`, or `before` for a deleted file. */
  readonly path: string
}

export interface Change {
  readonly base: Snapshot
  readonly head: Snapshot
  readonly files: readonly ChangedFile[]
  /** The base's paths that are gone: files deleted or renamed, submodules removed, symlinks removed or repointed. */
  readonly removedPaths: readonly string[]
  /** Where a file of the head was in the base; undefined if it is new. */
  pathBefore(path: string): string | undefined
  /** Where a file of the base is in the head; undefined if it is deleted. */
  pathAfter(path: string): string | undefined
}

export function compareSnapshots(base: Snapshot, head: Snapshot): Change {
  const [edited, added, deleted, removedPaths]: [string[], string[], string[], string[]] = [[], [], [], []]
  head.entries.forEach(({ kind, id }, path) => {
    if (kind !== 'file') return
    const old = base.entries.get(path)
    if (old?.kind !== 'file') added.push(path)
    else if (old.id !== id) edited.push(path)
  })
  base.entries.forEach(({ kind, id }, path) => {
    const now = head.entries.get(path)
    if (now?.kind === kind && (kind !== 'symlink' || now.id === id)) return
    removedPaths.push(path)
    if (kind === 'file') deleted.push(path)
  })

  const origins = findRenames(base, head, deleted.sort(), added.sort())
  const destinations = new Map([...origins].map(([to, from]) => [from, to]))
  const files: ChangedFile[] = [
    ...edited.map((path) => ({ path, before: path, after: path })),
    ...added.map((path) => ({ path, before: origins.get(path), after: path })),
    ...deleted.filter((path) => !destinations.has(path)).map((path) => ({ path, before: path })),
  ]
  const fileIn = (snapshot: Snapshot, path: string): string | undefined =>
    snapshot.entries.get(path)?.kind === 'file' ? path : undefined
  return {
    base,
    head,
    files: files.sort((a, b) => compareText(a.path, b.path)),
    removedPaths: removedPaths.sort(),
    pathBefore: (path) => origins.get(path) ?? fileIn(base, path),
    pathAfter: (path) => destinations.get(path) ?? fileIn(head, path),
  }
}
