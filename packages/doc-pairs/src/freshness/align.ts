import type { Section } from '../page/outline.js'
import type { Page } from '../page/page.js'
import type { Entry } from '../pair/record.js'
import { type Digest, keysOf } from './hashes.js'

export type State = 'same' | 'changed' | 'added' | 'removed' | 'moved' | 'absent'

/** One section in one language, against what was confirmed. */
export interface Cell {
  page: Page
  state: State
  /** Undefined where it was removed, or is yet to be added. */
  section?: Section
  /** The section that it follows, or would. */
  previous?: Section
  hash?: string
}

/** One section in all languages. */
export interface Row {
  /** Undefined for a new section. */
  entry?: Entry
  cells: Cell[]
}

type Digester = (page: Page, section: Section) => Digest

interface Match {
  section: Section
  digest: Digest
  key: string | undefined
  entry?: Entry
  isSame?: boolean
}

export function isStale({ cells }: Row): boolean {
  return cells.some(({ state }) => state !== 'same')
}

export function hasChanged({ state }: Cell): boolean {
  return state !== 'same' && state !== 'absent'
}

/** Lines up the pages' sections with the confirmed entries, and so with one another, even where one gained a heading. */
export function align(pages: readonly Page[], entries: readonly Entry[], digestOf: Digester): Row[] {
  const keys = pages[0] ? keysOf(pages[0]) : []
  const matched = pages.map((page) => ({
    page,
    byRow: nameRows(matchSections(page, page.sections.length === keys.length ? keys : [], entries, digestOf)),
  }))
  const rowNames = new Set<Entry | string>([...entries, ...matched.flatMap(({ byRow }) => [...byRow.keys()])])

  const rows = [...rowNames].map((name): Row => {
    const entry = typeof name === 'string' ? undefined : name
    const cells = matched.map(({ page, byRow }): Cell => {
      const match = byRow.get(name)
      if (match === undefined) return { page, state: entry ? 'removed' : 'absent' }
      const state = match.isSame ? 'same' : entry ? 'changed' : 'added'
      return { page, state, section: match.section, hash: match.digest.hash }
    })
    return { entry, cells }
  })
  markMoves(rows)
  for (const row of rows) placeAbsentees(row, rows)
  return rows
}

/** From the surest evidence to the weakest: key and hash, the hash, the key, and the place. */
function matchSections(page: Page, keys: readonly string[], entries: readonly Entry[], digestOf: Digester): Match[] {
  const byKey = new Map(entries.map((entry) => [entry.key, entry]))
  const free = new Set(entries)
  const matches = page.sections.map((section, at): Match => ({
    section,
    digest: digestOf(page, section),
    key: keys[at],
  }))
  const claim = (isSame: boolean, find: (match: Match, at: number) => Entry | undefined): void =>
    matches.forEach((match, at) => {
      const entry = match.entry ? undefined : find(match, at)
      if (entry && free.delete(entry)) Object.assign(match, { entry, isSame })
    })
  const holds = ({ digest }: Match, { hashes }: Entry): boolean =>
    hashes[page.locale] === digest.hash || digest.variants().includes(hashes[page.locale] ?? '')
  const keyed = ({ key, section }: Match): Entry | undefined => byKey.get(section.depth === 0 ? '/' : (key ?? ''))

  claim(true, (match) => [keyed(match)].find((entry) => entry && holds(match, entry)))
  claim(true, (match) => (match.digest.isEmpty ? undefined : [...free].find((entry) => holds(match, entry))))
  claim(false, keyed)
  claim(false, ({ digest, section }, at) => {
    const previous = matches.slice(0, at).findLast(({ entry }) => entry)?.entry
    return digest.isEmpty || section.depth === 0 ? undefined : entries[previous ? entries.indexOf(previous) + 1 : 0]
  })
  return matches.filter(({ entry, digest }) => entry ?? !digest.isEmpty)
}

/** A section's row is its entry, or for a new one its place after the last confirmed one. */
function nameRows(matches: readonly Match[]): Map<Entry | string, Match> {
  let [anchor, distance] = ['', 0]
  return new Map(
    matches.map((match) => {
      if (match.entry) [anchor, distance] = [match.entry.key, 0]
      return [match.entry ?? (match.section.depth === 0 ? '/' : `${anchor} ${(distance += 1)}`), match]
    }),
  )
}

/** Sections that are each as confirmed, but no longer in the same order on all sides. */
function markMoves(rows: readonly Row[]): void {
  const kept = rows.filter((row) => !isStale(row))
  const orders = (kept[0]?.cells ?? []).map((_, side) =>
    kept.toSorted((a, b) => (a.cells[side]?.section?.start ?? 0) - (b.cells[side]?.section?.start ?? 0)),
  )
  const at = kept.findIndex((_, at) => orders.some((order) => order[at] !== orders[0]?.[at]))
  const side = orders.findIndex((order) => order[at] !== kept[at])
  const cell = orders[side]?.[at]?.cells[side]
  if (cell) cell.state = 'moved'
}

function placeAbsentees({ cells }: Row, rows: readonly Row[]): void {
  const shown = cells.findIndex(({ section }) => section)
  const start = cells[shown]?.section?.start ?? 0
  cells.forEach((cell, side) => {
    if (cell.section) return
    const earlier = rows.filter(({ cells }) => (cells[shown]?.section?.start ?? Infinity) < start)
    cell.previous = earlier.flatMap(({ cells }) => cells[side]?.section ?? []).sort((a, b) => b.start - a.start)[0]
  })
}
