// A test may catch up with what a recent commit did to the source.
import { folderOf, isWithin, memoize, nameOf, once, type Snapshot } from '@jidoka/core'
import { textAt } from '../../affected/sides.js'
import { type Term, walkTerms } from '../../model/term.js'
import type { Check } from '../../model/test.js'
import { isText, tokensOf, without } from '../../model/tokens.js'
import { languageOf, type Layout } from '../../program/layout.js'
import { packageOf } from '../../program/paths.js'
import { MANIFEST } from './edits.js'

/** A red build is mostly mended within this many commits. */
const LATEST = 2
const RECENT = 20
const WORD = /[\p{L}\p{N}]+(?:[_.-]{1,2}[\p{L}\p{N}]+)*/gu
const COMMENT = /^\s*(\/\/|\/\*|\{\/\*|\*|#\s)/
const MIN_WORD = 5
const MAX_WORDS = 20
/** A name of several parts, which no test shares with the source by chance. */
const COMPOUND = /^(?=.{10})\p{L}.*(\p{Ll}\p{Lu}|\p{L}[_.-]\p{L})/u

const wordsIn = (texts: readonly string[]): string[] => texts.flatMap((text) => text.match(WORD) ?? [])
const codeIn = (lines: readonly string[]): string => lines.filter((line) => !COMMENT.test(line)).join('\n')

interface PastEdit {
  readonly path: string
  readonly removed: () => string
  readonly added: () => string
}

export class RecentEdits {
  constructor(
    private readonly base: Snapshot,
    private readonly layout: Layout,
  ) {}

  /** A source file whose code the latest commits changed. */
  thatJustChanged(check: Check | undefined, isReached: (path: string) => boolean): string | undefined {
    const edits = this.#since(check, LATEST, '')
    return edits.find(({ path, removed, added }) => languageOf(path) && isReached(path) && removed() !== added())?.path
  }

  /** A source file that lately went from one expected value to the other. */
  thatExchanged(
    check: Check | undefined,
    values: readonly [Term, Term],
    isReached: (path: string) => boolean,
  ): string | undefined {
    const [had = [], has = []] = values.map(wordsOf)
    const [dropped, taken] = [without(had, has), without(has, had)]
    const [was, is] = [dropped, taken].map((words) => words.find((word) => /^\d+$/.test(word)))
    // One short text in place of another is explained only by the loss of the old one.
    const isExchanged = longestOf(dropped).length > 0 && had.length < MAX_WORDS
    const follows = (edit: PastEdit): boolean => {
      const [removed, added] = [edit.removed(), edit.added()]
      const [loses, gains] = [isOnlyIn(dropped, removed, added), isOnlyIn(taken, added, removed)]
      const swaps = was !== undefined && is !== undefined && languageOf(edit.path) && swapsNumber(edit, was, is)
      return (loses && gains) || ((loses || (gains && !isExchanged) || swaps === true) && isReached(edit.path))
    }
    return (this.#since(check, LATEST, '').find(follows) ?? this.#since(check, RECENT, '').find(follows))?.path
  }

  /** A source file of the check's package that lately lost the last use of a name which the check has in a string. */
  thatTookAway(check: Check): string | undefined {
    const words = wordsIn([...tokensOf([check.subject, check.constraint])].filter(isText))
    const names = [...new Set(words)].filter((word) => COMPOUND.test(word)).slice(0, MAX_WORDS)
    if (names.length === 0) return undefined
    const folder = packageOf(folderOf(check.test.path), this.base)
    const isGone = ({ path, removed }: PastEdit): boolean =>
      languageOf(path) !== undefined && names.some((name) => removed().includes(name) && !this.#stands(folder)(name))
    return (this.#since(check, LATEST, folder).find(isGone) ?? this.#since(check, RECENT, folder).find(isGone))?.path
  }

  /** None for a check as new as the edits, which may have been written to fail until the source is right. */
  #since(check: Check | undefined, commits: number, folder: string): readonly PastEdit[] {
    if (check === undefined) return this.#edits(`${commits}`)(folder)
    const { test, site } = check
    const [firstLine = ''] = textAt(this.base, site).split('\n', 1)
    const { added = [], removed = [] } = this.base.history.recentEdits(folder, commits).get(test.path) ?? {}
    const countIn = (lines: readonly string[]): number => lines.filter((line) => line.includes(firstLine)).length
    return countIn(added) > countIn(removed) ? [] : this.#edits(`${commits}`)(folder)
  }

  readonly #edits = memoize((commits) =>
    memoize((folder) =>
      [...this.base.history.recentEdits(folder, Number(commits))].flatMap(([path, lines]): PastEdit | [] =>
        this.layout.isSource(path) && !MANIFEST.test(nameOf(path))
          ? { path, removed: once(() => codeIn(lines.removed)), added: once(() => codeIn(lines.added)) }
          : [],
      ),
    ),
  )

  readonly #stands = memoize((folder) =>
    memoize((name) => {
      const sources = this.base.files.filter(
        (path) => isWithin(folder, path) && this.layout.isSource(path) && languageOf(path),
      )
      const users = this.base.mentioning([name], sources)
      return users.some((path) => codeIn(this.base.peek(path)?.split('\n') ?? []).includes(name))
    }),
  )
}

/** The words of an expectation, each as often as it is written. */
function wordsOf(constraint: Term): string[] {
  const texts: string[] = []
  walkTerms([constraint], ({ kind, name, value }) => {
    if (kind === 'literal') texts.push(String(value))
    else if (kind === 'regex' || kind === 'field') texts.push(name.replace(/\\[a-z]?/g, ' '))
  })
  return wordsIn(texts)
}

function longestOf(words: readonly string[]): string[] {
  const telling = words.filter((word) => Buffer.byteLength(word) >= MIN_WORD && !/^(false|undefined)$/.test(word))
  return [...new Set(telling)].sort((a, b) => b.length - a.length).slice(0, MAX_WORDS)
}

const isOnlyIn = (words: readonly string[], text: string, other: string): boolean =>
  longestOf(words).some((word) => text.includes(word) && !other.includes(word))

function swapsNumber({ removed, added }: PastEdit, was: string, is: string): boolean {
  const [number, lines] = [new RegExp(`(?<![\\w.])${was}(?![\\w.])`), new Set(added().split('\n'))]
  return removed()
    .split('\n')
    .some((line) => number.test(line) && lines.has(line.replace(number, is)))
}
