import { memoize, oncePer } from '../memo.js'
import { childOf, folderOf, placeOf } from '../text/paths.js'
import { shapeOf } from './amended.js'
import type { Located } from './blobs.js'
import type { Listing } from './entry.js'

const MAX_SYMLINK_HOPS = 40

/** The folders of a listing, and the walk through them that follows symlinks. A folder is listed when it is visited. */
export interface Tree {
  /** The names in a folder, by its real path. */
  namesIn(folder: string): readonly string[]
  realPath(path: string): string | undefined
}

const pathsOf = oncePer((shape: Listing) => [...shape.keys()].sort())

const filesOf = oncePer((shape: Listing) => {
  const others = new Set<string>()
  shape.forEach(({ kind }, path) => kind !== 'file' && others.add(path))
  return pathsOf(shape).filter((path) => !others.has(path))
})

/** Every regular file, in order. */
export function filesIn(entries: Listing): readonly string[] {
  return filesOf(shapeOf(entries))
}

const symlinksOf = oncePer((shape: Listing) => {
  const links: string[] = []
  shape.forEach(({ kind }, path) => kind === 'symlink' && links.push(path))
  return links.sort()
})

export function symlinksIn(entries: Listing): readonly string[] {
  return symlinksOf(shapeOf(entries))
}

export function treeOf(entries: Listing, readLink: (link: Located) => string | undefined): Tree {
  const listFolder = memoize((folder) => {
    const [sorted, prefix] = [pathsOf(shapeOf(entries)), childOf(folder, '')]
    const [names, subfolders] = [[] as string[], new Set<string>()]
    for (let at = placeOf(prefix, sorted), path; (path = sorted[at])?.startsWith(prefix);) {
      const slash = path.indexOf('/', prefix.length)
      const child = slash === -1 ? path : path.slice(0, slash)
      names.push(child.slice(prefix.length))
      if (slash !== -1) subfolders.add(child)
      // '0' follows '/', so this skips all that is below the child.
      at = slash === -1 ? at + 1 : placeOf(`${child}0`, sorted)
    }
    return { names, subfolders }
  })
  const isFolder = (path: string): boolean => path === '' || listFolder(folderOf(path)).subfolders.has(path)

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
      } else if (entry || isFolder(next)) reached = next
      else return undefined
    }
    return reached
  }

  // Resolvers try many names in few folders, and most do not exist.
  const folderAt = memoize((folder) => {
    const real = walk(folder)
    return { real, subfolders: real === folder && !entries.has(folder) ? listFolder(folder).subfolders : undefined }
  })
  function realPath(path: string): string | undefined {
    const { real, subfolders } = folderAt(folderOf(path))
    if (real === undefined) return undefined
    const needsTidying = path === '' || path.startsWith('/') || path.endsWith('/') || path.endsWith('.')
    if (subfolders === undefined || needsTidying || entries.has(path)) return walk(path)
    return subfolders.has(path) ? path : undefined
  }
  return { namesIn: (folder) => listFolder(folder).names, realPath }
}
