import { createRequire } from 'node:module'
import { count, excerpt } from '@jidoka/core'
import type * as Diff from 'diff'

const require = createRequire(import.meta.url)

const MAX_LINES = 12
/** The cost of a diff grows with the square of this. */
const MAX_EDITS = 500

/** Runs of lines that are kept, removed or added, whatever their indentation and closing separator. */
export function diffLines(before: string, after: string): Diff.ChangeObject<string[]>[] {
  const { diffArrays } = require('diff') as typeof Diff
  const [old, now] = [before.split('\n'), after.split('\n')]
  const bare = (line: string): string => line.trim().replace(/[;,]$/, '')
  const comparator = (a: string, b: string): boolean => bare(a) === bare(b)
  return (
    diffArrays(old, now, { comparator, maxEditLength: MAX_EDITS }) ?? [
      { value: old, count: old.length, removed: true, added: false },
      { value: now, count: now.length, removed: false, added: true },
    ]
  )
}

/** The lines that differ, marked `-` and `+`, each on a line of its own. Comments show only if nothing else differs. */
export function showDiff(before: string, after: string): string {
  const changed = diffLines(before, after).flatMap(({ value, added, removed }) =>
    added || removed
      ? value.filter((line) => line.trim()).map((line) => `${added ? '+' : '-'} ${excerpt(line, 140)}`)
      : [],
  )
  const code = changed.filter((line) => !/^. (?:\/\/|\/\*|\*(?: |\/|$)|# )/.test(line))
  const lines = code.length > 0 ? code : changed
  const shown = ['-', '+'].flatMap((sign) =>
    lines.flatMap((line, at) => (line[0] === sign ? at : [])).slice(0, MAX_LINES / 2),
  )
  const rest = lines.length > shown.length ? [`… and ${count(lines.length - shown.length, 'more line')}`] : []
  return [...lines.filter((_, at) => shown.includes(at)), ...rest].map((line) => `\n${line}`).join('')
}
