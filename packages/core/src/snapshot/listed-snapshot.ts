import { isUtf8 } from 'node:buffer'
import type { GitHistory } from '../git/history.js'
import { once, oncePer } from '../memo.js'
import { amend, type Amendments } from './amended.js'
import type { Blobs, Located } from './blobs.js'
import { entryOfBytes } from './disk.js'
import type { Listing, StoredEntry } from './entry.js'
import type { FactCache } from './fact-cache.js'
import { factKey, type Facts, type FactStore, type Outcome, runExtractor } from './facts.js'
import { gitignoreMatcher } from './gitignore.js'
import { searcher } from './search.js'
import type { PathKind, Snapshot } from './snapshot.js'
import { filesIn, symlinksIn, treeOf } from './tree.js'

/** A file, and what to extract from it. */
export type Work = readonly [path: string, wanted: readonly Facts<unknown>[]]

export interface Stores {
  blobs: Blobs
  facts: FactStore
  /** Set where results are kept between runs. */
  cache?: FactCache
  onProgress?(done: number, total: number, activity: string): void
}

/** Why a file could not be analysed, and which extractors tried. */
export interface Failure {
  reason: string
  extractors: Set<Facts<unknown>>
}

/** No file system takes a longer one, though a link or an import may spell it. */
const MAX_PATH_LENGTH = 4096

/** The files that one git call reads. */
const BATCH_SIZE = 200
const MANY_FILES = 30

export function inBatches<Item>(items: readonly Item[], size = BATCH_SIZE): Item[][] {
  return Array.from({ length: Math.ceil(items.length / size) }, (_, index) =>
    items.slice(index * size, (index + 1) * size),
  )
}

/** The one implementation of a snapshot: a listing, with contents and facts looked up by blob hash. */
export class ListedSnapshot implements Snapshot {
  /** The files that a rule asked for in vain. */
  readonly failures = new Map<string, Failure>()

  constructor(
    readonly entries: Listing,
    readonly history: GitHistory,
    readonly stores: Stores,
  ) {}

  readonly #tree = once(() =>
    treeOf(this.entries, (link) => {
      const target = this.stores.blobs.text(link)
      return typeof target === 'string' ? target : undefined
    }),
  )

  readonly #gitignore = gitignoreMatcher((path) => (this.entries.has(path) ? this.peek(path) : undefined))

  readonly #searcherOf = oncePer((facts: Facts<unknown>) => searcher(this.stores.blobs, facts.onlyWith ?? []))

  get files(): readonly string[] {
    return filesIn(this.entries)
  }

  get symlinks(): readonly string[] {
    return symlinksIn(this.entries)
  }

  /** This snapshot with some files replaced, or deleted by `null`. */
  with(files: Readonly<Record<string, string | null>>): ListedSnapshot {
    const entryOf = (text: string | null): StoredEntry | undefined =>
      text === null ? undefined : entryOfBytes(Buffer.from(text), this.stores.blobs.hash)
    return this.withEntries(new Map(Object.entries(files).map(([path, text]) => [path, entryOf(text)])))
  }

  /** The same, for files as another snapshot has them. */
  withEntries(amendments: Amendments): ListedSnapshot {
    return new ListedSnapshot(amend(this.entries, amendments), this.history, this.stores)
  }

  realPath(path: string): string | undefined {
    if (path.length > MAX_PATH_LENGTH) return undefined
    return this.entries.get(path)?.kind === 'file' ? path : this.#tree().realPath(path)
  }

  kindOf(path: string): PathKind | undefined {
    const real = this.realPath(path)
    if (real === undefined) return undefined
    const kind = this.entries.get(real)?.kind
    return kind === undefined ? 'folder' : kind === 'submodule' ? kind : 'file'
  }

  children(folder: string): readonly string[] {
    const real = this.realPath(folder)
    return real === undefined ? [] : this.#tree().namesIn(real)
  }

  isGitIgnored(path: string): boolean {
    return path.length <= MAX_PATH_LENGTH && (this.#gitignore(path) || this.#gitignore(`${path}/`))
  }

  text(path: string): string | undefined {
    const file = this.#locate(path)
    return file && this.#unwrap(file[0], this.#read(file))
  }

  peek(path: string): string | undefined {
    const file = this.#locate(path)
    const outcome = file && this.#read(file)
    return outcome && 'value' in outcome ? outcome.value : undefined
  }

  /** The lines of a text that are not UTF-8, byte for byte but without spaces, each with its number. */
  malformedLines(path: string): Map<string, number> {
    const file = this.#locate(path)
    const lines = (file && this.stores.blobs.malformedBytes(file))?.toString('latin1').split(/\r\n?|\n/) ?? []
    return new Map(
      lines.flatMap((line, at) =>
        isUtf8(Buffer.from(line, 'latin1')) ? [] : [[line.replace(/[ \t]/g, ''), at + 1] as const],
      ),
    )
  }

  facts<Value>(facts: Facts<Value>, path: string): Value | undefined {
    const file = this.#locate(path)
    return file && this.#extract(facts, file)
  }

  #extract<Value>(facts: Facts<Value>, file: Located, isOneOfMany = false): Value | undefined {
    const key = factKey(file[0], file[1].id)
    let outcome = this.stores.facts.get(facts, key) as Outcome<Value> | undefined
    if (outcome === undefined) {
      const text = facts.onlyWith && !this.#searcherOf(facts)(file) ? { value: '' } : this.#read(file)
      if (!('value' in text)) return this.#unwrap<Value>(file[0], text, facts)
      outcome = runExtractor(facts, file[0], text.value)
      // A word that was cut from a text keeps all of that text alive, and a copy does not.
      if (isOneOfMany && this.stores.blobs.mayForget)
        outcome = { ...outcome, ...(JSON.parse(JSON.stringify(outcome)) as Outcome<Value>) }
      this.stores.facts.set(facts, key, outcome)
    }
    return this.#unwrap(file[0], outcome, facts)
  }

  factsOfAll<Value>(facts: Facts<Value>, paths: readonly string[]): Map<string, Value> {
    const known = paths.map((path) => this.#known(facts, this.#locate(path)))
    const wanted = [facts]
    this.prepare(paths.filter((_, index) => !known[index]).map((path) => [path, wanted]))
    const found = new Map<string, Value>()
    paths.forEach((path, index) => {
      const outcome = known[index]
      const value = outcome && 'value' in outcome ? outcome.value : this.facts(facts, path)
      if (value !== undefined) found.set(path, value)
    })
    return found
  }

  #known<Value>(facts: Facts<Value>, file: Located | undefined): Outcome<Value> | undefined {
    return file && (this.stores.facts.get(facts, factKey(file[0], file[1].id)) as Outcome<Value> | undefined)
  }

  /** Runs extractors one file at a time, so that those of a file share its parse. */
  prepare(work: readonly Work[]): void {
    for (const batch of inBatches(this.pending(work))) {
      this.preload(batch.map(([path]) => path))
      for (const [path, wanted] of batch) {
        const file = this.#locate(path)
        if (file) for (const facts of wanted) this.#extract(facts, file, work.length > MANY_FILES)
      }
    }
  }

  /** The files of which something is not yet known. */
  pending(work: readonly Work[]): Work[] {
    return work.filter(([path, wanted]) => {
      const file = this.#locate(path)
      const key = file && factKey(file[0], file[1].id)
      return key !== undefined && wanted.some((facts) => !this.stores.facts.get(facts, key))
    })
  }

  preload(paths: readonly string[]): void {
    this.stores.blobs.load(paths.map((path) => this.#locate(path)).filter((file) => file !== undefined))
  }

  mentioning(needles: readonly string[], paths: readonly string[]): string[] {
    if (needles.length === 0) return []
    const holdsNeedle = searcher(this.stores.blobs, needles)
    return inBatches(paths).flatMap((batch) => {
      this.preload(batch)
      return batch.filter((path) => {
        const file = this.#locate(path)
        return file && holdsNeedle(file)
      })
    })
  }

  sizes(paths: readonly string[]): (number | undefined)[] {
    const entries = paths.map((path) => this.#locate(path)?.[1])
    const sizes = this.stores.blobs.sizes(entries.filter((entry) => entry !== undefined)).reverse()
    return entries.map((entry) => entry && sizes.pop())
  }

  #locate(path: string): Located | undefined {
    const direct = this.entries.get(path)
    if (direct?.kind === 'file') return [path, direct]
    const real = this.realPath(path)
    const entry = real === undefined ? undefined : this.entries.get(real)
    return real !== undefined && entry?.kind === 'file' ? [real, entry] : undefined
  }

  #read(file: Located): Outcome<string> {
    const text = this.stores.blobs.text(file)
    return typeof text === 'string' ? { value: text } : { unreadable: text.message }
  }

  #unwrap<Value>(path: string, outcome: Outcome<Value>, facts?: Facts<unknown>): Value | undefined {
    if ('value' in outcome) return outcome.value
    const failure = this.failures.get(path) ?? { reason: outcome.unreadable, extractors: new Set() }
    if (facts) failure.extractors.add(facts)
    this.failures.set(path, failure)
    return undefined
  }
}
