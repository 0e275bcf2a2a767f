import { memoize } from '../memo.js'
import { childOf, folderOf, nameOf } from '../text/paths.js'
import type { Located } from './blobs.js'
import type { Listing } from './entry.js'

const MAX_SYMLINK_HOPS = 40

/** The folders of a listing, and the walk through them that follows symlinks. */
export interface Tree {
  /** The names in each folder. */
  folders: ReadonlyMap<string, readonly string[]>
  realPath(path: string): string | undefined
}

export function treeOf(entries: Listing, readLink: (link: Located) => string | undefined): Tree {
  const folders = new Map<string, string[]>([['', []]])
  function add(path: string): void {
    const folder = folderOf(path)
    const names = folders.get(folder)
    if (names) names.push(nameOf(path))
    else {
      folders.set(folder, [nameOf(path)])
      add(folder)
    }
  }
  for (const path of entries.keys()) add(path)

  function walk(path: string): string | undefined {
    const ahead = path.split('/').reverse()
    let reached = ''
    for (let hops = 0, name; (name = ahead.pop()) !== undefined;) {
      if (name === '' || name === '.') continue
      if (name === '..' && reached === '') return undefined
      const next = name === '..' ? folderOf(reached) : childOf(reached, name)
      const entry = entries.get(next)
      if (entry?.kind === 'submodule') return next
      if (entry?.kind === 'symlink') {
        const target = readLink([next, entry])
        if (target === undefined || target.startsWith('/') || ++hops > MAX_SYMLINK_HOPS) return undefined
        ahead.push(...target.split('/').reverse())
      } else if (entry || folders.has(next)) reached = next
      else return undefined
    }
    return reached
  }

  // Resolvers try many names in few folders, and most do not exist.
  const realFolder = memoize(walk)
  function realPath(path: string): string | undefined {
    if (folders.has(path)) return path
    const parent = folderOf(path)
    const real = realFolder(parent)
    if (real === undefined) return undefined
    const isPlainMiss =
      real === parent && folders.has(parent) && !entries.has(path) && !/^\/|(?:^|\/)\.{0,2}$/.test(path)
    return isPlainMiss ? undefined : walk(path)
  }
  return { folders, realPath }
}
