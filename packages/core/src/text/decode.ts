import { getBOMEncoding, legacyHookDecode } from '@exodus/bytes/encoding-lite.js'
import { Unreadable } from '../errors.js'

export type Encoding = 'utf-8' | 'utf-16le' | 'utf-16be'

export function encodingOf(bytes: Buffer): Encoding {
  return getBOMEncoding(bytes) ?? 'utf-8'
}

/** A file's text as rules see it: decoded by its byte-order mark, with LF line ends. */
export function decodeText(bytes: Buffer): string {
  const text = legacyHookDecode(bytes)
  // Source may hold a NUL in a string, but it does not start with one, nor have bytes beside it that are no text.
  if (text.includes('\0') && /^[^]?\0|\ufffd/.test(text))
    throw new Unreadable('binary, or not saved as UTF-8 or as UTF-16 with a byte-order mark')
  return normalizeText(text)
}

export function normalizeText(text: string): string {
  const body = text.startsWith('\ufeff') ? text.slice(1) : text
  return body.includes('\r') ? body.replace(/\r\n?/g, '\n') : body
}
