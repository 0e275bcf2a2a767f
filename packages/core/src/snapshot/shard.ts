import { randomUUID } from 'node:crypto'
import { appendFileSync, readFileSync, renameSync, statSync, writeFileSync } from 'node:fs'
import { crc32 } from 'node:zlib'
import { once } from '../memo.js'

const MAX_BYTES = 4 * 1024 * 1024

interface Stored {
  /** JSON by key, oldest first. */
  values: Map<string, string>
  /** What may still be appended. Nothing, where the file is damaged. */
  room: number
}

/**
 * One file of the cache. Each run appends a block: a line with its length and checksum, then a line for each value with
 * its key and JSON. Reading stops at a damaged block, so parallel runs and a kill lose at most some values.
 */
export class Shard {
  readonly #stored = once(() => read(this.file))
  readonly #fresh = new Map<string, string>()

  constructor(private readonly file: string) {}

  get(key: string): unknown {
    const json = this.#fresh.get(key) ?? this.#stored().values.get(key)
    return json === undefined ? undefined : JSON.parse(json)
  }

  set(key: string, json: string): this {
    if (/^[!-~]+$/.test(key)) this.#fresh.set(key, json)
    return this
  }

  save(): void {
    const stored = this.#stored()
    const fresh = [...this.#fresh].map(([key, json]) => [key, toAscii(json)] as const)
    this.#fresh.clear()
    for (const [key, json] of fresh) stored.values.set(key, json)
    const block = blockOf(fresh)
    if ((stored.room -= block.length) >= 0) return appendFileSync(this.file, block)

    // The newest values stay, with room left for the next runs.
    let room = MAX_BYTES * 0.75
    const fits = (size: number): boolean => size <= room && (room -= size) >= 0
    const kept = [...stored.values].reverse().filter(([key, json]) => fits(key.length + json.length))
    const draft = `${this.file}.${randomUUID()}`
    writeFileSync(draft, blockOf(kept.reverse()))
    renameSync(draft, this.file)
  }
}

function read(file: string): Stored {
  const values = new Map<string, string>()
  let bytes: Buffer
  try {
    if (!statSync(file, { throwIfNoEntry: false })) return { values, room: MAX_BYTES }
    bytes = readFileSync(file)
  } catch {
    return { values, room: 0 }
  }
  const text = bytes.toString('latin1')
  for (let at = 0; at < text.length;) {
    const header = text.slice(at, text.indexOf('\n', at) + 1)
    at += header.length
    const body = bytes.subarray(at, at + Number.parseInt(header, 10))
    if (header !== headerOf(body)) return { values, room: 0 }
    for (const end = at + body.length; at < end;) {
      const tab = text.indexOf('\t', at)
      const lineEnd = text.indexOf('\n', at)
      if (lineEnd === -1) return { values, room: 0 }
      values.set(text.slice(at, tab), text.slice(tab + 1, lineEnd))
      at = lineEnd + 1
    }
  }
  return { values, room: MAX_BYTES - text.length }
}

function blockOf(values: readonly (readonly [key: string, json: string])[]): Buffer {
  const body = Buffer.from(values.map(([key, json]) => `${key}\t${json}\n`).join(''), 'latin1')
  return Buffer.concat([Buffer.from(headerOf(body)), body])
}

function headerOf(body: Buffer): string {
  return `${body.length} ${crc32(body)}\n`
}

/** A shard is then read without decoding. */
function toAscii(json: string): string {
  return json.replace(/[^ -~]/g, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`)
}
