import { lstatSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { isUnreadable, Unreadable } from '../errors.js'
import { measureObjects, readObjects, requireOnlyLargeObjectsMissing } from '../git/objects.js'
import type { Git } from '../git/run.js'
import { decodeText } from '../text/decode.js'
import { hashBlob, type HashName } from './disk.js'
import { type StoredEntry, MAX_FILE_BYTES } from './entry.js'

export type Located = readonly [path: string, entry: StoredEntry]

const KEPT_CHARACTERS = 64 * 1024 * 1024
const TOO_LARGE = 'larger than 10 MB'

/** File contents by blob hash, shared by all snapshots of a repository. */
export class Blobs {
  readonly #texts = new Map<string, string | Unreadable>()
  readonly #sizes = new Map<string, number>()
  #keptCharacters = 0

  constructor(
    readonly hash: HashName,
    private readonly git?: Git,
    private readonly workTree?: string,
  ) {}

  /** Throws `Unreadable`. */
  text(file: Located): string {
    if (!this.#texts.has(file[1].id)) this.load([file])
    const text = this.#texts.get(file[1].id) ?? this.#absent(file[0])
    if (typeof text !== 'string') throw text
    return text
  }

  textOfObject(id: string): string | undefined {
    if (!/^[\da-f]{40,64}$/.test(id)) return undefined
    if (!this.#texts.has(id)) this.#loadFromGit([id])
    const text = this.#texts.get(id)
    return typeof text === 'string' ? text : undefined
  }

  sizes(entries: readonly StoredEntry[]): (number | undefined)[] {
    this.#measure(entries.filter(({ unsaved }) => !unsaved).map(({ id }) => id))
    return entries.map(({ id, unsaved }) =>
      unsaved instanceof Uint8Array ? unsaved.length : (unsaved?.size ?? this.#sizes.get(id)),
    )
  }

  /** Reads many files with at most two git calls. */
  load(files: readonly Located[]): void {
    if (this.#keptCharacters > KEPT_CHARACTERS) {
      this.#texts.clear()
      this.#keptCharacters = 0
    }
    const wanted = new Set<string>()
    for (const [path, { id, unsaved }] of files) {
      if (this.#texts.has(id)) continue
      const content = unsaved ?? this.#checkedOutCopy(path, id)
      if (content === undefined) wanted.add(id)
      else if (Buffer.isBuffer(content) && content.length <= MAX_FILE_BYTES) this.#keep(id, content)
      else this.#texts.set(id, new Unreadable(TOO_LARGE))
    }
    this.#loadFromGit([...wanted])
  }

  /** The disk is several times faster than git, and the hash proves that it holds the same bytes. */
  #checkedOutCopy(path: string, id: string): Buffer | undefined {
    if (this.workTree === undefined) return undefined
    try {
      const file = join(this.workTree, path)
      const stats = lstatSync(file)
      const bytes = stats.isFile() && stats.size <= MAX_FILE_BYTES ? readFileSync(file) : undefined
      return bytes && hashBlob(bytes, this.hash) === id ? bytes : undefined
    } catch {
      // Git has the content either way.
      return undefined
    }
  }

  #loadFromGit(ids: readonly string[]): void {
    if (this.git === undefined || ids.length === 0) return
    this.#measure(ids)
    const wanted = ids.filter((id) => (this.#sizes.get(id) ?? Infinity) <= MAX_FILE_BYTES)
    for (const [id, bytes] of readObjects(this.git, wanted)) this.#keep(id, bytes)
    for (const id of ids) {
      if ((this.#sizes.get(id) ?? 0) > MAX_FILE_BYTES) this.#texts.set(id, new Unreadable(TOO_LARGE))
    }
  }

  #measure(ids: readonly string[]): void {
    const unknown = ids.filter((id) => !this.#sizes.has(id))
    if (this.git) for (const [id, size] of measureObjects(this.git, unknown)) this.#sizes.set(id, size)
  }

  #keep(id: string, bytes: Buffer): void {
    this.#sizes.set(id, bytes.length)
    this.#keptCharacters += bytes.length
    try {
      this.#texts.set(id, decodeText(bytes))
    } catch (error) {
      if (!isUnreadable(error)) throw error
      this.#texts.set(id, error)
    }
  }

  #absent(path: string): Unreadable {
    if (this.git) requireOnlyLargeObjectsMissing(this.git, path)
    return new Unreadable('its content is not in this clone')
  }
}
