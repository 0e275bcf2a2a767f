// A stamp is `v1:MEANING:BLOB`. Users' docs store it, so every later release must judge a v1 stamp as this one does.
import { createHash } from 'node:crypto'
import type { Snapshot } from '@jidoka/core'
import type { Excerpt } from '../code/excerpt.js'
import { meaningOf, textsOf } from '../code/meaning.js'

const VERSION = 'v1'

export interface Stamp {
  /** A hash of the covered tokens. It alone decides whether the stamp holds. */
  meaning: string
  /** The file as it was read, so that git can show what has changed since. */
  blob?: string
}

/** Undefined for a stamp of a later release. */
export function parseStamp(stamp: string): Stamp | undefined {
  const [version, meaning = '', blob] = stamp.split(':')
  return version === VERSION ? { meaning, blob } : undefined
}

export function hashMeaning({ parts, source }: Excerpt): string {
  const texts = parts.flatMap((tokens) => textsOf(meaningOf(tokens, source.language)))
  return createHash('sha256').update(texts.join('\0')).digest('hex').slice(0, 12)
}

export function stampOf(code: Excerpt, snapshot: Snapshot): string {
  const blob = snapshot.entries.get(snapshot.realPath(code.file) ?? code.file)?.id
  return [VERSION, hashMeaning(code), blob].filter((part) => part !== undefined).join(':')
}
