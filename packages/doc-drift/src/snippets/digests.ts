import { createHash } from 'node:crypto'
import { defineFacts, type Snapshot } from '@jidoka/core'
import { standsAlone } from '../code/declarations.js'
import { languageNamed } from '../code/language.js'
import { type Source, sourceOf } from '../code/source.js'
import { shapeOf } from './compare.js'

/** A declaration as a hash of its tokens. These are cached, so that a fence that holds costs no lexing. */
export type Digest = [name: string, hash: string]

export function digestsOf(source: Source): Digest[] {
  return source
    .declarations()
    .filter(standsAlone)
    .map(({ name, tokens }) => [
      name,
      createHash('sha256').update(shapeOf(tokens, source.language)).digest('base64').slice(0, 12),
    ])
}

const digestsOfFile = defineFacts({
  name: 'drift/digests',
  version: 1,
  extract: ({ text, extension }) => digestsOf(sourceOf(text, languageNamed(extension))),
})

/** The hashes of what a file declares under a name. */
export function hashesIn(snapshot: Snapshot, file: string, name: string): string[] {
  return (snapshot.facts(digestsOfFile, file) ?? []).filter(([other]) => other === name).map(([, hash]) => hash)
}

export function isDeclaredIn(snapshot: Snapshot, files: readonly string[], [, hash]: Digest): boolean {
  return files.some((file) => snapshot.facts(digestsOfFile, file)?.some(([, other]) => other === hash))
}
