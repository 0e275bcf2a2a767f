import { count, excerpt, groupBy, type Problem } from '@jidoka/core'
import type { Part } from '../page/outline.js'
import { haveSameHeadings, type Page } from '../page/page.js'
import { lineIn, proseOf } from '../page/prose.js'
import { showPath } from '../pair/wording.js'
import { bySection, locate, type PagePair } from '../structure/difference.js'
import { findersOf, type Occurrence } from './matcher.js'
import type { Term } from './terms.js'

/** A term is judged by its count only when it occurs this often, and its rendering at most a quarter as often. */
const OFTEN = 4
/** So many letters are taken to find a word in all its forms. */
const STEM_LENGTH = 4

export function compareTerms(pages: PagePair, terms: readonly Term[]): Problem[] {
  if (!haveSameHeadings(pages.source, pages.translation)) return []
  const { inSource, inTranslation } = findersOf(terms)
  const [theirs, ours] = [usesIn(pages.source, inSource), usesIn(pages.translation, inTranslation)]
  const banned = bySection(pages, theirs, ours).flatMap(([a, b]) => bannedRenderings(pages, terms, a, b))
  const [termUses, translationText] = [groupBy(theirs, ({ value }) => value), pages.translation.text.toLowerCase()]
  // A note narrows a term to one of its meanings, which a count cannot tell apart.
  const countable = terms.filter(({ term, rendering, notes }) => term === rendering || notes.length === 0)
  const uneven = countable
    .filter(({ term }) => !banned.some(({ key }) => key.startsWith(`${term} | `)))
    .flatMap((term) =>
      rareRendering(
        pages,
        term,
        termUses.get(term.term)?.filter(({ mayBeAName }) => !mayBeAName) ?? [],
        ours,
        translationText,
      ),
    )
  return [...banned, ...uneven, ...countable.flatMap((term) => rareTerm(pages, term, ours))]
}

function usesIn(page: Page, find: (text: string) => Occurrence[]): (Part & { mayBeAName: boolean })[] {
  return proseOf(page).flatMap((piece) =>
    find(piece.value).map(({ phrase, index, mayBeAName }) => ({
      mayBeAName,
      value: phrase,
      line: lineIn(piece, index),
    })),
  )
}

function bannedRenderings(pages: PagePair, terms: readonly Term[], theirs: Part[], ours: Part[]): Problem[] {
  const [termUses, uses] = [groupBy(theirs, ({ value }) => value), groupBy(ours, ({ value }) => value)]
  const countOf = (term: string): number => termUses.get(term)?.length ?? 0
  return terms.flatMap(({ term, rendering, avoid }) => {
    if (countOf(term) <= (uses.get(rendering)?.length ?? 0)) return []
    return avoid.flatMap((wrong) => {
      // It may be the right rendering of another term.
      const explained = terms
        .filter((other) => other.rendering === wrong)
        .reduce((sum, other) => sum + countOf(other.term), 0)
      const found = uses.get(wrong) ?? []
      if (found.length <= explained) return []
      const { there, ...place } = locate(pages, { source: termUses.get(term)?.[0], translation: found[0] })
      return {
        ...place,
        key: `${term} | ${wrong}`,
        message: `"${excerpt(wrong)}" stands where ${there} has "${excerpt(term)}", and the glossary says to avoid it.`,
        fix: `Write "${excerpt(rendering)}".`,
      }
    })
  })
}

function rareRendering(
  pages: PagePair,
  { term, rendering }: Term,
  theirs: Part[],
  ours: Part[],
  translationText: string,
): Problem[] {
  if (theirs.length < OFTEN) return []
  // Counted generously: inside longer words, and in code.
  const found = Math.max(
    translationText.split(rendering.toLowerCase()).length - 1,
    ours.filter(({ value }) => value === rendering).length,
  )
  if (found * OFTEN > theirs.length) return []
  const [lacking] = bySection(
    pages,
    theirs,
    ours.filter(({ value }) => value === rendering),
  ).find(([, b]) => b.length === 0) ?? [theirs]
  const { there, ...place } = locate(pages, { source: lacking[0] })
  return [
    {
      ...place,
      key: term,
      message: `${showPath(pages.source.path)} has "${excerpt(term)}" ${count(theirs.length, 'time')}, and this page has "${excerpt(rendering)}" ${count(found, 'time')}.`,
      fix: `Where it has the glossary's meaning, render it as "${excerpt(rendering)}". Start with ${there}.`,
    },
  ]
}

/** A rendering has many other sources than its term, so it counts only for a term strict enough to have bans. */
function rareTerm(pages: PagePair, { term, rendering, avoid }: Term, ours: Part[]): Problem[] {
  if (avoid.length === 0) return []
  const uses = ours.filter(({ value }) => value === rendering)
  if (uses.length < OFTEN || rendering.length < 2) return []
  const sourceText = pages.source.text.toLowerCase()
  if (
    term
      .toLowerCase()
      .split(/[\s-]+/)
      .every((word) => sourceText.includes(word.slice(0, STEM_LENGTH)))
  )
    return []
  const { there, ...place } = locate(pages, { translation: uses[0] })
  return [
    {
      ...place,
      key: `${rendering} alone`,
      message: `This page has "${excerpt(rendering)}" ${count(uses.length, 'time')}, and ${showPath(pages.source.path)} never has "${excerpt(term)}".`,
      fix: `Where that is what it means, write "${excerpt(term)}" in ${there}. Otherwise choose another word here.`,
    },
  ]
}
