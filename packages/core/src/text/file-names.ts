// A file's name is any bytes. In a path, each byte of a name that is not UTF-8 is U+FFFD and its value in hex, so that
// two such names stay two, and each can be found on disk again.
import { isUtf8 } from 'node:buffer'

/** Decodes paths, which may be joined by NUL. */
export function pathsFromBytes(bytes: Buffer): string {
  return bytes.toString('latin1').replace(/[^\0/]+/g, (name) => {
    const raw = Buffer.from(name, 'latin1')
    if (isUtf8(raw) && !raw.includes('\ufffd')) return raw.toString()
    return name.replace(/[\x80-\xff]/g, (byte) => `\ufffd${byte.charCodeAt(0).toString(16).toUpperCase()}`)
  })
}

export function bytesOfPath(path: string): Buffer {
  const parts = path.split(/\ufffd([\dA-F]{2})/)
  return Buffer.concat(parts.map((part, at) => Buffer.from(part, at % 2 === 0 ? 'utf8' : 'hex')))
}

/** A path as a line for git's `--stdin-paths`. */
export function quotedPath(path: string): Buffer {
  return bytesOfPath(`"${path.replace(/["\\]/g, '\\$&').replaceAll('\n', '\\n')}"\n`)
}
