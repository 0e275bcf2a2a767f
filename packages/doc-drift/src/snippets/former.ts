import { type Change, memoize, oncePer, type Snapshot } from '@jidoka/core'
import { servesTests } from '@jidoka/syntax/languages'
import { indexByName } from '../code/declared.js'
import { isCode, languageOf } from '../code/language.js'
import { hashesIn } from './digests.js'
import { searchByOpening } from './openings.js'

/** A source file that a change edits or deletes, as the base had it. */
export interface FormerSource {
  file: string
  text: string
  /** Tests change often and are seldom shown, so one counts only for a doc that has one of the lines that it loses. */
  telltales?: string[]
}

const SHORTEST_QUOTE = 12

export const formerSourcesOf = oncePer(({ base, head, files }: Change): FormerSource[] => {
  const paths = files.flatMap(({ before, after }) =>
    before !== undefined && isCode(before) && base.entries.get(before)?.id !== head.entries.get(after ?? '')?.id
      ? before
      : [],
  )
  base.preload(paths)
  return paths.flatMap((file) => {
    const text = base.peek(file) ?? ''
    if (!servesTests(file)) return { file, text }
    const telltales = lostLines(text, head.peek(file) ?? '')
    return telltales.length === 0 ? [] : { file, text, telltales }
  })
})

function lostLines(before: string, after: string): string[] {
  if (after.includes(before)) return []
  const [old = [], now] = [before, after].map((text) => text.split('\n').map((line) => line.trim()))
  const kept = new Set(now)
  return old.filter((line) => line.length >= SHORTEST_QUOTE && !kept.has(line))
}

const alterations = oncePer((change: Change) => {
  const declaring = indexByName(
    change.base,
    formerSourcesOf(change).map(({ file }) => file),
  )
  return memoize((name) =>
    declaring(name).some((file) => {
      const after = change.pathAfter(file)
      if (after === undefined || languageOf(after) !== languageOf(file)) return true
      const [old, now] = [hashesIn(change.base, file, name), hashesIn(change.head, after, name)]
      // A nested declaration has no hash.
      return old.length === 0 || old.join() !== now.join()
    }),
  )
})

/** Whether a change may edit or remove some declaration of a name. */
export function mayAlterDeclaration(change: Change, name: string): boolean {
  return alterations(change)(name)
}

const linesIn = oncePer((snapshot: Snapshot) =>
  memoize(
    (doc) => new Set((snapshot.peek(doc) ?? '').split('\n').map((line) => line.replace(/^[\s>]+/, '').trimEnd())),
  ),
)

const searches = oncePer((change: Change) => searchByOpening(formerSourcesOf(change)))

/** Those that fences with these openings in a doc may be copies of, in the change's order. */
export function formerSourcesFor(change: Change, doc: string, openings: readonly string[]): FormerSource[] {
  const found = new Set(openings.flatMap(searches(change)))
  if (found.size === 0) return []
  return formerSourcesOf(change).filter(
    (source) => found.has(source) && (source.telltales?.some((line) => linesIn(change.head)(doc).has(line)) ?? true),
  )
}
