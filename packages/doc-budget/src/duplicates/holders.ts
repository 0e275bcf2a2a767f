import { type Context, groupBy, oncePer, type Snapshot } from '@jidoka/core'
import { byOriginality, isDerived, isOriginal } from './copies.js'
import { fingerprintsOf } from './prose.js'
import { eachWord, shinglesOf } from './tokens.js'

function originalsIn(context: Context): string[] {
  const { snapshot } = context
  return snapshot.files.filter((path) => isOriginal(path, snapshot) && context.judges(path)).sort(byOriginality)
}

const indexesOf = oncePer<Snapshot, Map<string, Map<number, string>>>(() => new Map())

/** The documents that come first among those that share a fingerprint with `path`. */
export function earlierHolders(path: string, context: Context): string[] {
  const { snapshot, root } = context
  const index = indexesOf(snapshot).get(root) ?? firstHolders(context)
  indexesOf(snapshot).set(root, index)
  const holders = new Set(snapshot.facts(fingerprintsOf, path)?.map((print) => index.get(print) ?? path))
  return [...holders].filter((holder) => holder !== path)
}

function firstHolders(context: Context): Map<number, string> {
  const index = new Map<number, string>()
  const written = originalsIn(context).filter((path) => !isDerived(context.snapshot, path))
  const prints = context.snapshot.factsOfAll(fingerprintsOf, written)
  for (const path of written) for (const print of prints.get(path) ?? []) if (!index.has(print)) index.set(print, path)
  return index
}

/** Short, since in the source the addresses of links break up a passage's words. */
const PROBE_WORDS = 5
const MIN_PROBES_FOUND = 12
/** Boilerplate in thousands of documents would otherwise compare each of them with all the others. */
const MAX_HOLDERS_OF_PROBE = 16

/** For each of some documents, those whose source has many phrases of its given passages. It parses nothing. */
export function likelyHolders(passages: ReadonlyMap<string, number[][]>, context: Context): (path: string) => string[] {
  const { snapshot } = context
  const probesOf = (path: string): number[] =>
    passages.get(path)?.flatMap((words) => shinglesOf(words, PROBE_WORDS)) ?? []
  const index = new Map([...passages.keys()].flatMap(probesOf).map((probe): [number, string[]] => [probe, []]))
  const originals = originalsIn(context)
  snapshot.preload(originals)
  // Documents that gained nothing go first, so that the limit never hides the older holder.
  for (const holder of originals.toSorted((a, b) => Number(passages.has(a)) - Number(passages.has(b)))) {
    const words: number[] = []
    eachWord(snapshot.peek(holder) ?? '', (word) => words.push(word))
    const found = new Set(shinglesOf(words, PROBE_WORDS).filter((probe) => index.has(probe)))
    if (found.size < MIN_PROBES_FOUND || isDerived(snapshot, holder)) continue
    for (const probe of found) {
      const holders = index.get(probe) ?? []
      if (holders.length < MAX_HOLDERS_OF_PROBE) holders.push(holder)
    }
  }
  return (path) => {
    const hits = probesOf(path).flatMap((probe) => index.get(probe) ?? [])
    return [...groupBy(hits, (holder) => holder)]
      .flatMap(([holder, { length }]) => (holder !== path && length >= MIN_PROBES_FOUND ? holder : []))
      .sort(byOriginality)
  }
}
