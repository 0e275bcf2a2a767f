import { createRequire } from 'node:module'
import type * as Diff from 'diff'

const require = createRequire(import.meta.url)

/** Past this many edited lines, a lost line counts wherever it stood. */
const MAX_EDITS = 3000
const isCode = (line: string): boolean => /\w/.test(line) && !/^(?:\/\/|\/\*|\*|# )/.test(line)

/** The lines of code that an edit takes away where a line now stands, and puts nowhere else in the file. */
export type LostLines = (line: number) => string[]

export function lostLinesOf(before: string, after: string): LostLines {
  const { diffArrays } = require('diff') as typeof Diff
  const [old, now] = [before, after].map((text) => text.split('\n').map((each) => each.trim())) as [string[], string[]]
  const kept = new Set(now)
  const isLost = (each: string): boolean => isCode(each) && !kept.has(each)
  const parts = diffArrays(old, now, { maxEditLength: MAX_EDITS })
  if (parts === undefined) {
    const lost = old.filter(isLost)
    return () => lost
  }

  // Lines without code, such as a closing brace, match anywhere and so do not end a hunk.
  const hunks: { lastLine: number; lost: string[] }[] = []
  let lost: string[] = []
  let reached = 0
  for (const part of parts) {
    if (part.removed) lost = lost.concat(part.value.filter(isLost))
    else if (!part.added && part.value.some(isCode)) {
      hunks.push({ lastLine: reached + part.value.findIndex(isCode), lost })
      lost = []
    }
    if (!part.removed) reached += part.value.length
  }
  return (line) => hunks.find(({ lastLine }) => lastLine >= line)?.lost ?? lost
}
