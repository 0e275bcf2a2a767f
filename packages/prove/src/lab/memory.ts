import { createHash } from 'node:crypto'
import { mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import type { Snapshot } from '@jidoka/core'
import { differingPaths, type ListedSnapshot, type Repository } from '@jidoka/core/engine'

const MAX_BYTES = 8 * 2 ** 20
/** Results also depend on what no hash covers, such as a database or the date. */
const MAX_AGE_MS = 24 * 3_600_000

export const digestOf = (value: unknown): string => createHash('sha256').update(JSON.stringify(value)).digest('hex')

/** Names a version of the project by its base commit and the blob hashes that differ from it. */
export function versionOf(world: Snapshot, base: Snapshot): string {
  const paths = differingPaths(base.entries, world.entries).sort()
  return digestOf([(base as ListedSnapshot).history.revision, paths.map((path) => [path, world.entries.get(path)?.id])])
}

export const proofFolderOf = (repository: Repository): string =>
  join(repository.requireGit().commonDir, 'jidoka', 'proof')

type Entry = [key: string, { at: number; value: unknown }]

/**
 * Results of earlier runs, in one file in the git directory. It is read before any test starts and replaced whole after
 * the last has ended, so nothing that a test writes there is ever read.
 */
export class Memory {
  readonly #file: string | undefined
  readonly #entries: Map<string, Entry[1]>

  /** `build` names the running code. Without it, nothing is read or kept. */
  constructor(
    repository: Repository,
    private readonly build: string | undefined,
  ) {
    this.#file = build === undefined ? undefined : join(proofFolderOf(repository), 'runs.json')
    this.#entries = new Map(this.#read().filter(([, { at }]) => Date.now() - at < MAX_AGE_MS))
  }

  #read(): Entry[] {
    try {
      const { build, entries } = JSON.parse(readFileSync(this.#file ?? '', 'utf8')) as {
        build: string
        entries: Entry[]
      }
      return build === this.build ? entries : []
    } catch {
      // A cache that is missing or damaged only costs time.
      return []
    }
  }

  recall<Value>(key: string): Value | undefined {
    return this.#entries.get(key)?.value as Value | undefined
  }

  remember(key: string, value: unknown): void {
    this.#entries.delete(key)
    this.#entries.set(key, { at: Date.now(), value })
  }

  forgetAll(): void {
    this.#entries.clear()
  }

  save(): void {
    if (this.#file === undefined) return
    let size = 0
    const newest = [...this.#entries].reverse().filter((entry) => (size += JSON.stringify(entry).length) <= MAX_BYTES)
    try {
      mkdirSync(dirname(this.#file), { recursive: true })
      writeFileSync(`${this.#file}.${process.pid}`, JSON.stringify({ build: this.build, entries: newest.reverse() }))
      renameSync(`${this.#file}.${process.pid}`, this.#file)
    } catch {
      // The git directory may be read-only, and the verdict does not depend on the cache.
    }
  }
}
