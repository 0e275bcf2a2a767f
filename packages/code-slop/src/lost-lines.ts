import { createRequire } from 'node:module'
import type * as Diff from 'diff'

const require = createRequire(import.meta.url)

/** Past this many edited lines, only the totals are compared. */
const MAX_EDITS = 3000
const isCode = (line: string): boolean => /\w/.test(line) && !/^(?:\/\/|\/\*|\*|# )/.test(line)

/** The lines of code that an edit takes away where `line` now stands, and puts nowhere else in the file. */
export function linesLostAt(line: number, before: string, after: string): string[] {
  const { diffArrays } = require('diff') as typeof Diff
  const [old, now] = [before, after].map((text) => text.split('\n').map((each) => each.trim())) as [string[], string[]]
  const kept = new Set(now)
  const isLost = (each: string): boolean => isCode(each) && !kept.has(each)
  const parts = diffArrays(old, now, { maxEditLength: MAX_EDITS })
  if (parts === undefined) return old.length > now.length ? old.filter(isLost) : []

  // Lines without code, such as a closing brace, match anywhere and so do not end a hunk.
  let removed: string[] = []
  let reached = 0
  for (const part of parts) {
    if (part.removed) removed = removed.concat(part.value)
    else if (!part.added && part.value.some(isCode)) {
      if (reached + part.value.findIndex(isCode) >= line) break
      removed = []
    }
    if (!part.removed) reached += part.value.length
  }
  return removed.filter(isLost)
}
