// A test may catch up with what a recent commit did to the source. Only words that the commit wrote or took out show that.
import { folderOf, isWithin, memoize, nameOf, once, type Snapshot } from '@jidoka/core'
import { type Term, walkTerms } from '../model/term.js'
import type { Check } from '../model/test.js'
import { languageOf, type Layout } from '../program/layout.js'
import { packageOf } from '../program/paths.js'
import { INERT, MANIFEST, without } from './edits.js'
import { wordsOf } from './words.js'

const WORD = /[\p{L}\p{N}]+(?:[_.-]{1,2}[\p{L}\p{N}]+)*/gu
const COMMENT = /^\s*(\/\/|\/\*|\{\/\*|\*|#\s)/
const MIN_WORD = 5
const MAX_WORDS = 20
/** A name of several parts, which no test shares with the source by chance. */
const COMPOUND = /^(?=.{10})\p{L}.*(\p{Ll}\p{Lu}|\p{L}[_.-]\p{L})/u

const wordsIn = (texts: readonly string[]): string[] => texts.flatMap((text) => text.match(WORD) ?? [])
const codeIn = (lines: readonly string[]): string[] => lines.filter((line) => !COMMENT.test(line))

export class EarlierEdits {
  constructor(
    private readonly base: Snapshot,
    private readonly layout: Layout,
  ) {}

  /** Whether source that `isReached` lately went from what one check expects to what the other does. */
  explain(before: Check, after: Check, isReached: (path: string) => boolean): boolean {
    const edits = this.#sourceEdits('').filter(({ path }) => isReached(path))
    if (edits.length === 0 || this.#isRecent(before, '')) return false
    const [had, has] = [spellingOf(before.constraint), spellingOf(after.constraint)]
    const [dropped, taken] = [without(had, has), without(has, had)]
    const [was, is] = [dropped, taken].map((words) => words.find((word) => /^\d+$/.test(word)))
    const [lost, gained] = [longestOf(dropped), longestOf(taken)]
    // One short text in place of another is explained only by the loss of the old one.
    const isExchanged = lost.length > 0 && had.length < MAX_WORDS
    return edits.some((edit) => {
      if (was !== undefined && is !== undefined && languageOf(edit.path) && swapsNumber(edit, was, is)) return true
      const [removed, added] = [edit.removedText(), edit.addedText()]
      return isOnlyIn(lost, removed, added) || (!isExchanged && isOnlyIn(gained, added, removed))
    })
  }

  /** Whether the source of a check's package lately lost the last use of a name that the check has in a string. */
  tookAway(check: Check): boolean {
    const { test, subject, constraint } = check
    const texts = [...wordsOf([subject, constraint])].filter((word) => word.startsWith('"'))
    const names = [...new Set(wordsIn(texts))].filter((word) => COMPOUND.test(word))
    if (names.length === 0) return false
    const folder = packageOf(folderOf(test.path), this.base)
    const edits = this.#sourceEdits(folder)
    const lost = names.filter((name) => edits.some((edit) => edit.removedText().includes(name))).slice(0, MAX_WORDS)
    return lost.length > 0 && !this.#isRecent(check, folder) && lost.some((name) => !this.#stands(folder)(name))
  }

  readonly #sourceEdits = memoize((folder) =>
    [...this.base.history.recentEdits(folder)].flatMap(([path, lines]) => {
      if (!this.layout.isSource(path) || INERT.test(path) || MANIFEST.test(nameOf(path))) return []
      const [removed, added] = [codeIn(lines.removed), codeIn(lines.added)]
      return {
        path,
        removed,
        added,
        removedText: once(() => removed.join('\n')),
        addedText: once(() => added.join('\n')),
      }
    }),
  )

  readonly #stands = memoize((folder) =>
    memoize((name) => {
      const sources = this.base.files.filter(
        (path) => isWithin(folder, path) && this.layout.isSource(path) && languageOf(path),
      )
      const users = this.base.mentioning([name], sources)
      return users.some((path) => codeIn(this.base.peek(path)?.split('\n') ?? []).some((line) => line.includes(name)))
    }),
  )

  /** A check as new as the edits may have been written to fail until the source is right. */
  #isRecent({ test, site }: Check, folder: string): boolean {
    const [firstLine = ''] =
      this.base
        .peek(site.path)
        ?.slice(...site.range)
        .split('\n', 1) ?? []
    const { added = [], removed = [] } = this.base.history.recentEdits(folder).get(test.path) ?? {}
    const countIn = (lines: readonly string[]): number => lines.filter((line) => line.includes(firstLine)).length
    return countIn(added) > countIn(removed)
  }
}

/** The words of an expectation, each as often as it is written. */
function spellingOf(constraint: Term): string[] {
  const texts: string[] = []
  walkTerms([constraint], ({ kind, name, value }) => {
    if (kind === 'literal') texts.push(String(value))
    else if (kind === 'regex' || kind === 'field') texts.push(name.replace(/\\[a-z]?/g, ' '))
  })
  return wordsIn(texts)
}

function longestOf(words: readonly string[]): string[] {
  const telling = words.filter((word) => Buffer.byteLength(word) >= MIN_WORD && !/^(false|undefined)$/.test(word))
  return telling.sort((a, b) => b.length - a.length).slice(0, MAX_WORDS)
}

const isOnlyIn = (words: readonly string[], text: string, other: string): boolean =>
  words.some((word) => text.includes(word) && !other.includes(word))

function swapsNumber(
  { removed, added }: Record<'removed' | 'added', readonly string[]>,
  was: string,
  is: string,
): boolean {
  const [number, lines] = [new RegExp(`(?<![\\w.])${was}(?![\\w.])`), new Set(added)]
  return removed.some((line) => number.test(line) && lines.has(line.replace(number, is)))
}
