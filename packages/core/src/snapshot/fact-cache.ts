import { createHash, randomUUID } from 'node:crypto'
import { mkdirSync, readdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { type Facts, type FactStore, memoryFactStore, type Outcome } from './facts.js'

const MAX_SHARD_CHARACTERS = 4 * 1024 * 1024
const MAX_CACHE_BYTES = 256 * 1024 * 1024
const KEPT_BUILDS = 2
/** Writing costs more than extracting a few files again. */
const MIN_NEW_OUTCOMES = 40

/** One file of the cache: a checksum line, then a line for each outcome with its key and JSON, oldest first. */
interface Shard {
  file: string
  stored: Map<string, string>
  fresh: Map<string, Outcome>
}

/**
 * Outcomes kept on disk between runs. A shard is replaced in one step and carries a checksum, so parallel runs and a
 * kill lose at most some entries. Any fault of the disk only makes a run slower.
 */
export class FactCache implements FactStore {
  readonly #memory = memoryFactStore()
  readonly #shards = new Map<string, Shard>()

  constructor(
    private readonly home: string,
    /** Names the code of the extractors, so that no other release's outcomes are used. */
    private readonly build: string,
  ) {}

  get(facts: Facts<unknown>, key: string): Outcome | undefined {
    const known = this.#memory.get(facts, key)
    const stored = known ? undefined : this.#shardOf(facts, key).stored.get(key)
    if (stored === undefined) return known
    const outcome = JSON.parse(stored) as Outcome
    this.#memory.set(facts, key, outcome)
    return outcome
  }

  set(facts: Facts<unknown>, key: string, outcome: Outcome): void {
    this.#memory.set(facts, key, outcome)
    // A file may be unreadable only under this run's limits on stack and memory.
    if ('value' in outcome && outcome.value !== undefined) this.#shardOf(facts, key).fresh.set(key, outcome)
  }

  save(): void {
    const changed = [...this.#shards.values()].filter(({ fresh }) => fresh.size > 0)
    if (changed.reduce((sum, { fresh }) => sum + fresh.size, 0) < MIN_NEW_OUTCOMES) return
    try {
      this.#makeRoom()
      mkdirSync(join(this.home, this.build), { recursive: true })
      for (const shard of changed) writeShard(shard)
    } catch {
      // Read-only, full, or being cleared by another run.
    }
  }

  #shardOf({ name, version }: Facts<unknown>, key: string): Shard {
    const id = `${name}@${version}-${key[0]}`
    let shard = this.#shards.get(id)
    if (shard === undefined) {
      const file = join(this.home, this.build, encodeURIComponent(id))
      this.#shards.set(id, (shard = { file, stored: readShard(file), fresh: new Map() }))
    }
    return shard
  }

  #makeRoom(): void {
    mkdirSync(this.home, { recursive: true })
    const own = join(this.home, this.build)
    const folders = readdirSync(this.home).map((name) => join(this.home, name))
    const others = folders.filter((folder) => folder !== own).sort((a, b) => statSync(b).mtimeMs - statSync(a).mtimeMs)
    const size = folders.includes(own)
      ? readdirSync(own).reduce((sum, name) => sum + statSync(join(own, name)).size, 0)
      : 0
    for (const folder of [...others.slice(KEPT_BUILDS - 1), ...(size > MAX_CACHE_BYTES ? [own] : [])]) {
      rmSync(folder, { recursive: true, force: true })
    }
  }
}

function readShard(file: string): Map<string, string> {
  const stored = new Map<string, string>()
  let bytes: Buffer
  try {
    if (!statSync(file, { throwIfNoEntry: false })) return stored
    bytes = readFileSync(file)
  } catch {
    return stored
  }
  const start = bytes.indexOf('\n') + 1
  if (bytes.toString('latin1', 0, start) !== checksumLine(bytes.subarray(start))) return stored
  for (const line of bytes.toString('latin1', start).split('\n')) {
    const tab = line.indexOf('\t')
    stored.set(line.slice(0, tab), line.slice(tab + 1))
  }
  return stored
}

function writeShard({ file, stored, fresh }: Shard): void {
  for (const [key, outcome] of fresh) if (/^[!-~]+$/.test(key)) stored.set(key, toAscii(JSON.stringify(outcome)))
  fresh.clear()
  let room = MAX_SHARD_CHARACTERS
  const lines = [...stored].reverse().map(([key, json]) => `${key}\t${json}`)
  const kept = lines.filter((line) => line.length <= room && (room -= line.length) >= 0)
  const body = Buffer.from(kept.reverse().join('\n'), 'latin1')
  const draft = `${file}.${randomUUID()}`
  writeFileSync(draft, Buffer.concat([Buffer.from(checksumLine(body)), body]))
  renameSync(draft, file)
}

/** A shard is then read without decoding. */
function toAscii(json: string): string {
  return json.replace(/[^ -~]/g, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`)
}

function checksumLine(body: Buffer): string {
  return `${createHash('sha1').update(body).digest('hex')}\n`
}
