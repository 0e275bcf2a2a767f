import { nameOf } from '@jidoka/core'
import { dig, type Reader } from '@jidoka/syntax/settings'

/**
 * A tool's part of a file. `shared` gives the keys that lead to it in files that hold other things too; any other file
 * belongs to the tool whole. A missing file has empty settings.
 */
export function sectionOf(path: string, reader: Reader, shared: Readonly<Record<string, readonly string[]>>): unknown {
  if (!reader.has(path)) return {}
  const keys = shared[nameOf(path)] ?? []
  // Most manifests hold nothing for a tool, which their text shows without a parser.
  if (!keys.every((key) => reader.text(path)?.includes(key))) return undefined
  return dig(reader.data(path), ...keys)
}
