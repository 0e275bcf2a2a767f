import { distance } from 'fastest-levenshtein'

/** The candidate most like `wanted`, ignoring letter case, if at most `tolerance` of its characters differ. */
export function nearest(wanted: string, candidates: Iterable<string>, tolerance = 0.4): string | undefined {
  const lowered = wanted.toLowerCase()
  let best: string | undefined
  let bestDistance = Infinity
  for (const candidate of candidates) {
    const allowed = Math.min(bestDistance - 1, tolerance * Math.max(wanted.length, candidate.length))
    if (Math.abs(candidate.length - wanted.length) > allowed) continue
    const edits = distance(lowered, candidate.toLowerCase())
    if (edits <= allowed) [best, bestDistance] = [candidate, edits]
  }
  return best
}
