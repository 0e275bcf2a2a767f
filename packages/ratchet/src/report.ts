import type { Change, Problem } from '@jidoka/core'

/** The line of a changed file that best shows a finding: one with the first of `hints` that occurs, new if possible. */
export function placeIn(change: Change, file: string, hints: readonly string[]): Problem['at'] {
  const lines = change.head.peek(file)?.split('\n') ?? []
  const before = change.base.peek(change.pathBefore(file) ?? file)?.split('\n') ?? []
  const old = new Set(before)
  const firstEdit = lines.findIndex((line, index) => line !== before[index])
  const candidates = [
    ...hints.map((hint) => lines.findIndex((line) => !old.has(line) && line.includes(hint))),
    lines.findIndex((line) => !old.has(line) && !/^\s*(?:#|\/\/|$)/.test(line)),
    firstEdit,
  ]
  return { line: (candidates.find((index) => index >= 0) ?? 0) + 1 }
}
