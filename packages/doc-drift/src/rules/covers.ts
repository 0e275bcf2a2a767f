import { type Context, defineRule, excerpt, nameOf, type Problem } from '@jidoka/core'
import { showDiff } from '../code/diff.js'
import { type Excerpt, excerptAt, excerptOf, explainPointer, splitPointer } from '../code/excerpt.js'
import { sourceOf } from '../code/source.js'
import { droppedMarkers } from '../covers/dropped.js'
import { coveredNamesOf, type Marker, markersOf, writeMarker } from '../covers/markers.js'
import { hashMeaning, parseStamp, type Stamp } from '../covers/stamp.js'
import { currentDocsOf, isHistorical, mayBeCurrent } from '../docs/kinds.js'
import { canReplace } from '../docs/markup.js'
import { spanIn } from '../docs/place.js'

const retries = (limit: number): string => `export const RETRIES = ${limit}\n`
const section = (meaning: string, times: string): string =>
  `# Retries\n\n<!-- covers: src/retry.ts#RETRIES v1:${meaning} -->\n\nA request is tried ${times} times.\n`

export const covers = defineRule({
  id: 'drift/covers',
  level: 'error',
  summary: 'The code that a section covers has changed since someone last confirmed the section.',
  why: 'Prose about behaviour cannot be checked by a tool, so it stays true only if it is reread when the code changes.',
  details: `Mark a section with \`<!-- covers: PATH#Symbol -->\`, or \`<!-- covers: PATH -->\` for a whole file, and run
\`jidoka confirm DOC\` to stamp the marker with a hash of the code. One marker may list several pointers. In MDX, write
\`{/* covers: PATH */}\`.

Comments, layout, separators and the kind of quotes do not count as a change, nor does other code in the same file.
Symbols are found in JavaScript, TypeScript, Python, Go, Rust and Java; a member is \`Class.method\`. A marker that points
at nothing is an error, and one that was never stamped is a warning. To delete a marker from a section that stays is a
warning, and an error if the same change edits its code and nothing else in the document.`,
  example: {
    base: { 'src/retry.ts': retries(3), 'README.md': section('2a9699241069', 'three') },
    failing: { 'src/retry.ts': retries(5) },
    passing: { 'src/retry.ts': retries(5), 'README.md': section('54cc1485a98c', 'five') },
  },

  selects: mayBeCurrent,
  facts: [markersOf],
  exempts: isHistorical,
  affected({ head, files }, context) {
    const names = new Set(files.flatMap(({ before }) => (before === undefined ? [] : nameOf(before))))
    if (names.size === 0) return []
    return [...head.factsOfAll(coveredNamesOf, currentDocsOf(context))]
      .filter(([, covered]) => covered.some((name) => names.has(name)))
      .map(([doc]) => doc)
  },
  checkFile(doc, context) {
    const problems = (context.snapshot.facts(markersOf, doc) ?? []).flatMap((marker) => {
      const problem = judge(doc, marker, context)
      return problem ? { file: doc, at: spanIn(context.snapshot, doc, marker), ...problem } : []
    })
    return context.change ? [...problems, ...droppedMarkers(doc, context.change)] : problems
  },
})

function judge(doc: string, marker: Marker, context: Context): Omit<Problem, 'file'> | undefined {
  const { pointer, start, end } = marker
  const [path, part] = splitPointer(pointer)
  const section = marker.section ? `the section "${excerpt(marker.section, 60)}"` : 'this document'
  const confirm = `run \`jidoka confirm ${/^[\w./-]+$/.test(doc) ? doc : `'${doc.replaceAll("'", "'\\''")}'`}\``
  const code = excerptAt(context.snapshot, doc, pointer)
  if (!code) {
    const dead = explainPointer(context, doc, pointer)
    if (!dead) return undefined
    const { cause, replacement, isCertain } = dead
    return {
      key: `dead ${nameOf(path)}#${part}`,
      message: `The marker of ${section} points at nothing: ${cause}.`,
      fix: `Point it at ${replacement ? excerpt(replacement) : 'the code that the text describes'}, reread ${section}, and ${confirm}.`,
      // A marker quotes a pointer that has spaces.
      ...(isCertain &&
        replacement &&
        canReplace(`${pointer} `, replacement) && {
          edits: [{ start, end, text: writeMarker(replacement, marker.stamp) }],
        }),
    }
  }

  const written = marker.stamp ?? formerStamp(doc, pointer, context)
  const stamp = written === undefined ? undefined : parseStamp(written)
  if (!stamp || (marker.stamp === undefined && stamp.meaning === hashMeaning(code))) {
    const isLater = marker.stamp !== undefined
    return {
      key: `unread #${part}`,
      target: code.file,
      message: `The marker for ${excerpt(pointer)} ${isLater ? 'was stamped by a later release of jidoka' : 'has no stamp'}, so it guards nothing.`,
      fix: isLater ? 'Upgrade jidoka.' : `Check that ${section} is true of that code, then ${confirm}.`,
      doubtful: true,
    }
  }
  if (stamp.meaning === hashMeaning(code)) return undefined
  const confirmed = confirmedCode(doc, pointer, stamp, code, context)
  return {
    key: `stale #${part}`,
    target: code.file,
    message: `${excerpt(pointer)} has changed since ${section} was confirmed.`,
    fix: `Reread ${section}, correct what is no longer true, then ${confirm}.${confirmed ? ` The change:${showDiff(confirmed.text, code.text)}` : ''}`,
  }
}

/** Deleting a stamp does not answer it. */
function formerStamp(doc: string, pointer: string, { change }: Context): string | undefined {
  const before = change?.pathBefore(doc)
  const markers = before === undefined ? undefined : change?.base.facts(markersOf, before)
  return markers?.find((marker) => marker.pointer === pointer)?.stamp
}

function confirmedCode(
  doc: string,
  pointer: string,
  stamp: Stamp,
  now: Excerpt,
  context: Context,
): Excerpt | undefined {
  const { snapshot, change } = context
  const inBase = change && excerptAt(change.base, change.pathBefore(doc) ?? doc, pointer)
  if (inBase && hashMeaning(inBase) === stamp.meaning) return inBase
  const text = stamp.blob === undefined ? undefined : snapshot.history.textOfBlob(stamp.blob)
  if (text !== undefined) return excerptOf(now.file, sourceOf(text, now.source.language), splitPointer(pointer)[1])
  return inBase?.text === now.text ? undefined : inBase
}
