import { childOf, folderOf, groupBy, isWithin, nameOf, relativePath, type Snapshot } from '@jidoka/core'
import { languageOf } from '@jidoka/syntax/languages'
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
  const packageOf = (file: string): string => languageOf(file)?.homeOf(snapshot, file) ?? ''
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
  // Rust's `ui.rs` belongs to the folder `ui`.
  const heads = (file: string): boolean => snapshot.kindOf(file.replace(/\.rs$/, '')) === 'folder'
  const loose = files.filter((file) => folderOf(file) === home && !heads(file))
  const nested = files.filter((file) => folderOf(file) !== home || heads(file))
  const folders = groupBy(nested, (file) => relativePath(home, file).replace(/\/.*|\.rs$/, ''))
  for (const [name, members] of folders) {
    const inner = (): Part[] =>
      foldersOf(
        snapshot,
        childOf(home, name),
        members.filter((file) => folderOf(file) !== home),
      )
    const isSource = folders.size === 1 || name === 'src' || members.includes(childOf(home, `${name}/__init__.py`))
    if (isSource && members.length >= files.length * DOMINANT_SHARE && !members.some((file) => folderOf(file) === home))
      return inner()
    // In Go these only say who may import what is in them.
    if (/^(?:internal|pkg)$/.test(name) && members.every((file) => file.endsWith('.go'))) {
      const others = foldersOf(
        snapshot,
        home,
        files.filter((file) => !members.includes(file)),
      )
      return [...others, ...inner().map((part) => ({ ...part, name: `${name}/${part.name}` }))]
    }
  }

  // Loose files are of two kinds: those that the folders use, and those that put the folders together.
  const used = new Set(nested)
  for (const file of used) {
    for (const { to } of edgesOf(snapshot, file).filter(isLocal)) if (folderOf(to.path) === home) used.add(to.path)
  }
  const looseParts = [...groupBy(loose, (file) => (used.has(file) ? 'common' : 'main'))]
  return [
    ...looseParts.map(([name, paths]) => ({ name: folders.has(name) ? `${name} files` : name, paths, files: paths })),
    ...[...folders].map(([name, members]) => ({
      name,
      paths: [childOf(home, name), ...members.filter((file) => folderOf(file) === home)],
      files: members,
    })),
  ]
}
