import { isUtf8 } from 'node:buffer'
import { isUnreadable, Unreadable } from '../errors.js'
import { isLfsPointer } from '../git/conversions.js'
import { measureObjects, readFewObjects, readObjects, requireOnlyLargeObjectsMissing } from '../git/objects.js'
import type { Git } from '../git/run.js'
import { decodeText, encodingOf } from '../text/decode.js'
import { type HashName, readIfHashIs, readLinkIfHashIs } from './disk.js'
import { MAX_FILE_BYTES, type StoredEntry } from './entry.js'

export type Located = readonly [path: string, entry: StoredEntry]

/** A blob as far as it has been read: its bytes, then its text. */
export type Content = Buffer | string | Unreadable

const KEPT_BYTES = 128 * 1024 * 1024
const TOO_LARGE = new Unreadable('larger than 10 MB')

/** File contents by blob hash, shared by all snapshots of a repository. */
export class Blobs {
  readonly #contents = new Map<string, Content>()
  readonly #sizes = new Map<string, number>()
  readonly #malformed = new Map<string, Buffer>()
  #keptBytes = 0
  #readBytes = 0
  /** Whether git lacked a blob, which a later fetch may bring. */
  hasMissed = false

  constructor(
    readonly hash: HashName,
    private readonly git?: Git,
    private readonly workTree?: string,
  ) {}

  /** So much has been read that texts may be dropped before what was extracted from them is. */
  get mayForget(): boolean {
    return this.#readBytes > KEPT_BYTES / 2
  }

  content(file: Located): Content {
    if (!this.#contents.has(file[1].id)) this.load([file])
    return this.#contents.get(file[1].id) ?? this.#absent(file[0])
  }

  text(file: Located): string | Unreadable {
    return this.#decode(file[1].id, this.content(file))
  }

  /** The bytes of a text in which decoding has replaced some that are not UTF-8. */
  malformedBytes(file: Located): Buffer | undefined {
    this.text(file)
    return this.#malformed.get(file[1].id)
  }

  textOfObject(id: string): string | undefined {
    if (!/^[\da-f]{40,64}$/.test(id)) return undefined
    if (!this.#contents.has(id)) this.#loadFromGit([id])
    const content = this.#contents.get(id)
    this.hasMissed ||= content === undefined
    const text = content && this.#decode(id, content)
    return typeof text === 'string' ? text : undefined
  }

  sizes(entries: readonly StoredEntry[]): (number | undefined)[] {
    this.#measure(entries.filter(({ unsaved }) => !unsaved).map(({ id }) => id))
    return entries.map(({ id, unsaved }) =>
      unsaved instanceof Uint8Array ? unsaved.length : (unsaved?.size ?? this.#sizes.get(id)),
    )
  }

  /** Reads many files with at most a few git calls. */
  load(files: readonly Located[]): void {
    if (files.every(([, { id }]) => this.#contents.has(id))) return
    if (this.#keptBytes > KEPT_BYTES) {
      this.#contents.clear()
      this.#keptBytes = 0
    }
    const wanted = new Set<string>()
    for (const [path, { id, kind, unsaved }] of files) {
      if (this.#contents.has(id)) continue
      // The disk is several times faster than git, and the hash proves that it holds the same bytes.
      const read = kind === 'symlink' ? readLinkIfHashIs : readIfHashIs
      const content =
        unsaved ?? (this.workTree === undefined ? undefined : read(`${this.workTree}/${path}`, id, this.hash))
      if (content === undefined) wanted.add(id)
      else if (Buffer.isBuffer(content)) this.#keep(id, content)
      else this.#contents.set(id, TOO_LARGE)
    }
    this.#loadFromGit([...wanted])
  }

  /** Frees the memory of all other blobs. */
  retain(ids: ReadonlySet<string>): void {
    for (const store of [this.#contents, this.#sizes, this.#malformed])
      for (const id of store.keys()) if (!ids.has(id)) store.delete(id)
  }

  #loadFromGit(ids: readonly string[]): void {
    if (this.git === undefined || ids.length === 0) return
    let objects = readFewObjects(this.git, ids)
    if (objects === undefined) {
      this.#measure(ids)
      objects = readObjects(
        this.git,
        ids.filter((id) => (this.#sizes.get(id) ?? Infinity) <= MAX_FILE_BYTES),
      )
      for (const id of ids) if ((this.#sizes.get(id) ?? 0) > MAX_FILE_BYTES) this.#contents.set(id, TOO_LARGE)
    }
    for (const [id, bytes] of objects) this.#keep(id, bytes)
  }

  #measure(ids: readonly string[]): void {
    const unknown = ids.filter((id) => !this.#sizes.has(id))
    if (this.git) for (const [id, size] of measureObjects(this.git, unknown)) this.#sizes.set(id, size)
  }

  #keep(id: string, bytes: Buffer): void {
    this.#sizes.set(id, bytes.length)
    this.#keptBytes += bytes.length
    this.#readBytes += bytes.length
    this.#contents.set(id, bytes.length > MAX_FILE_BYTES ? TOO_LARGE : bytes)
  }

  #decode(id: string, content: Content): string | Unreadable {
    if (!Buffer.isBuffer(content)) return content
    let text: string | Unreadable
    try {
      text = isLfsPointer(content) ? new Unreadable('it is stored in Git LFS') : decodeText(content)
      if (encodingOf(content) === 'utf-8' && typeof text === 'string' && text.includes('\ufffd') && !isUtf8(content))
        this.#malformed.set(id, content)
    } catch (error) {
      if (!isUnreadable(error)) throw error
      text = error
    }
    this.#contents.set(id, text)
    return text
  }

  #absent(path: string): Unreadable {
    this.hasMissed = true
    if (this.git) requireOnlyLargeObjectsMissing(this.git, path)
    return new Unreadable('its content is not in this clone')
  }
}
