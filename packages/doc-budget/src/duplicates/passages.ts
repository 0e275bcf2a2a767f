import { shinglesOf } from './tokens.js'

/** A run of words, by index. */
export interface Stretch {
  start: number
  length: number
}

/** The runs of at least `least` words that `other` has too, with where they start there. */
export function sharedStretches(
  words: readonly number[],
  other: readonly number[],
  least: number,
): (Stretch & { otherStart: number })[] {
  const starts = new Map(shinglesOf(other, least).map((shingle, index) => [shingle, index]))
  const shingles = shinglesOf(words, least)
  const shared = []
  for (let start = 0; start < shingles.length; start += 1) {
    const otherStart = starts.get(shingles[start] ?? 0)
    if (otherStart === undefined) continue
    let length = 0
    while (start + length < words.length && words[start + length] === other[otherStart + length]) length += 1
    if (length < least) continue
    shared.push({ start, length, otherStart })
    start += length - 1
  }
  return shared
}

/** So many words in a row are taken to be kept from the earlier text, not written again by chance. */
const KEPT_RUN = 8

/** The runs of at least `least` words that an edit put in. */
export function addedStretches(words: readonly number[], before: readonly number[], least: number): Stretch[] {
  const added: Stretch[] = []
  let start = 0
  for (const kept of [...sharedStretches(words, before, KEPT_RUN), { start: words.length, length: 0 }]) {
    if (kept.start - start >= least) added.push({ start, length: kept.start - start })
    start = kept.start + kept.length
  }
  return added
}

export function overlap(a: Stretch, b: Stretch): number {
  return Math.max(0, Math.min(a.start + a.length, b.start + b.length) - Math.max(a.start, b.start))
}
