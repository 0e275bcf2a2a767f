import { isUtf8 } from 'node:buffer'
import { Unreadable } from '../errors.js'

export type Encoding = 'utf-8' | 'utf-16le' | 'utf-16be'

const SAMPLE_BYTES = 8000

export function encodingOf(bytes: Buffer): Encoding {
  if (bytes[0] === 0xff && bytes[1] === 0xfe) return 'utf-16le'
  return bytes[0] === 0xfe && bytes[1] === 0xff ? 'utf-16be' : 'utf-8'
}

/** A file's text as rules see it: decoded by its byte-order mark, with LF line ends. */
export function decodeText(bytes: Buffer): string {
  const encoding = encodingOf(bytes)
  const isBinary = encoding === 'utf-8' ? looksBinary(bytes) : bytes[2] === 0 && bytes[3] === 0
  if (isBinary) throw new Unreadable('binary, or not saved as UTF-8 or as UTF-16 with a byte-order mark')
  return normalizeText(encoding === 'utf-8' ? bytes.toString() : new TextDecoder(encoding).decode(bytes))
}

export function normalizeText(text: string): string {
  const body = text.startsWith('\ufeff') ? text.slice(1) : text
  return body.includes('\r') ? body.replace(/\r\n?/g, '\n') : body
}

/** One NUL is not enough: source files may hold it in a string. */
function looksBinary(bytes: Buffer): boolean {
  const sample = bytes.subarray(0, SAMPLE_BYTES)
  if (!sample.includes(0)) return false
  return !isUtf8(bytes) || sample.filter((byte) => byte === 0).length * 20 > sample.length
}
