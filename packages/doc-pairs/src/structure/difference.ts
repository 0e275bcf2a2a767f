import { createRequire } from 'node:module'
import { groupBy, type Problem } from '@jidoka/core'
import type * as Diff from 'diff'
import type { Part } from '../page/outline.js'
import { haveSameHeadings, type Page, sectionAt } from '../page/page.js'
import { showPath } from '../pair/wording.js'

const require = createRequire(import.meta.url)

/** The unsuffixed page and one translation. */
export interface PagePair {
  source: Page
  translation: Page
}

/** Two parts that should be alike, or one that has no counterpart. */
export interface Difference<Kind extends Part = Part> {
  source?: Kind
  translation?: Kind
}

/** The cost of a diff grows with the square of this. */
const MAX_EDITS = 1000

export function diffLists<Item>(
  a: Item[],
  b: Item[],
  isEqual: (a: Item, b: Item) => boolean,
): Diff.ChangeObject<Item[]>[] {
  const { diffArrays } = require('diff') as typeof Diff
  return (
    diffArrays(a, b, { comparator: isEqual, maxEditLength: MAX_EDITS }) ?? [
      { value: a, count: a.length, removed: true, added: false },
      { value: b, count: b.length, removed: false, added: true },
    ]
  )
}

/** Where the headings differ, the whole page is one section. */
export function sectionNumbers({ source, translation }: PagePair): (page: Page, part: Part) => number {
  return haveSameHeadings(source, translation) ? (page, { line }) => sectionAt(page, line) : () => 0
}

/** The parts of the two pages, section by section. */
export function bySection<Kind extends Part>(
  pages: PagePair,
  a: readonly Kind[],
  b: readonly Kind[],
): [Kind[], Kind[]][] {
  const numberOf = sectionNumbers(pages)
  const [left, right] = [
    groupBy(a, (part) => numberOf(pages.source, part)),
    groupBy(b, (part) => numberOf(pages.translation, part)),
  ]
  return [...new Set([...left.keys(), ...right.keys()])].map((at) => [left.get(at) ?? [], right.get(at) ?? []])
}

export function zip<Kind extends Part>(a: readonly Kind[], b: readonly Kind[]): Difference<Kind>[] {
  return Array.from({ length: Math.max(a.length, b.length) }, (_, at) => ({ source: a[at], translation: b[at] }))
}

/** How two lists differ whose order matters. */
export function differInOrder<Kind extends Part>(a: Kind[], b: Kind[]): Difference<Kind>[] {
  if (a.length === b.length) return zip(a, b).filter(({ source, translation }) => source?.value !== translation?.value)
  const runs = diffLists(a, b, (x, y) => x.value === y.value)
  return runs.flatMap(({ value, added, removed }, at) => {
    if (removed) return zip(value, runs[at + 1]?.added ? (runs[at + 1]?.value ?? []) : [])
    return added && !runs[at - 1]?.removed ? zip([], value) : []
  })
}

/** What is left of two lists when equal parts cancel, in any order: a translation may turn a sentence round. */
export function cancel<Kind extends Part>(a: readonly Kind[], b: readonly Kind[]): [Kind[], Kind[]] {
  const waiting = groupBy(b, ({ value }) => value)
  const left = a.filter(({ value }) => waiting.get(value)?.shift() === undefined)
  return [left, [...waiting.values()].flat().sort((x, y) => x.line - y.line)]
}

/** A problem in the translation, with a line on both sides. A side that lacks the part gives its section's. */
export function locate(
  pages: PagePair,
  { source, translation }: Difference,
): Pick<Problem, 'file' | 'at'> & { there: string } {
  const across = (from: Page, part: Part | undefined, to: Page): number => {
    const at = sectionAt(from, part?.line ?? 1)
    return to.sections[Math.min(at, to.sections.length - 1)]?.line ?? 1
  }
  return {
    file: pages.translation.path,
    at: { line: translation?.line ?? across(pages.source, source, pages.translation) },
    there: `${showPath(pages.source.path)}:${source?.line ?? across(pages.translation, translation, pages.source)}`,
  }
}

/** `show` names a part, as in "a list of 3 bullets". */
export function describe<Kind extends Part>(
  pages: PagePair,
  difference: Difference<Kind>,
  show: (part: Kind) => string,
): Problem {
  const { there, ...place } = locate(pages, difference)
  const [theirs, ours] = [
    difference.source && show(difference.source),
    difference.translation && show(difference.translation),
  ]
  const [source, translation] = [showPath(pages.source.path), showPath(pages.translation.path)]
  const key = `${theirs ?? ''} | ${ours ?? ''}`
  if (theirs && ours) {
    const fix = `Correct whichever of ${translation}:${place.at?.line} and ${there} is out of date.`
    return { ...place, key, message: `This has ${ours}, where ${there} has ${theirs}.`, fix }
  }
  const message = theirs
    ? `This section lacks ${theirs}, which ${there} has.`
    : `This has ${ours}, which the section at ${there} lacks.`
  return {
    ...place,
    key,
    message,
    fix: `Add it to ${theirs ? translation : source}, or remove it from ${theirs ? source : translation} if it is out of date.`,
  }
}
