import { escapeRegExp } from '../text/escape.js'
import { encodingOf } from '../text/decode.js'
import type { Blobs, Located } from './blobs.js'

/** Past this many needles, one pass with a pattern beats a pass for each. */
const FEW = 4

/** Tests files for any of some strings. Most have none, which their bytes show without being decoded. */
export function searcher(blobs: Blobs, needles: readonly string[]): (file: Located) => boolean {
  const inText = anyOf(needles)
  const encoded = needles.map((needle) => Buffer.from(needle.split('\n')[0] ?? ''))
  const inLatin1 = anyOf(encoded.map((needle) => needle.toString('latin1')))
  const inBytes = (bytes: Buffer): boolean =>
    encoded.length > FEW ? inLatin1.test(bytes.toString('latin1')) : encoded.some((needle) => bytes.includes(needle))

  return (file) => {
    const content = blobs.content(file)
    if (Buffer.isBuffer(content) && encodingOf(content) === 'utf-8' && !inBytes(content)) return false
    const text = blobs.text(file)
    return typeof text === 'string' && inText.test(text)
  }
}

function anyOf(needles: readonly string[]): RegExp {
  return new RegExp(needles.map(escapeRegExp).join('|'))
}
