import { randomUUID } from 'node:crypto'
import {
  accessSync,
  chmodSync,
  chownSync,
  closeSync,
  constants,
  ftruncateSync,
  mkdirSync,
  openSync,
  readFileSync,
  realpathSync,
  renameSync,
  rmSync,
  type Stats,
  statSync,
  writeFileSync,
  writeSync,
} from 'node:fs'
import { dirname, join, sep } from 'node:path'
import { type Edit, inWords, isUnreadable, Refusal } from '@jidoka/core'
import { messageOf, realPathOf, type Repository, rewrite } from '@jidoka/core/engine'

/** Where a path of the repository is on disk, with symlinks resolved. Refuses one that leads outside. */
export function diskPath({ top }: Repository, path: string): string {
  if (top === undefined) throw new Refusal('This repository has no working tree to write to.')
  const real = realPathOf(join(top, path))
  if (!real.startsWith(realpathSync(top) + sep))
    throw new Refusal(`${path} leads outside the repository, so it was left alone.`)
  return real
}

/** The mode counts too, since the system lets root write to any file. */
export function isReadOnly(file: string): boolean {
  const stats = statSync(file, { throwIfNoEntry: false })
  return stats !== undefined && ((stats.mode & 0o222) === 0 || !mayWrite(file))
}

export function requireWritable(file: string, name = file): void {
  if (isReadOnly(file))
    throw new Refusal(`${name} is read-only, so it was left alone. Make it writable, and run this again.`)
}

/**
 * Writes a whole file, or throws and leaves it as it was. An existing file keeps its mode, its owner and its hard links.
 * It is replaced in one step, unless a new file could not have those.
 */
export function writeAtomically(file: string, content: string | Buffer, mode?: number): void {
  requireWritable(file)
  mkdirSync(dirname(file), { recursive: true })
  const old = statSync(file, { throwIfNoEntry: false })
  const wasReplaced = (!old || (old.nlink === 1 && mayWrite(dirname(file)))) && replace(file, content, old, mode)
  if (wasReplaced) return
  overwrite(file, Buffer.from(content))
  if (mode !== undefined) chmodSync(file, mode)
}

/** False if the new file cannot be given to the owner of the old one. */
function replace(file: string, content: string | Buffer, old: Stats | undefined, mode = old?.mode): boolean {
  // The file's own name may be as long as a name can be.
  const draft = join(dirname(file), `.jidoka-${randomUUID()}.tmp`)
  try {
    writeFileSync(draft, content, { flag: 'wx', mode: old ? 0o600 : undefined })
    if (old && !giveTo(old, draft)) return false
    if (mode !== undefined) chmodSync(draft, mode)
    renameSync(draft, file)
    return true
  } finally {
    rmSync(draft, { force: true })
  }
}

function giveTo({ uid, gid }: Stats, file: string): boolean {
  const now = statSync(file)
  return (now.uid === uid && now.gid === gid) || succeeds(() => chownSync(file, uid, gid))
}

/** The old bytes go back if the write fails. They need no new room, since the file is cut short only at the end. */
function overwrite(file: string, content: Buffer): void {
  const before = readFileSync(file)
  const descriptor = openSync(file, 'r+')
  let written = 0
  try {
    while (written < content.length) written += writeSync(descriptor, content, written, undefined, written)
    ftruncateSync(descriptor, content.length)
  } catch (error) {
    ftruncateSync(descriptor, before.length)
    writeFileSync(descriptor, before.subarray(0, written))
    throw error
  } finally {
    closeSync(descriptor)
  }
}

function mayWrite(path: string): boolean {
  return succeeds(() => accessSync(path, constants.W_OK))
}

function succeeds(call: () => void): boolean {
  try {
    call()
    return true
  } catch {
    return false
  }
}

/** Writes a file of the working tree. An error names it. */
export function writeFile(repository: Repository, path: string, content: string | Buffer): void {
  const file = diskPath(repository, path)
  requireWritable(file, path)
  try {
    writeAtomically(file, content)
  } catch (error) {
    throw new Refusal(`Could not write ${path}, so it is as it was: ${messageOf(error)}.`, { cause: error })
  }
}

/** Edits a file of the working tree, keeping its encoding and line ends. Says whether it changed. */
export function editFile(repository: Repository, path: string, edits: readonly Edit[]): boolean {
  const before = readFileSync(diskPath(repository, path))
  try {
    const after = rewrite(before, edits)
    if (!after.equals(before)) writeFile(repository, path, after)
    return !after.equals(before)
  } catch (error) {
    throw isUnreadable(error) ? new Refusal(`${path} was left alone: ${error.message}. Save it as UTF-8.`) : error
  }
}

/** Runs work that adds each path to `changed` once it has changed it. If the work stops half-way, the error lists them. */
export function trackingChanges<Result>(work: (changed: Set<string>) => Result): Result {
  const changed = new Set<string>()
  try {
    return work(changed)
  } catch (error) {
    if (changed.size > 0 && error instanceof Error)
      error.message += `\nAlready changed: ${inWords([...changed], 'and', Infinity)}.`
    throw error
  }
}
