// A test may catch up with what a recent commit did to the source.
import { type EditedLines, folderOf, isWithin, memoize, nameOf, once, type Snapshot } from '@jidoka/core'
import { textAt } from '../../affected/sides.js'
import { type Term, walkTerms } from '../../model/term.js'
import type { Check } from '../../model/test.js'
import { isText, spellingOf, type Token, tokensOf, without } from '../../model/tokens.js'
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
const MAX_FILES = 20
/** A stretch of a text this long is in no other text by chance. */
const STRETCH = 10
const MAX_STRETCHES = 60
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

  /** One of `paths` in which a text once read as the old value does, and now reads as the new one. */
  thatRewrote(values: readonly [Term, Term], paths: readonly string[]): string | undefined {
    const [had = [], has = []] = values.map(stretchesOf)
    const [dropped, taken] = [without(had, has).slice(0, MAX_STRETCHES), without(has, had).slice(0, MAX_STRETCHES)]
    const homes = this.base.mentioning(taken, paths.filter(this.layout.isSource)).slice(0, MAX_FILES)
    if (dropped.length === 0 || homes.length === 0) return undefined
    const rewrites = ({ removed, added }: EditedLines): boolean => {
      const [was, is] = [codeIn(removed), codeIn(added)]
      return (
        dropped.some((one) => was.includes(one) && !is.includes(one)) &&
        taken.some((one) => is.includes(one) && !was.includes(one))
      )
    }
    return this.base.history.editsTo(homes).some(rewrites) ? homes[0] : undefined
  }

  /** A source file that lost the last use of a name in `terms`: lately, or at any time if the test imports that file. */
  thatTookAway(check: Check, terms: readonly Term[], imported: readonly string[]): string | undefined {
    const compoundsIn = (tokens: readonly Token[]): string[] =>
      [...new Set(wordsIn(tokens))].filter((word) => COMPOUND.test(word)).slice(0, MAX_WORDS)
    const folder = packageOf(folderOf(check.test.path), this.base)
    const takesAway = (names: readonly string[], removed: string): boolean =>
      names.some((name) => removed.includes(name) && !this.#stands(folder)(name))
    const spelt = compoundsIn([...tokensOf([check.subject, check.constraint])].filter(isText))
    const lately = [LATEST, RECENT].flatMap((commits) => (spelt.length > 0 ? this.#since(check, commits, folder) : []))
    const found = lately.find(({ path, removed }) => languageOf(path) && takesAway(spelt, removed()))?.path
    const homes = imported.filter(this.layout.isSource).slice(0, MAX_FILES)
    if (found !== undefined || homes.length === 0) return found

    const names: string[] = []
    walkTerms(terms, ({ origin, name }) => origin && names.push(name))
    const missing = compoundsIn(names).filter((name) => this.base.mentioning([name], homes).length === 0)
    const edits = missing.length > 0 ? this.base.history.editsTo(homes) : []
    return edits.some(({ removed }) => takesAway(missing, codeIn(removed))) ? homes[0] : undefined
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

function stretchesOf(value: Term): string[] {
  const texts = [...tokensOf([value])].filter(isText).map((token) => spellingOf(token).slice(0, 5000))
  return texts.flatMap((text) =>
    Array.from({ length: text.length - STRETCH + 1 }, (_, at) => text.slice(at, at + STRETCH)),
  )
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
