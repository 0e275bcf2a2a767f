// The files that are worth parsing in the search for a function's copies.
import { memoize, once, type Snapshot } from '@jidoka/core'
import type { Print } from './prints.js'

/** A copy may take this many lines for each of the original's, and this many more. */
const [ROOM_FOR_LAYOUT, ROOM_FOR_COMMENTS] = [2, 20]

/** A near copy may lack some of a function's longest words, but hardly most of them. */
export function holdingAnchors(snapshot: Snapshot, prints: readonly Print[], files: readonly string[]): string[] {
  return snapshot
    .mentioning(
      prints.flatMap(({ anchors }) => anchors),
      files,
    )
    .filter((file) => {
      const text = snapshot.peek(file) ?? ''
      const lines = once(() => text.split('\n'))
      const linesWith = memoize((anchor) => lines().flatMap((line, at) => (line.includes(anchor) ? at : [])))
      return prints.some(({ anchors, lines: length }) => {
        const most = Math.floor(anchors.length / 2) + 1
        if (anchors.filter((anchor) => text.includes(anchor)).length < most) return false
        return areClose(anchors.map(linesWith), most, ROOM_FOR_LAYOUT * length + ROOM_FOR_COMMENTS)
      })
    })
}

/** Whether some stretch of that length holds a line from `most` of the lists. */
function areClose(lists: readonly (readonly number[])[], most: number, length: number): boolean {
  const latest = lists.map(() => -Infinity)
  const marks = lists.flatMap((lines, list) => lines.map((line) => ({ line, list }))).sort((a, b) => a.line - b.line)
  return marks.some(({ line, list }) => {
    latest[list] = line
    return latest.filter((other) => line - other <= length).length >= most
  })
}
