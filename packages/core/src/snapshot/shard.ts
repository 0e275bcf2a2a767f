import { randomUUID } from 'node:crypto'
import { readFileSync, renameSync, statSync, writeFileSync } from 'node:fs'
import { crc32 } from 'node:zlib'
import { once } from '../memo.js'

const MAX_CHARACTERS = 4 * 1024 * 1024

/**
 * One file of the cache: a checksum line, then a line for each value with its key and JSON, oldest first. It is
 * replaced in one step, so parallel runs and a kill lose at most some values.
 */
export class Shard {
  readonly #stored = once(() => read(this.file))
  readonly #fresh = new Map<string, unknown>()

  constructor(private readonly file: string) {}

  get(key: string): unknown {
    const json = this.#stored().get(key)
    return json === undefined ? undefined : JSON.parse(json)
  }

  set(key: string, value: unknown): this {
    if (/^[!-~]+$/.test(key)) this.#fresh.set(key, value)
    return this
  }

  /** The oldest values make room for the newest. */
  save(): void {
    const stored = this.#stored()
    for (const [key, value] of this.#fresh) stored.set(key, toAscii(JSON.stringify(value)))
    this.#fresh.clear()
    let room = MAX_CHARACTERS
    const lines = [...stored].reverse().map(([key, json]) => `${key}\t${json}\n`)
    const kept = lines.filter((line) => line.length <= room && (room -= line.length) >= 0)
    const body = Buffer.from(kept.reverse().join(''), 'latin1')
    const draft = `${this.file}.${randomUUID()}`
    writeFileSync(draft, Buffer.concat([Buffer.from(checksumLine(body)), body]))
    renameSync(draft, this.file)
  }
}

function read(file: string): Map<string, string> {
  const stored = new Map<string, string>()
  let bytes: Buffer
  try {
    if (!statSync(file, { throwIfNoEntry: false })) return stored
    bytes = readFileSync(file)
  } catch {
    return stored
  }
  const text = bytes.toString('latin1')
  let start = text.indexOf('\n') + 1
  if (text.slice(0, start) !== checksumLine(bytes.subarray(start))) return stored
  for (let end; (end = text.indexOf('\n', start)) !== -1; start = end + 1) {
    const tab = text.indexOf('\t', start)
    stored.set(text.slice(start, tab), text.slice(tab + 1, end))
  }
  return stored
}

/** A shard is then read without decoding. */
function toAscii(json: string): string {
  return json.replace(/[^ -~]/g, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`)
}

function checksumLine(body: Buffer): string {
  return `${body.length} ${crc32(body)}\n`
}
