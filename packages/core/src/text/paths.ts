// A path in a snapshot is relative to the repository's root and uses `/`. The root itself is ''.

export function folderOf(path: string): string {
  return path.slice(0, Math.max(0, path.lastIndexOf('/')))
}

export function nameOf(path: string): string {
  return path.slice(path.lastIndexOf('/') + 1)
}

/** The last extension in lower case, with its dot; '' if there is none. */
export function extensionOf(path: string): string {
  // Every rule asks this of every file, and a loop is several times faster here than `lastIndexOf`.
  for (let at = path.length - 1; at > 0 && path[at] !== '/'; at -= 1) {
    if (path[at] === '.') return path[at - 1] === '/' ? '' : path.slice(at).toLowerCase()
  }
  return ''
}

export function withoutExtension(path: string): string {
  return path.slice(0, path.length - extensionOf(path).length)
}

const NEEDS_TIDYING = /(?:^|\/)\.{0,2}(?:\/|$)/

/** Resolves `relative` against a folder. Undefined if it leaves the repository. */
export function joinPath(folder: string, relative: string): string | undefined {
  if (!NEEDS_TIDYING.test(relative)) return childOf(folder, relative)
  let path = folder
  for (const segment of relative.split('/')) {
    if (segment === '..' && path === '') return undefined
    if (segment === '..') path = folderOf(path)
    else if (segment !== '' && segment !== '.') path = childOf(path, segment)
  }
  return path
}

export function childOf(folder: string, name: string): string {
  return folder === '' ? name : `${folder}/${name}`
}

/** How `path` is written from inside `folder`, without a leading `./`. */
export function relativePath(folder: string, path: string): string {
  const from = folder === '' ? [] : folder.split('/')
  const to = path === '' ? [] : path.split('/')
  let shared = 0
  while (shared < from.length && from[shared] === to[shared]) shared += 1
  return [...from.slice(shared).map(() => '..'), ...to.slice(shared)].join('/') || '.'
}

/** Whether `path` is `folder` or lies below it. */
export function isWithin(folder: string, path: string): boolean {
  return folder === '' || ((path.length === folder.length || path[folder.length] === '/') && path.startsWith(folder))
}

/** Those of some sorted paths that lie below a folder, found without a look at the others. */
export function pathsBelow(folder: string, sorted: readonly string[]): readonly string[] {
  // '0' follows '/'.
  return folder === '' ? sorted : sorted.slice(placeOf(`${folder}/`, sorted), placeOf(`${folder}0`, sorted))
}

/** The index of the first of `sorted` that does not come before `path`. */
export function placeOf(path: string, sorted: readonly string[]): number {
  let [low, high] = [0, sorted.length]
  while (low < high) {
    const middle = (low + high) >> 1
    if ((sorted[middle] as string) < path) low = middle + 1
    else high = middle
  }
  return low
}

/** The folder and its ancestors, nearest first, ending with the root. */
export function upwardFrom(folder: string): string[] {
  const folders = [folder]
  for (let current = folder; current !== '';) folders.push((current = folderOf(current)))
  return folders
}
