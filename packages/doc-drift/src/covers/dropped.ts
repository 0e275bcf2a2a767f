import { type Change, excerpt, type Problem } from '@jidoka/core'
import { excerptAt, splitPointer } from '../code/excerpt.js'
import { outlineOf } from '../links/outline.js'
import { markersOf, withoutMarkers } from './markers.js'
import { hashMeaning } from './stamp.js'

/** The stamped markers that a change deletes, while their section and their code stay. */
export function droppedMarkers(doc: string, change: Change): Problem[] {
  const { base, head } = change
  const before = change.pathBefore(doc)
  if (before === undefined || base.entries.get(before)?.id === head.entries.get(doc)?.id) return []
  const kept = head.facts(markersOf, doc) ?? []
  const proseOf = (text = ''): string => withoutMarkers(text).replace(/\s+/g, '')

  return (base.facts(markersOf, before) ?? []).flatMap(({ pointer, stamp, section }) => {
    if (stamp === undefined || kept.some((other) => other.pointer === pointer || other.section === section)) return []
    if (section !== undefined && !head.facts(outlineOf, doc)?.headings.some((title) => title.trim() === section))
      return []
    const [old, code] = [excerptAt(base, before, pointer), excerptAt(head, doc, pointer)]
    if (!old || !code) return []
    const hasChanged = hashMeaning(old) !== hashMeaning(code)
    const place = section ? `the section "${excerpt(section, 60)}"` : 'this document'
    return {
      file: doc,
      key: `dropped #${splitPointer(pointer)[1]}`,
      target: code.file,
      message: `The marker for ${excerpt(pointer)} is gone from ${place}${hasChanged ? ', and that code has changed' : ''}.`,
      fix: 'Restore the marker if the text still describes that code, correct what is no longer true, and run `jidoka confirm` on the document.',
      doubtful: !hasChanged || proseOf(base.peek(before)) !== proseOf(head.peek(doc)),
    }
  })
}
