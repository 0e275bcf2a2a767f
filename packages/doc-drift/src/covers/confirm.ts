import { type Edit, excerpt, Refusal, type Snapshot } from '@jidoka/core'
import { isMarkdown } from '@jidoka/syntax/markdown'
import { excerptAt, explainPointer } from '../code/excerpt.js'
import { docsOf } from '../docs/kinds.js'
import { spanIn } from '../docs/place.js'
import { coveredNamesOf, markersOf, writeMarker } from './markers.js'
import { hashMeaning, parseStamp, stampOf } from './stamp.js'

/** The docs that have a `covers` marker. */
export function docsWithCovers(snapshot: Snapshot): string[] {
  return [...snapshot.factsOfAll(coveredNamesOf, docsOf(snapshot))]
    .filter(([doc, names]) => names.length > 0 && snapshot.facts(markersOf, doc)?.length)
    .map(([doc]) => doc)
}

/**
 * The edits that stamp a doc's `covers` markers with the code as it stands. A stamp that still holds is left alone.
 * Throws a `Refusal` if a marker points at nothing.
 */
export function stampCovers(snapshot: Snapshot, doc: string): Edit[] {
  const markers = isMarkdown(doc) ? (snapshot.facts(markersOf, doc) ?? []) : []
  return markers.flatMap(({ pointer, stamp, start, end }) => {
    const code = excerptAt(snapshot, doc, pointer)
    if (code) {
      const holds = stamp !== undefined && parseStamp(stamp)?.meaning === hashMeaning(code)
      return holds ? [] : { file: doc, start, end, text: writeMarker(pointer, stampOf(code, snapshot)) }
    }
    const { cause = `${excerpt(pointer)} is not tracked here`, replacement } =
      explainPointer({ snapshot }, doc, pointer) ?? {}
    const place = `${doc}:${spanIn(snapshot, doc, { start, end }).line}`
    const cure = replacement
      ? `Did you mean ${excerpt(replacement)}?`
      : 'Point it at the code that the section describes.'
    throw new Refusal(`The covers marker at ${place} cannot be stamped: ${cause}. ${cure}`)
  })
}
