// The declarations and files whose last user a change may have taken away, or never given.
import { type Change, childOf, folderOf, type Snapshot } from '@jidoka/core'
import { type Declaration, languageOf } from '@jidoka/syntax/languages'
import { isProduct } from '../source/kinds.js'
import { stemOf, wordsIn } from './mentions.js'

export interface Candidate extends Declaration {
  file: string
}

export function declarationsIn(snapshot: Snapshot, file: string): Candidate[] {
  const language = languageOf(file)
  return ((language && snapshot.facts(language.declarations, file)) || []).map((one) => ({ ...one, file }))
}

export function candidatesOf(change: Change): { declarations: Candidate[]; files: string[] } {
  const { base, head } = change
  const sources = change.files.filter(({ path }) => languageOf(path))
  const [befores, afters] = [sources.flatMap(({ before }) => before ?? []), sources.flatMap(({ after }) => after ?? [])]
  base.preload(befores)
  head.preload(afters)
  const [old, now] = [countsIn(base, befores), countsIn(head, afters)]
  const gained = [...now.keys()].filter((word) => !old.has(word))
  // One that is left may be the declaration.
  const lost = [...old].flatMap(([word, times]) => ((now.get(word) ?? 0) < Math.min(times, 2) ? word : []))
  const targets = lost.length === 0 ? [] : befores.flatMap((file) => reachedFrom(base, file))
  const reached = [...new Set(targets.flatMap((file) => change.pathAfter(file) ?? []))].filter(isProduct)
  const named = (words: readonly string[], files: readonly string[]): Candidate[] => {
    const wanted = new Set(words)
    const holders = files.filter((file) => wordsIn(head.peek(file)).some((word) => wanted.has(word)))
    return holders.flatMap((file) => declarationsIn(head, file)).filter(({ name }) => wanted.has(name))
  }
  head.preload(reached)
  const isDropped = (file: string): boolean =>
    !afters.some((other) => other !== file && head.peek(other)?.includes(stemOf(file)))
  const added = sources.flatMap(({ before, after }) => (before === undefined && after) || [])
  return {
    declarations: [...named(gained, afters.filter(isProduct)), ...named(lost, reached)],
    files: [...added, ...reached.filter((file) => !afters.includes(file) && isDropped(file))].filter(isProduct),
  }
}

function countsIn(snapshot: Snapshot, files: readonly string[]): Map<string, number> {
  const counts = new Map<string, number>()
  for (const file of files)
    for (const word of wordsIn(snapshot.peek(file))) counts.set(word, (counts.get(word) ?? 0) + 1)
  return counts
}

/** The files whose declarations a file can name: itself, those that it imports, and in Go the rest of its package. */
function reachedFrom(snapshot: Snapshot, file: string): string[] {
  const language = languageOf(file)
  const imported = ((language && snapshot.facts(language.imports, file)) || []).flatMap((one) => {
    const to = language?.resolve(snapshot, file, one)
    return to?.kind === 'file' ? (to.files ?? to.path) : []
  })
  const folder = folderOf(file)
  const siblings = language?.cycles === 'packages' ? snapshot.children(folder).map((name) => childOf(folder, name)) : []
  return [file, ...imported, ...siblings]
}
