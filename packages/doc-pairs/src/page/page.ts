import { extensionOf, folderOf, isUnreadable, joinPath } from '@jidoka/core'
import type { Corpus, Pair, Side } from '../pair/corpus.js'
import { type Outline, outlineOf, readOutline, type Section } from './outline.js'

/** One side, read. */
export interface Page extends Side, Outline {
  text: string
}

export function readPage({ snapshot }: Corpus, side: Side): Page | undefined {
  const outline = snapshot.facts(outlineOf, side.path)
  return (
    outline && {
      ...side,
      ...outline,
      // Most comparisons need only the outline.
      get text() {
        return snapshot.text(side.path) ?? ''
      },
    }
  )
}

/** The unsuffixed page and its translations, less those that are missing or unreadable. */
export function readPages(corpus: Corpus, { sides }: Pair): Page[] {
  corpus.snapshot.preload(sides.map(({ path }) => path))
  const pages = sides.map((side) => readPage(corpus, side))
  return pages[0] ? pages.filter((page) => page !== undefined) : []
}

/** For a translation's path: its pair, the unsuffixed page and its own. */
export function readPagePair(
  corpus: Corpus,
  path: string,
): { pair: Pair; source: Page; translation: Page } | undefined {
  const pair = corpus.sourceOf(path) === path ? undefined : corpus.pairOf(path)
  const side = pair?.sides.find((side) => side.path === path)
  if (!pair || !side) return undefined
  const [source, translation] = [readPage(corpus, pair.sides[0]), readPage(corpus, side)]
  return source && translation && { pair, source, translation }
}

/** A side as it was when it had another text. */
export function earlierPage({ locale, path }: Side, text: string): Page | undefined {
  try {
    return { locale, path, text, ...readOutline({ text, extension: extensionOf(path) }) }
  } catch (error) {
    if (isUnreadable(error)) return undefined
    throw error
  }
}

export function textOf({ text }: Page, { start, end }: Section): string {
  return text.slice(start, end)
}

/** The index of the section that holds a line. */
export function sectionAt({ sections }: Page, line: number): number {
  return sections.findLastIndex((section) => section.line <= line)
}

export function haveSameHeadings(a: Page, b: Page): boolean {
  return a.sections.length === b.sections.length && a.sections.every(({ depth }, at) => depth === b.sections[at]?.depth)
}

/** Where a link leads in the repository, and its query and fragment. Undefined for an address or a site's route. */
export function resolveLink({ path }: Side, url: string): { target: string; rest: string } | undefined {
  if (/^(?:[a-z][a-z\d+.-]*:|\/)/i.test(url)) return undefined
  const cut = url.search(/[?#]|$/)
  const target = cut === 0 ? path : joinPath(folderOf(path), decode(url.slice(0, cut)))
  return target === undefined ? undefined : { target, rest: url.slice(cut) }
}

export function decode(url: string): string {
  if (!url.includes('%')) return url
  try {
    return decodeURIComponent(url)
  } catch {
    // A lone percent sign stands for itself.
    return url
  }
}
