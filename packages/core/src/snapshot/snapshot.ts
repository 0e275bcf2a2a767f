import type { Entry } from './entry.js'
import type { Facts } from './facts.js'

export type PathKind = 'file' | 'folder' | 'submodule'

export interface EditedLines {
  readonly removed: readonly string[]
  readonly added: readonly string[]
}

/** What one commit did to some files. */
export interface PastEdit extends EditedLines {
  /** Every path that the commit changed. */
  readonly paths: readonly string[]
}

export interface History {
  /** The paths that the main line's latest 500 commits took away. It reads the log, so keep it for `--all`. */
  removedPaths(): ReadonlySet<string>
  /** By path, the lines that the latest few commits to files with these endings took out. Also for `--all`. */
  removedLines(endings: readonly string[]): ReadonlyMap<string, readonly string[]>
  /** By path, what the main line's latest commits, 20 by default, together did to the files in a folder. */
  recentEdits(folder: string, commits?: number): ReadonlyMap<string, EditedLines>
  /** Those of the main line's latest 100 commits that changed any of these files, newest first. */
  editsTo(paths: readonly string[]): readonly PastEdit[]
  /** The text of a blob, if the repository still holds it. */
  textOfBlob(id: string): string | undefined
}

/**
 * A commit, the index or the working tree. Paths are relative to the repository's root, with exact letter case.
 * Whatever takes a path follows symlinks, as long as they stay inside the repository.
 */
export interface Snapshot {
  /** Every regular file, in order. */
  readonly files: readonly string[]
  readonly symlinks: readonly string[]
  /** Every file, symlink and submodule. */
  readonly entries: ReadonlyMap<string, Entry>
  readonly history: History

  /** What is at a path. All below a submodule counts as `submodule`, since we cannot see into it. */
  kindOf(path: string): PathKind | undefined
  /** The path with its symlinks resolved; undefined if nothing is there. */
  realPath(path: string): string | undefined
  /** The names in a folder. */
  children(folder: string): readonly string[]
  /** Whether a .gitignore covers the path, as a file or as a folder. It need not exist. */
  isGitIgnored(path: string): boolean

  /** A file's text, with LF line ends. Undefined if it is missing, or unreadable, which the engine reports. */
  text(path: string): string | undefined
  /** Like `text`, for a file that may well be binary or huge: it is not reported as unreadable. */
  peek(path: string): string | undefined
  /** An extractor's result for a file. Undefined if it is missing, or unreadable, which the engine reports. */
  facts<Value>(facts: Facts<Value>, path: string): Value | undefined
  /** The same for many files, read in batches. Missing and unreadable ones are left out. */
  factsOfAll<Value>(facts: Facts<Value>, paths: readonly string[]): Map<string, Value>
  /** Reads files in one batch, ahead of calls to `text` or `facts`. Without it each read may start git. */
  preload(paths: readonly string[]): void
  /** Those of `paths` whose text holds any of `needles`. Much cheaper than parsing them. */
  mentioning(needles: readonly string[], paths: readonly string[]): string[]
  /** Each file's size in bytes as stored; undefined if it is missing. */
  sizes(paths: readonly string[]): (number | undefined)[]
}
