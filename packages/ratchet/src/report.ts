import { createHash } from 'node:crypto'
import { type Change, excerpt, inWords, type Problem } from '@jidoka/core'

export const ASK = 'If the person asked for exactly this, stop and give them this finding.'

/** Stands for a long list in a key, so that a waiver covers that list and no longer one. */
export function digestOf(items: readonly string[]): string {
  return createHash('sha256').update(items.toSorted().join('\n')).digest('hex').slice(0, 12)
}

export function nameFiles(paths: readonly string[]): string {
  return inWords(
    paths.map((path, index) => (index < 4 ? excerpt(path) : path)),
    'and',
    3,
  )
}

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

/** One problem for each file and key, the surest of its kind. */
export function distinct(problems: readonly Problem[]): Problem[] {
  const kept = new Map<string, Problem>()
  for (const problem of problems) {
    const identity = `${problem.file}\0${problem.key}`
    const known = kept.get(identity)
    if (!known || (known.doubtful && !problem.doubtful)) kept.set(identity, problem)
  }
  return [...kept.values()]
}
