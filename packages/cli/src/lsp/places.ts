// Which project a file of the editor belongs to.
import { existsSync } from 'node:fs'
import { homedir } from 'node:os'
import { dirname, isAbsolute, join, relative, sep } from 'node:path'
import { fileURLToPath } from 'node:url'
import { CONFIG_NAME, realPathOf } from '@jidoka/core/engine'

export interface Place {
  /** Where `jidoka check` would be run: the folder of the nearest config, else the top. */
  root: string
  /** The top of the repository; outside git, the root. */
  top: string
  isInGit: boolean
}

/** The real path behind a URI. Undefined for what is no file of this machine, such as an untitled buffer. */
export function fileOf(uri: string): string | undefined {
  try {
    return realPathOf(fileURLToPath(uri))
  } catch {
    // Another scheme or host.
    return undefined
  }
}

/** A file's path in a folder, with forward slashes. Undefined if it is outside. */
export function pathIn(folder: string, file: string): string | undefined {
  const path = relative(folder, file).replaceAll(sep, '/')
  return isAbsolute(path) || path === '..' || path.startsWith('../') ? undefined : path
}

/** The project around a folder. Where neither git nor a config marks one, it is the nearest of `editorFolders`. */
export function placeOf(start: string, editorFolders: readonly string[] = []): Place | undefined {
  const upward: string[] = []
  for (let folder = start; upward.at(-1) !== folder; folder = dirname(folder)) upward.push(folder)
  const top = upward.find((folder) => existsSync(join(folder, '.git')))
  const marked = upward.find((folder) => folder === top || existsSync(join(folder, CONFIG_NAME)))
  // An editor that was started in the home folder names that, and it is too large to read.
  const root =
    marked ??
    upward.find((folder) => editorFolders.includes(folder) && pathIn(folder, realPathOf(homedir())) === undefined)
  if (root === undefined || !existsSync(root) || (top !== undefined && pathIn(join(top, '.git'), start) !== undefined))
    return undefined
  return { root, top: top ?? root, isInGit: top !== undefined }
}
