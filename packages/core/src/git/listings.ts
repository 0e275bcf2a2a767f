import { lstatSync } from 'node:fs'
import { join } from 'node:path'
import { Refusal } from '../errors.js'
import { entryOnDisk, hashBlob } from '../snapshot/disk.js'
import type { Entry, Listing } from '../snapshot/entry.js'
import type { Location } from './locate.js'
import { records } from './run.js'

function entryOf(mode: string, id: string): Entry {
  return { id, kind: mode === '120000' ? 'symlink' : mode === '160000' ? 'submodule' : 'file' }
}

export function listCommit({ git }: Location, commit: string): Listing {
  const listing = new Map<string, Entry>()
  for (const record of records(git.text(['ls-tree', '-r', '-z', '--full-tree', commit]))) {
    const tab = record.indexOf('\t')
    listing.set(record.slice(tab + 1), entryOf(record.slice(0, 6), record.slice(record.lastIndexOf(' ', tab) + 1, tab)))
  }
  return listing
}

interface Index {
  listing: Map<string, Entry>
  unmerged: string[]
  /** Files that git was told not to look at: `--assume-unchanged` and `--skip-worktree`. */
  unwatched: { path: string; sparse: boolean }[]
}

function readIndex({ git }: Location): Index {
  const index: Index = { listing: new Map(), unmerged: [], unwatched: [] }
  // Each record is "TAG MODE ID STAGE\tPATH".
  for (const record of records(git.text(['ls-files', '--stage', '-v', '-z']))) {
    const tab = record.indexOf('\t')
    const path = record.slice(tab + 1)
    index.listing.set(path, entryOf(record.slice(2, 8), record.slice(9, tab - 2)))
    if (record[tab - 1] !== '0') index.unmerged.push(path)
    else if (record[0] !== 'H') index.unwatched.push({ path, sparse: record[0] === 'S' || record[0] === 's' })
  }
  return index
}

export function listIndex(location: Location): Listing {
  const { listing, unmerged } = readIndex(location)
  if (unmerged.length > 0) {
    throw new Refusal(`${unmerged[0]} has an unresolved merge conflict. Resolve it and stage the result.`)
  }
  // `git add --intent-to-add` leaves an empty entry that no commit will hold.
  const empty = hashBlob(Buffer.alloc(0), location.hash)
  const emptyPaths = [...listing].filter(([, { id }]) => id === empty)
  if (emptyPaths.length > 0) {
    const intended = location.git.text(['diff-files', '--diff-filter=A', '--name-only', '--ignore-submodules', '-z'])
    for (const path of records(intended)) listing.delete(path)
  }
  return listing
}

/** The index, with whatever differs on disk and with untracked files that are not ignored. */
export function listWorkingTree(location: Location, workTree: string): Listing {
  const { listing, unmerged, unwatched } = readIndex(location)
  const status = ['status', '--porcelain', '-z', '--untracked-files=all', '--no-renames', '--ignore-submodules']
  const differing = records(location.git.text(status)).filter((record) => record[1] !== ' ')
  const present = unwatched.filter(
    ({ path, sparse }) => !sparse || lstatSync(join(workTree, path), { throwIfNoEntry: false }),
  )

  for (const path of new Set([
    ...differing.map((record) => record.slice(3)),
    ...unmerged,
    ...present.map(({ path }) => path),
  ])) {
    // Git lists a nested repository as a folder.
    if (path.endsWith('/')) listing.set(path.slice(0, -1), { id: '', kind: 'submodule' })
    else if (listing.get(path)?.kind !== 'submodule') {
      const entry = entryOnDisk(join(workTree, path), location.hash)
      if (entry) listing.set(path, entry)
      else listing.delete(path)
    }
  }
  return listing
}
