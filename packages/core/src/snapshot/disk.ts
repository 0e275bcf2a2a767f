import { createHash, hash as digest } from 'node:crypto'
import {
  closeSync,
  constants,
  existsSync,
  fstatSync,
  lstatSync,
  openSync,
  readFileSync,
  readlinkSync,
  readSync,
  realpathSync,
} from 'node:fs'
import { basename, dirname, join, sep } from 'node:path'
import { messageOf, Refusal } from '../errors.js'
import { bytesOfPath } from '../text/file-names.js'
import { type StoredEntry, MAX_FILE_BYTES } from './entry.js'

export type HashName = 'sha1' | 'sha256'

export function hashBlob(bytes: Buffer, hash: HashName): string {
  return createHash(hash).update(`blob ${bytes.length}\0`).update(bytes).digest('hex')
}

/** A file's bytes, if it is a regular file with this blob hash. */
export function readIfHashIs(file: string, id: string, hash: HashName): Buffer | undefined {
  let descriptor: number | undefined
  try {
    descriptor = openSync(file, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK)
    const stats = fstatSync(descriptor)
    if (!stats.isFile() || stats.size > MAX_FILE_BYTES) return undefined
    const header = `blob ${stats.size}\0`
    const blob = Buffer.allocUnsafe(header.length + stats.size)
    readSync(descriptor, blob, blob.write(header, 'latin1'), stats.size, 0)
    return digest(hash, blob) === id ? blob.subarray(header.length) : undefined
  } catch {
    // Git has the content either way.
    return undefined
  } finally {
    if (descriptor !== undefined) closeSync(descriptor)
  }
}

/** Where a symlink points, if it is one with this blob hash. */
export function readLinkIfHashIs(file: string, id: string, hash: HashName): Buffer | undefined {
  try {
    const target = readlinkSync(file, 'buffer')
    return hashBlob(target, hash) === id ? target : undefined
  } catch {
    // Git has the content either way.
    return undefined
  }
}

export function entryOfBytes(bytes: Buffer, hash: HashName, kind: StoredEntry['kind'] = 'file'): StoredEntry {
  return { id: hashBlob(bytes, hash), kind, unsaved: bytes }
}

/** Where a path of a listing is on disk. */
export function fileAt(top: string, path: string): string | Buffer {
  return path.includes('\ufffd') ? Buffer.concat([Buffer.from(top + sep), bytesOfPath(path)]) : join(top, path)
}

/** Undefined if no file or symlink is there. A symlink is never followed. */
export function entryOnDisk(file: string | Buffer, hash: HashName): StoredEntry | undefined {
  try {
    const stats = lstatSync(file)
    if (stats.isSymbolicLink()) return entryOfBytes(readlinkSync(file, 'buffer'), hash, 'symlink')
    if (!stats.isFile()) return undefined
    if (stats.size <= MAX_FILE_BYTES) return entryOfBytes(readFileSync(file), hash)
    return { id: `unread-${stats.size}-${stats.mtimeMs}`, kind: 'file', unsaved: { size: stats.size } }
  } catch (error) {
    if (['ENOENT', 'ENOTDIR'].includes((error as NodeJS.ErrnoException).code ?? '')) return undefined
    throw new Refusal(
      `Could not read ${file.toString()}: ${messageOf(error)}. Make it readable, or add it to .gitignore.`,
    )
  }
}

/** A path with its symlinks resolved. The file itself need not exist. */
export function realPathOf(file: string): string {
  if (existsSync(file)) return realpathSync(file)
  return dirname(file) === file ? file : join(realPathOf(dirname(file)), basename(file))
}
