import { escapeRegExp, type Snapshot } from '@jidoka/core'
import { addToIndex } from '../model/knowledge.js'

/** The files that have any of some names, not counting where one is part of a longer name. */
export function mentioningWords(words: readonly string[], paths: readonly string[], snapshot: Snapshot): string[] {
  const whole = (word: string): string =>
    (/^\w/.test(word) ? '\\b' : '') + escapeRegExp(word) + (/\w$/.test(word) ? '\\b' : '')
  const found = snapshot.mentioning(words, paths)
  const pattern = new RegExp(found.length > 0 ? words.map(whole).join('|') : '')
  return found.filter((path) => pattern.test(snapshot.peek(path) ?? ''))
}

const WORD = /[\p{L}\p{N}\p{M}_$]+/gu

/** Finds the items whose text may hold a name, in time that does not grow with their number. */
export class WordIndex<Item> {
  readonly #byWord = new Map<string, Item[]>()

  add(item: Item, text: string): void {
    for (const word of new Set(['', ...(text.match(WORD) ?? [])])) addToIndex(this.#byWord, word, item)
  }

  /** In the order in which they were added. */
  candidatesFor(name: string): readonly Item[] {
    return this.#byWord.get(name.match(WORD)?.[0] ?? '') ?? []
  }
}
