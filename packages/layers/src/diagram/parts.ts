import { childOf, folderOf, groupBy, isWithin, nameOf, relativePath, type Snapshot } from '@jidoka/core'
import { manifestsAbove } from '@jidoka/syntax/resolve'
import { edgesOf, isLocal } from '../graph/edges.js'

/** A candidate for a layer. */
export interface Part {
  name: string
  /** Its folder, or its single files. */
  paths: string[]
  files: string[]
}

/** More packages than this are taken by the folders that group them. */
const MOST_PACKAGES = 30
/** A folder with this share of the files is the place to look, and what lies around it is not. */
const DOMINANT_SHARE = 0.8

/** Divides the modules below a folder: by package in a monorepo, else by the folders where the source first branches. */
export function partsOf(snapshot: Snapshot, home: string, files: readonly string[]): Part[] {
  const packageOf = (file: string): string => manifestsAbove(snapshot, folderOf(file))[0]?.folder ?? ''
  const packaged = files.filter((file) => !isWithin(packageOf(file), home))
  let packages = groupBy(packaged, packageOf)
  if (packages.size < 2 || packaged.length < files.length / 2) return foldersOf(snapshot, home, files)
  if (packages.size > MOST_PACKAGES) {
    const groupOf = (folder: string): string =>
      relativePath(home, folder).split('/').length > 2 ? folderOf(folder) : folder
    packages = groupBy(packaged, (file) => groupOf(packageOf(file)))
  }
  const namesakes = groupBy(packages.keys(), nameOf)
  return [...packages].map(([folder, members]) => ({
    name: namesakes.get(nameOf(folder))?.length === 1 ? nameOf(folder) : relativePath(home, folder),
    paths: [folder],
    files: members,
  }))
}

function foldersOf(snapshot: Snapshot, home: string, files: readonly string[]): Part[] {
  const loose = files.filter((file) => folderOf(file) === home)
  const nested = files.filter((file) => folderOf(file) !== home)
  const folders = groupBy(nested, (file) => relativePath(home, file).split('/')[0] ?? '')
  for (const [name, members] of folders) {
    const isSource = folders.size === 1 || name === 'src'
    if (isSource && members.length >= files.length * DOMINANT_SHARE)
      return foldersOf(snapshot, childOf(home, name), members)
  }

  // Loose files are of two kinds: those that the folders use, and those that put the folders together.
  const used = new Set(nested)
  for (const file of used) {
    for (const { to } of edgesOf(snapshot, file).filter(isLocal)) if (folderOf(to.path) === home) used.add(to.path)
  }
  const looseParts = [...groupBy(loose, (file) => (used.has(file) ? 'common' : 'main'))]
  return [
    ...looseParts.map(([name, paths]) => ({ name: folders.has(name) ? `${name} files` : name, paths, files: paths })),
    ...[...folders].map(([name, members]) => ({ name, paths: [childOf(home, name)], files: members })),
  ]
}
