import { compareText } from '../text/quote.js'
import { differingPaths } from './amended.js'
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
  for (const path of differingPaths(base.entries, head.entries)) {
    const [old, now] = [base.entries.get(path)?.kind, head.entries.get(path)?.kind]
    if (now === 'file') (old === 'file' ? edited : added).push(path)
    else if (old === 'file') deleted.push(path)
    if (old !== undefined && (old !== now || old === 'symlink')) removedPaths.push(path)
  }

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
