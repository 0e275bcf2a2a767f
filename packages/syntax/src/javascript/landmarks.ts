import type * as Oxc from 'oxc-parser'

/** A word, and its first occurrence at or after `from`. */
interface Cursor {
  word: string
  from: number
  at: number
}

/** Tells which nodes hold any of some words. A walk that enters only those skips most of the tree. */
export class Landmarks {
  #cursors: Cursor[]

  constructor(
    private readonly text: string,
    words: readonly string[],
  ) {
    this.#cursors = words.map((word) => ({ word, from: 0, at: -1 }))
  }

  forget(words: readonly string[]): void {
    this.#cursors = this.#cursors.filter(({ word }) => !words.includes(word))
  }

  anyWithin({ start, end }: Oxc.Node): boolean {
    for (const cursor of this.#cursors) {
      if (cursor.at < start) {
        const at = this.text.indexOf(cursor.word, start)
        cursor.at = at === -1 ? this.text.length : at
        cursor.from = start
      } else if (start < cursor.from) {
        // The walk steps back inside a template literal. Only the stretch that was skipped needs a search.
        const at = this.text.slice(start, cursor.from + cursor.word.length).indexOf(cursor.word)
        if (at !== -1) cursor.at = start + at
        cursor.from = start
      }
      if (cursor.at < end) return true
    }
    return false
  }
}
