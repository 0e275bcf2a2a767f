import type { Snapshot } from '@jidoka/core'
import { type Print, printsOf } from './prints.js'

export interface Located extends Print {
  file: string
}

/** The share of their shingles that two copies have in common. */
const LEAST_SHARED = 0.75
/** Short functions of one file are often siblings, such as two queries, so they must share more. */
const [SHORT, LEAST_SHARED_BY_SIBLINGS] = [120, 0.9]
/** Copies nearly always share one of their few smallest hashes. */
const KEYS = 4
/** From this many shingles on, a copy is worth merging even if it calls something else. */
const LONG = 200
/** Of a function's many copies, a few show that it is one. */
const MOST_COMPARED = 20

export function printsIn(snapshot: Snapshot, files: readonly string[]): Located[] {
  return [...snapshot.factsOfAll(printsOf, files)].flatMap(([file, prints]) =>
    prints.map((print) => ({ ...print, file })),
  )
}

/** Finds the copies of a function among others, in time that does not grow with their number. */
export class CopyIndex {
  readonly #byKey = new Map<number, Located[]>()

  constructor(prints: readonly Located[] = []) {
    for (const print of prints) this.add(print)
  }

  add(print: Located): void {
    for (const key of keysOf(print)) {
      const known = this.#byKey.get(key) ?? []
      if (known.length < MOST_COMPARED) this.#byKey.set(key, [...known, print])
    }
  }

  copiesOf(print: Located): Located[] {
    const near = new Set(keysOf(print).flatMap((key) => this.#byKey.get(key) ?? []))
    return [...near].filter((other) => areAlike(print, other) && !doOtherWork(print, other))
  }
}

function areAlike(one: Located, other: Located): boolean {
  const areSiblings = one.file === other.file && one.shingles.length < SHORT
  return similarityOf(one, other) >= (areSiblings ? LEAST_SHARED_BY_SIBLINGS : LEAST_SHARED)
}

/** Short functions of one shape that each name something which the other does not, as wrappers of two endpoints do. */
function doOtherWork(one: Print, other: Print): boolean {
  const hasOwn = (a: Print, b: Print): boolean => a.vocabulary.some((word) => !b.vocabulary.includes(word))
  return one.shingles.length < LONG && hasOwn(one, other) && hasOwn(other, one)
}

/** Neighbours in pairs, since a single hash may be that of a run which every function has. */
function keysOf({ shingles }: Print): number[] {
  return shingles.slice(0, KEYS).map((hash, at) => hash + 3 * (shingles[at + 1] ?? 0))
}

export function similarityOf(one: Print, other: Print): number {
  const known = new Set(one.shingles)
  const shared = other.shingles.filter((hash) => known.has(hash)).length
  return shared / (known.size + other.shingles.length - shared)
}
