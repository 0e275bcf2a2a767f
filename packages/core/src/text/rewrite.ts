import { Unreadable } from '../errors.js'
import type { Edit } from '../rule/problem.js'
import { type Encoding, encodingOf } from './decode.js'

/**
 * Applies edits, whose offsets count in the normalised text, to a file's bytes. All other bytes stay as they are, and
 * new text takes the file's encoding and line ends. An edit that overlaps an earlier one is left out.
 */
export function rewrite(bytes: Buffer, edits: readonly Edit[]): Buffer {
  const encoding = encodingOf(bytes)
  const raw = new TextDecoder(encoding, { ignoreBOM: true }).decode(bytes)
  if (!encode(raw, encoding).equals(bytes)) throw new Unreadable(`it is not valid ${encoding.toUpperCase()}`)
  const lineEnd = /\r\n?|\n/.exec(raw)?.[0] ?? '\n'

  let [offset, rawOffset] = [0, raw.startsWith('\ufeff') ? 1 : 0]
  const advanceTo = (target: number): number => {
    for (; offset < target && rawOffset < raw.length; offset += 1)
      rawOffset += raw.startsWith('\r\n', rawOffset) ? 2 : 1
    return rawOffset
  }
  let [result, copied] = ['', 0]
  let previous: Edit | undefined
  for (const edit of edits.toSorted((a, b) => a.start - b.start || a.end - b.end)) {
    if (previous && (edit.start < previous.end || edit.start === previous.start)) continue
    result += raw.slice(copied, advanceTo(edit.start)) + edit.text.replaceAll('\n', lineEnd)
    copied = advanceTo(edit.end)
    previous = edit
  }
  return encode(result + raw.slice(copied), encoding)
}

function encode(text: string, encoding: Encoding): Buffer {
  if (encoding === 'utf-8') return Buffer.from(text)
  const littleEndian = Buffer.from(text, 'utf16le')
  return encoding === 'utf-16le' ? littleEndian : littleEndian.swap16()
}
