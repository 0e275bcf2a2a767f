import {
  childOf,
  folderOf,
  globMatcher,
  joinPath,
  memoize,
  nameOf,
  oncePer,
  type Snapshot,
  upwardFrom,
} from '@jidoka/core'
import { MANIFEST_NAMES, runnerOf } from '@jidoka/syntax/shell'
import type { Invocation } from './invocations.js'
import { manifestAt, manifestFilesOf, offers } from './manifests.js'

const MAY_BE_GLOB = /[*?{(\\]/

/** The manifests that may be meant, the likeliest first. None if the command runs somewhere that we do not know. */
export function manifestsFor(snapshot: Snapshot, doc: string, invocation: Invocation): string[] {
  const { runner, file, packages } = invocation
  const folders = foldersFor(snapshot, doc, invocation)
  if (packages.length > 0 && folders.length > 0) return workspacesFor(snapshot, folders, packages)
  // npm and just look upward for their manifest, and make does not.
  const found = folders.flatMap(
    (folder) =>
      (runner === 'make' ? [folder] : upwardFrom(folder))
        .flatMap((home) =>
          file === undefined ? MANIFEST_NAMES[runner].map((name) => childOf(home, name)) : (joinPath(home, file) ?? []),
        )
        .find((path) => snapshot.kindOf(path) === 'file') ?? [],
  )
  return [...new Set(found)]
}

/** The manifest that runs an invocation. */
export function providerOf(snapshot: Snapshot, doc: string, invocation: Invocation): string | undefined {
  const { name, runner } = invocation
  const isImplied = (path: string): boolean =>
    runner === 'npm'
      ? name === 'start' && snapshot.kindOf(childOf(folderOf(path), 'server.js')) === 'file'
      : runner === 'make' &&
        snapshot.children(folderOf(path)).some((child) => /\.(?:c|cc|cpp)$/.test(child) && child.startsWith(`${name}.`))
  return manifestsFor(snapshot, doc, invocation).find(
    (path) => offers(manifestAt(snapshot, path), name) || isImplied(path),
  )
}

/** The manifests anywhere in the repository that list a name. */
export function manifestsListing(snapshot: Snapshot, { runner, name }: Invocation): string[] {
  const files = manifestFilesOf(snapshot).filter((path) => runnerOf(path) === runner)
  return snapshot.mentioning([name], files).filter((path) => manifestAt(snapshot, path).targets.has(name))
}

/** A reader starts in the doc's folder or in one above it. */
function foldersFor(snapshot: Snapshot, doc: string, { cd, folder }: Invocation): string[] {
  const starts = upwardFrom(folderOf(doc))
  const enter = (from: readonly string[], step: string): string[] =>
    from
      .map((each) => joinPath(each, step))
      .filter((each) => each !== undefined)
      .filter((each) => snapshot.kindOf(each) === 'folder')
  let folders = starts
  for (const [index, step] of cd.entries()) {
    // Docs often list commands as if each began anew at the top.
    const entered = [enter(folders, step), enter(starts, step)].find((found) => found.length > 0)
    folders = entered ?? (index === 0 && isOwnClone(snapshot, doc, step) ? [''] : [])
  }
  return folder === undefined ? folders : enter(folders, folder)
}

/** `git clone …/NAME` and `cd NAME` lead to the top of this repository, unless its package has another name. */
function isOwnClone(snapshot: Snapshot, doc: string, folder: string): boolean {
  const clones = snapshot.text(doc)?.match(/git clone .{1,200}/g) ?? []
  if (!clones.some((command) => command.includes(folder))) return false
  const manifest = snapshot.peek('package.json')
  return manifest === undefined || manifest.includes(folder) || folderOf(doc) === ''
}

const workspacesOf = oncePer((snapshot: Snapshot) => {
  const all = manifestFilesOf(snapshot).filter((path) => runnerOf(path) === 'npm')
  snapshot.preload(all)
  const named = memoize((glob) => {
    const matches = globMatcher([glob])
    return all.filter((path) => {
      const name = manifestAt(snapshot, path).packageName ?? ''
      return name !== '' && (matches(name) || matches(nameOf(name)))
    })
  })
  const placed = memoize((glob) => {
    if (!MAY_BE_GLOB.test(glob) && snapshot.kindOf(glob) !== 'folder') return []
    const matches = globMatcher([glob])
    return all.filter((path) => folderOf(path) !== '' && matches(folderOf(path)))
  })
  return { all, named, placed }
})

function workspacesFor(snapshot: Snapshot, folders: readonly string[], selectors: readonly string[]): string[] {
  const { all, named, placed } = workspacesOf(snapshot)
  return selectors.flatMap((written) => {
    // These select by dependency or by change, so that any package may be among them.
    if (/^\*$|\.\.\.|^!|\[/.test(written)) return all
    const selector = written.replace(/^\{(.+)\}$/, '$1')
    if (selector === '') return []
    const byPath = folders.flatMap((folder) => placed(joinPath(folder, selector) ?? selector))
    return [...new Set([...named(selector), ...byPath])].sort()
  })
}
