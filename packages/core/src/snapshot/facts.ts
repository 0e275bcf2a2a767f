import { isRefusal, isStackOverflow, isUnreadable, messageOf, Refusal } from '../errors.js'
import { extensionOf } from '../text/paths.js'

/** All that an extractor may depend on. It has no path, so that its result holds for the same content anywhere. */
export interface SourceFile {
  readonly text: string
  /** In lower case, with its dot. */
  readonly extension: string
}

/** An extractor: what is kept of one file. */
export interface Facts<Value> {
  /** Unique among all plugins: `prefix/name`. */
  readonly name: string
  /** Raise it when the result changes for the same input. Without one, the result is not kept between runs. */
  readonly version?: number
  /** A file that has none of these strings, or is unreadable, is given as empty. That spares decoding it. */
  readonly onlyWith?: readonly string[]
  /** Returns plain JSON data, which nobody may mutate. Throws `Unreadable` for a file that it cannot analyse. */
  extract(file: SourceFile): Value
}

const defined = new Map<string, Facts<unknown>>()

export function defineFacts<Value>(facts: Facts<Value>): Facts<Value> {
  defined.set(facts.name, facts)
  return facts
}

/** How a worker thread finds the extractor that the main thread means. */
export function factsNamed(name: string): Facts<unknown> | undefined {
  return defined.get(name)
}

export type Outcome<Value = unknown> = { value: Value } | { unreadable: string }

/** Outcomes of extractors, by extractor and then by blob hash and extension. */
export interface FactStore {
  get(facts: Facts<unknown>, key: string): Outcome | undefined
  set(facts: Facts<unknown>, key: string, outcome: Outcome): void
  /** Frees the memory of all other blobs. */
  retain(blobIds: ReadonlySet<string>): void
}

export function memoryFactStore(): FactStore {
  const stores = new Map<Facts<unknown>, Map<string, Outcome>>()
  return {
    get: (facts, key) => stores.get(facts)?.get(key),
    set: (facts, key, outcome) =>
      void stores.set(facts, (stores.get(facts) ?? new Map<string, Outcome>()).set(key, outcome)),
    retain(blobIds) {
      for (const outcomes of stores.values())
        for (const key of outcomes.keys()) if (!blobIds.has(key.split('.', 1)[0] ?? '')) outcomes.delete(key)
    },
  }
}

export function factKey(path: string, blobId: string): string {
  return blobId + extensionOf(path)
}

export function runExtractor<Value>(facts: Facts<Value>, path: string, text: string): Outcome<Value> {
  try {
    return { value: facts.extract({ text, extension: extensionOf(path) }) }
  } catch (error) {
    if (isUnreadable(error)) return { unreadable: error.message }
    if (isStackOverflow(error)) return { unreadable: 'nested too deeply' }
    if (isRefusal(error)) throw error
    throw new Refusal(`The extractor ${facts.name} crashed on ${path}: ${messageOf(error)}`, { cause: error })
  }
}
