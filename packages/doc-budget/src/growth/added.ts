// What a change really adds: to a document, and to the code.
import { type Change, isVendored, memoize, oncePer } from '@jidoka/core'
import { isMarkdown } from '@jidoka/syntax/markdown'
import { instructsAgents } from '../agents/loads.js'
import { eachWord, shinglesOf } from '../duplicates/tokens.js'
import { countWords } from '../prose/count.js'

const NOT_CODE =
  /\.(?:txt|rst|adoc|mdc|svg|lock|sum)$|[-.]lock\.\w+$|(?:^|\/)(?:\.jidoka\/|jidoka\.json$|\.cursorrules$)/
const PHRASE_WORDS = 5

export function isCode(path: string): boolean {
  return !isMarkdown(path) && !NOT_CODE.test(path) && !isVendored(path)
}

/** The words in the lines of code that a change writes, counted no further than `enough`. */
export function wordsOfNewCode({ base, head, files }: Change, enough: number): number {
  const linesOf = (text = ''): string[] => text.split('\n').map((line) => line.trim())
  let words = 0
  for (const { before, after } of files) {
    if (after === undefined || !isCode(after)) continue
    const old = new Set(linesOf(before && base.peek(before)))
    words += countWords(
      linesOf(head.peek(after))
        .filter((line) => !old.has(line))
        .join('\n'),
    )
    if (words >= enough) return enough
  }
  return words
}

/** The spaces and dashes with which a formatter lines up the tables of a text. */
export function paddingIn(text = ''): number {
  const rows = text
    .split('\n')
    .filter((line) => line.includes('|'))
    .join('\n')
  return rows.length - rows.replace(/([ -])\1+/g, '$1').length
}

/** Of the text that is new in a document, the share that the change did not take out of another. */
export function writtenShare(path: string, change: Change): number {
  const { base, head } = change
  const moved = removedPhrases(change)(instructsAgents(path, head) ? 'instructions' : 'any')
  if (moved.size === 0) return 1
  const before = change.pathBefore(path)
  const old = new Set(phrasesOf(before && base.peek(before)))
  const added = phrasesOf(head.peek(path)).filter((phrase) => !old.has(phrase))
  // Each phrase that was taken out pays for one that is put in.
  const written = added.length - new Set(added.filter((phrase) => moved.has(phrase))).size
  return added.length === 0 ? 1 : written / added.length
}

/** Text that moves from a manual into instructions is new to every session, so those have a set of their own. */
const removedPhrases = oncePer(({ base, head, files }: Change) =>
  memoize((from) => {
    const edited = files.flatMap(({ before, after }) => (before && isMarkdown(before) ? { before, after } : []))
    base.preload(edited.map(({ before }) => before))
    const removed = edited.flatMap(({ before, after }) => {
      if (from === 'instructions' && !instructsAgents(before, base)) return []
      const kept = new Set(phrasesOf(after && head.peek(after)))
      return phrasesOf(base.peek(before)).filter((phrase) => !kept.has(phrase))
    })
    return new Set(removed)
  }),
)

function phrasesOf(text = ''): number[] {
  const words: number[] = []
  eachWord(text, (word) => words.push(word))
  return shinglesOf(words, PHRASE_WORDS)
}
