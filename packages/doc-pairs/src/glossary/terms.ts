import { defineFacts, memoize, oncePer } from '@jidoka/core'
import { parseMarkdown, plainText, walkMarkdown } from '@jidoka/syntax/markdown'
import type { Corpus } from '../pair/corpus.js'
import type { GlossaryEntry } from '../settings.js'

/** One row of the glossary, for one translation. */
export interface Term {
  /** In the unsuffixed file's language. */
  term: string
  rendering: string
  avoid: string[]
  /** The other cells of a table's row, each with its header. */
  notes: string[]
}

const AVOID = /avoid|\bnot\b|don't|never|banned|forbidden|不要|不用|不译|勿|禁|避/i

/** Each table as rows of cells, its header first. */
export const tablesOf = defineFacts({
  name: 'pairs/tables',
  version: 1,
  extract(file) {
    const tables: string[][][] = []
    walkMarkdown(parseMarkdown(file), (node) => {
      if (node.type === 'table')
        tables.push(node.children.map((row) => row.children.map((cell) => plainText(cell).trim())))
    })
    return tables
  },
})

const termsByLocale = oncePer((corpus: Corpus) =>
  memoize((locale) => {
    const { defaultLocale, glossary } = corpus.settings
    const inline = [glossary]
      .flat()
      .flatMap((entry) => (typeof entry === 'string' ? [] : fromEntry(entry, defaultLocale, locale)))
    const tables = corpus.glossaries.flatMap((path) => corpus.snapshot.facts(tablesOf, path) ?? [])
    return [...inline, ...tables.flatMap((table) => fromTable(table, defaultLocale, locale))]
  }),
)

export function termsOf(corpus: Corpus, locale: string): Term[] {
  return termsByLocale(corpus)(locale)
}

function fromEntry(entry: GlossaryEntry, defaultLocale: string, locale: string): Term[] {
  const { [defaultLocale]: term, [locale]: rendering, avoid = [] } = entry
  if (typeof term !== 'string' || typeof rendering !== 'string') return []
  const banned = Array.isArray(avoid) ? avoid : Object.entries(avoid).find(([key]) => key === locale)?.[1]
  return [{ term, rendering, avoid: [banned ?? []].flat(), notes: [] }]
}

function fromTable([header = [], ...rows]: readonly string[][], defaultLocale: string, locale: string): Term[] {
  const [from, to] = [columnOf(header, defaultLocale), columnOf(header, locale)]
  if (from === -1 || to === -1) return []
  const bans = header.flatMap((title, at) => (AVOID.test(title) ? [at] : []))
  // With several such columns, each belongs to the language that it names or follows.
  const ban =
    bans.find((at) => wordsOf(header[at] ?? '').some((word) => namesOf(locale).includes(word))) ??
    bans.find((at) => at > to) ??
    bans[0] ??
    -1
  return rows.flatMap((cells) => {
    const [term, rendering] = [cells[from], cells[to]]
    const avoid = (cells[ban] ?? '').split(/[、，,;；]/).map((word) => word.trim())
    const notes = cells.flatMap((cell, at) =>
      cell && ![from, to, ...bans].includes(at) ? [`${header[at]}: ${cell}`] : [],
    )
    return term && rendering ? [{ term, rendering, avoid: avoid.filter((word) => /\p{L}/u.test(word)), notes }] : []
  })
}

export function columnOf(header: readonly string[], locale: string): number {
  const names = namesOf(locale)
  const exact = header.findIndex((title) => names.includes(title.toLowerCase()))
  if (exact !== -1) return exact
  return header.findIndex((title) => !AVOID.test(title) && wordsOf(title).some((word) => names.includes(word)))
}

function wordsOf(title: string): string[] {
  return title.toLowerCase().split(/[\s()（）]+/)
}

/** A locale's code, and its language's names in English, in Chinese and in itself. */
const namesOf = memoize((locale) => {
  const language = locale.split(/[-_]/)[0] ?? locale
  const names = ['en', 'zh', language].map(
    (reader) => new Intl.DisplayNames(reader, { type: 'language' }).of(language) ?? '',
  )
  const usual = { en: ['英文'], zh: ['简体中文', '繁體中文'], ja: ['日文'] }[language] ?? []
  return [locale, language, ...names, ...usual].map((name) => name.toLowerCase())
})
