import { groupBy } from '../memo.js'
import { extensionOf, nameOf } from '../text/paths.js'
import { compareText } from '../text/quote.js'
import type { Snapshot } from './snapshot.js'

const MIN_SIMILARITY = 0.5
/** A file that keeps its name needs less in common. */
const MIN_SIMILARITY_OF_NAMESAKES = 0.3
/** A line in more deleted files than this says nothing about which one moved. */
const MAX_HOLDERS = 50

const SENTENCE_END = /\n|[.;] |。/
const PIECE = /.{1,64}/g

interface Candidate {
  from: string
  to: string
  score: number
}

/**
 * Pairs deleted files with added ones, as new path to old path. Git cannot do this for untracked files or in a partial
 * clone, and one method for all snapshots gives a hook and CI the same answer.
 */
export function findRenames(base: Snapshot, head: Snapshot, deleted: string[], added: string[]): Map<string, string> {
  const renames = new Map<string, string>()
  const taken = new Set<string>()
  const accept = (candidates: Candidate[]): void => {
    const ranked = candidates.map((candidate) => ({ ...candidate, likeness: pathLikeness(candidate) }))
    ranked.sort((a, b) => b.score - a.score || b.likeness - a.likeness || compareText(a.to + a.from, b.to + b.from))
    for (const { from, to } of ranked) {
      if (taken.has(from) || renames.has(to)) continue
      taken.add(from)
      renames.set(to, from)
    }
  }
  accept(identical(base, head, deleted, added))
  accept(
    similar(
      base,
      head,
      deleted.filter((path) => !taken.has(path)),
      added.filter((path) => !renames.has(path)),
    ),
  )
  return renames
}

function identical(base: Snapshot, head: Snapshot, deleted: string[], added: string[]): Candidate[] {
  const byContent = groupBy(deleted, (path) => base.entries.get(path)?.id)
  const byContentAndEnd = groupBy(deleted, (path) => `${base.entries.get(path)?.id} ${lastSegments(path)}`)
  return added.flatMap((to) => {
    const id = head.entries.get(to)?.id
    const sources = byContentAndEnd.get(`${id} ${lastSegments(to)}`) ?? byContent.get(id) ?? []
    return sources.slice(0, MAX_HOLDERS).map((from) => ({ from, to, score: 1 }))
  })
}

function similar(base: Snapshot, head: Snapshot, deleted: string[], added: string[]): Candidate[] {
  if (deleted.length === 0 || added.length === 0) return []
  base.preload(deleted)
  const sources = deleted.map((path) => ({ path, ...linesOf(base, path) }))
  const holders = groupBy(
    sources.flatMap((source) => [...source.lines].map((line) => ({ line, source }))),
    ({ line }) => line,
  )
  head.preload(added)
  return added.flatMap((to) => {
    const { lines, weight } = linesOf(head, to)
    const suspects = new Set(
      [...lines].flatMap((line) => {
        const holding = holders.get(line) ?? []
        return holding.length > MAX_HOLDERS ? [] : holding.map(({ source }) => source)
      }),
    )
    return [...suspects].flatMap((source) => {
      const needed = nameOf(source.path) === nameOf(to) ? MIN_SIMILARITY_OF_NAMESAKES : MIN_SIMILARITY
      const larger = Math.max(weight, source.weight)
      if (Math.min(weight, source.weight) < needed * larger) return []
      let shared = 0
      for (const line of source.lines) if (lines.has(line)) shared += line.length
      return shared >= needed * larger ? [{ from: source.path, to, score: shared / larger }] : []
    })
  })
}

/** The distinct lines of a file. Long ones are cut into sentences and pieces, so that an edit to a paragraph spares the rest. */
function linesOf(snapshot: Snapshot, path: string): { lines: Set<string>; weight: number } {
  const text = snapshot.peek(path) ?? ''
  const lines = new Set(text.split(SENTENCE_END).flatMap((line) => line.trim().match(PIECE) ?? []))
  let weight = 0
  for (const line of lines) weight += line.length
  return { lines, weight }
}

function lastSegments(path: string): string {
  return path.split('/').slice(-2).join('/')
}

/** How many segments two paths share, with a little extra for the same extension. */
function pathLikeness({ from, to }: Candidate): number {
  const segments = new Set(from.split('/'))
  const shared = to.split('/').filter((segment) => segments.has(segment)).length
  return shared + Number(nameOf(from) === nameOf(to)) + (extensionOf(from) === extensionOf(to) ? 0.5 : 0)
}
