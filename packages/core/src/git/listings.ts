import { lstatSync } from 'node:fs'
import { Refusal } from '../errors.js'
import { amend } from '../snapshot/amended.js'
import { entryOfBytes, entryOnDisk, fileAt, hashBlob } from '../snapshot/disk.js'
import type { Entry, Listing, StoredEntry } from '../snapshot/entry.js'
import { pathsFromBytes } from '../text/file-names.js'
import { storedForms } from './conversions.js'
import type { Location } from './locate.js'
import { type Git, records } from './run.js'

/** Well under the 32,767 characters that Windows allows. */
const MAX_COMMAND_LINE = 8000

const LIST_INDEX = ['ls-files', '--stage', '-v', '-z']
const STATUS = ['status', '--porcelain', '-z', '--untracked-files=all', '--no-renames', '--ignore-submodules']
/** What a listing of the working tree asks git. */
export const WORKING_TREE_COMMANDS = [STATUS, LIST_INDEX]

/** A listing that git can compare a commit with, which is several times faster than listing that commit. */
export interface Reference {
  listing: Listing
  /** Undefined for the index. */
  commit?: string
}

export interface Index extends Reference {
  unmerged: string[]
  /** Files that git was told not to look at: `--assume-unchanged` and `--skip-worktree`. */
  unwatched: { path: string; sparse: boolean }[]
}

/** Output that holds paths. Nearly all are UTF-8, so the bytes are asked for only where some are not. */
function withPaths(git: Git, args: readonly string[]): string {
  const output = git.text(args)
  return output.includes('\ufffd') ? pathsFromBytes(git.run(args).stdout) : output
}

/** `text` holds a file mode at `at`. */
function entryOf(text: string, at: number, id: string): Entry {
  return { id, kind: text[at + 1] === '0' ? 'file' : text[at + 1] === '2' ? 'symlink' : 'submodule' }
}

/** Calls `visit` for each record of the form "FIELDS\tPATH\0", without splitting the output first. */
function eachRecord(output: string, visit: (start: number, tab: number, path: string) => void): void {
  for (let start = 0, end; (end = output.indexOf('\0', start)) !== -1; start = end + 1) {
    const tab = output.indexOf('\t', start)
    visit(start, tab, output.slice(tab + 1, end))
  }
}

export function listCommit({ git }: Location, commit: string): Listing {
  const listing = new Map<string, Entry>()
  const output = withPaths(git, ['ls-tree', '-r', '-z', '--full-tree', commit])
  eachRecord(output, (start, tab, path) => {
    listing.set(path, entryOf(output, start, output.slice(output.indexOf(' ', start + 7) + 1, tab)))
  })
  return listing
}

export function listCommitByDifference({ git }: Location, commit: string, reference: Reference): Listing {
  const plain = ['-z', '--raw', '--no-renames', '--no-abbrev', '--ignore-submodules=none']
  const command =
    reference.commit === undefined
      ? ['diff-index', '--cached', ...plain, commit]
      : ['diff-tree', '-r', ...plain, commit, reference.commit]
  const fields = records(withPaths(git, [...command, '--']))
  const amendments = new Map<string, Entry | undefined>()
  for (let index = 0; index < fields.length; index += 2) {
    // ":MODE MODE ID ID STATUS", the commit's side first, and then the path.
    const [header = '', path = ''] = [fields[index], fields[index + 1]]
    amendments.set(path, header.startsWith(':000000') ? undefined : entryOf(header, 1, header.split(' ')[2] ?? ''))
  }
  return amend(reference.listing, amendments)
}

export function readIndex({ git }: Location): Index {
  const listing = new Map<string, Entry>()
  const index: Index = { listing, unmerged: [], unwatched: [] }
  const output = withPaths(git, LIST_INDEX)
  // The fields are "TAG MODE ID STAGE".
  eachRecord(output, (start, tab, path) => {
    listing.set(path, entryOf(output, start + 2, output.slice(start + 9, tab - 2)))
    if (output[tab - 1] !== '0') index.unmerged.push(path)
    else if (output[start] !== 'H') index.unwatched.push({ path, sparse: output[start]?.toUpperCase() === 'S' })
  })
  return index
}

/** What a commit of the index would hold. */
export function listStaged(location: Location, { listing, unmerged }: Index): Listing {
  if (unmerged.length > 0) {
    throw new Refusal(`${unmerged[0]} has an unresolved merge conflict. Resolve it and stage the result.`)
  }
  return amend(listing, new Map(merelyIntended(location, listing).map((path) => [path, undefined])))
}

/** `git add --intent-to-add` leaves an empty entry that no commit will hold. */
function merelyIntended({ git, hash }: Location, listing: Listing): string[] {
  const nothing = hashBlob(Buffer.alloc(0), hash)
  const empty: string[] = []
  listing.forEach(({ id }, path) => id === nothing && empty.push(path))
  if (empty.length === 0) return []
  // Naming the files spares git a look at every other one on disk.
  const named = empty.join(' ').length < MAX_COMMAND_LINE && !empty.some((path) => path.includes('\ufffd')) ? empty : []
  const command = ['diff-files', '--diff-filter=A', '--name-only', '--ignore-submodules', '-z']
  return records(withPaths(git, [...command, '--', ...named.map((path) => `:(literal)${path}`)]))
}

/** The index, with whatever differs on disk and with untracked files that are not ignored. */
export function listWorkingTree(location: Location, workTree: string, index: Index, env: NodeJS.ProcessEnv): Listing {
  const { git, hash } = location
  const amendments = new Map<string, StoredEntry | undefined>()
  const differing = records(withPaths(git, STATUS)).filter((record) => record[1] !== ' ')
  const present = index.unwatched.filter(
    ({ path, sparse }) => !sparse || lstatSync(fileAt(workTree, path), { throwIfNoEntry: false }),
  )

  for (const path of new Set([
    ...differing.map((record) => record.slice(3)),
    ...index.unmerged,
    ...present.map(({ path }) => path),
  ])) {
    // Git lists a nested repository as a folder.
    if (path.endsWith('/')) amendments.set(path.slice(0, -1), { id: '', kind: 'submodule' })
    else if ((amendments.get(path) ?? index.listing.get(path))?.kind !== 'submodule')
      amendments.set(path, entryOnDisk(fileAt(workTree, path), hash))
  }

  const onDisk = [...amendments].flatMap(([path, entry]) =>
    entry?.kind === 'file' && Buffer.isBuffer(entry.unsaved) ? [[path, entry.unsaved] as const] : [],
  )
  for (const [path, bytes] of storedForms(location, env, new Map(onDisk)))
    amendments.set(path, entryOfBytes(bytes, hash))
  return amend(index.listing, amendments)
}
