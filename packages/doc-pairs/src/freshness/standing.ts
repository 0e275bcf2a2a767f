import type { Section } from '../page/outline.js'
import { earlierPage, type Page, readPages } from '../page/page.js'
import type { Corpus, Pair, Side } from '../pair/corpus.js'
import type { Entry, PairRecord } from '../pair/record.js'
import { align, isStale, type Row } from './align.js'
import { type Digest, isBlob, keysOf, sectionDigest, verbatimDigest } from './hashes.js'

/** How a pair stands against a record. */
export interface Standing {
  /** The sections that changed. */
  rows: Row[]
  /** Sides that the record does not know. */
  unrecorded: Side[]
  /** Sides that differ from a whole-file record where no section can be named. */
  changedSomewhere: Side[]
  /** The pages as they were confirmed, where a whole-file record leads to them. */
  confirmed?: Page[]
}

export function isFresh({ rows, unrecorded, changedSomewhere }: Standing): boolean {
  return rows.length + unrecorded.length + changedSomewhere.length === 0
}

export function standingOf(corpus: Corpus, pair: Pair, record: PairRecord): Standing {
  const present = pair.sides.filter(({ path }) => corpus.has(path))
  const unrecorded = present.filter(({ locale }) => !record.locales.includes(locale))
  const recorded = present.filter((side) => !unrecorded.includes(side))
  const fresh: Standing = { rows: [], unrecorded, changedSomewhere: [] }
  const recordedPages = (): Page[] => readPages(corpus, pair).filter(({ locale }) => record.locales.includes(locale))
  if (record.form === 'sections') {
    const pages = recordedPages()
    // Pages with nothing to hash have no entry, and so the record names no locale.
    if (record.entries.length === 0 && entriesOf(readPages(corpus, pair), digesterOf(corpus, pair.source)).length === 0)
      return { ...fresh, unrecorded: [] }
    return pages.length < 2
      ? fresh
      : { ...fresh, rows: align(pages, record.entries, digesterOf(corpus, pair.source)).filter(isStale) }
  }

  const hashes = record.entries[0]?.hashes ?? {}
  const changed = recorded.filter(({ path, locale }) => !isBlob(corpus, path, hashes[locale]))
  const pages = changed.length === 0 ? [] : recordedPages()
  if (pages.length < 2) return fresh
  const confirmed = pages.flatMap((page) => {
    if (!changed.some(({ path }) => path === page.path)) return page
    const text = corpus.snapshot.history.textOfBlob(hashes[page.locale] ?? '')
    return (text !== undefined && earlierPage(page, text)) || []
  })
  const isComparable =
    confirmed.length === pages.length &&
    confirmed.every(({ sections }) => sections.length === confirmed[0]?.sections.length)
  const rows = isComparable ? align(pages, entriesOf(confirmed, verbatimDigest), verbatimDigest).filter(isStale) : []
  return { ...fresh, rows, confirmed, changedSomewhere: rows.length > 0 ? [] : changed }
}

export function digesterOf(corpus: Corpus, source: string): (page: Page, section: Section) => Digest {
  return (page, section) => sectionDigest(corpus, page, section, source)
}

/** The entries that confirm pages with equal headings as they stand. */
export function entriesOf(pages: readonly Page[], digestOf: (page: Page, section: Section) => Digest): Entry[] {
  return (pages[0] ? keysOf(pages[0]) : []).flatMap((key, at) => {
    const digests = pages.flatMap((page) => {
      const section = page.sections[at]
      return section ? [{ locale: page.locale, ...digestOf(page, section) }] : []
    })
    const hashes = Object.fromEntries(digests.map(({ locale, hash }) => [locale, hash]))
    return digests.every(({ isEmpty }) => isEmpty) ? [] : [{ key, hashes }]
  })
}
