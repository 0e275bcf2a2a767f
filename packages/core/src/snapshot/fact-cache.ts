import { mkdirSync, readdirSync, rmSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { memoize, oncePer } from '../memo.js'
import { type Facts, type FactStore, memoryFactStore, type Outcome } from './facts.js'
import { Shard } from './shard.js'

const MAX_CACHE_BYTES = 256 * 1024 * 1024
const KEPT_BUILDS = 2
/** Writing costs more than extracting a few files again. */
const MIN_NEW_OUTCOMES = 40
/** A longer outcome gets a file of its own, since a shard is read whole. In the shard, `APART` stands for it. */
const MAX_SHARED_LENGTH = 16_000
const APART = 0

/** Outcomes and other results, kept on disk between runs. Any fault of the disk only makes a run slower. */
export class FactCache implements FactStore {
  readonly #memory = memoryFactStore()
  readonly #changed = new Set<Shard>()
  readonly #unsaved: [Facts<unknown>, key: string, Outcome][] = []
  #newOutcomes = 0

  constructor(
    private readonly home: string,
    /** Names the code of the extractors and rules, so that no other release's results are used. */
    private readonly build: string,
  ) {}

  readonly #shardNamed = memoize((name) => new Shard(join(this.home, this.build, encodeURIComponent(name))))

  readonly #shardsOf = oncePer(({ name, version }: Facts<unknown>) =>
    memoize((initial) => this.#shardNamed(`${name}@${version}-${initial}`)),
  )

  get(facts: Facts<unknown>, key: string): Outcome | undefined {
    const known = this.#memory.get(facts, key)
    if (known || facts.version === undefined) return known
    const listed = this.#shardsOf(facts)(key.charAt(0)).get(key)
    const stored = (listed === APART ? this.#ownShard(facts, key).get(key) : listed) as Outcome | undefined
    if (stored) this.#memory.set(facts, key, stored)
    return stored
  }

  set(facts: Facts<unknown>, key: string, outcome: Outcome): void {
    this.#memory.set(facts, key, outcome)
    if (facts.version === undefined) return
    // A file may be unreadable only under this run's limits on stack and memory.
    if (!('value' in outcome) || outcome.value === undefined) return
    this.#unsaved.push([facts, key, outcome])
    this.#newOutcomes += 1
  }

  retain(blobIds: ReadonlySet<string>): void {
    this.#memory.retain(blobIds)
    this.save()
  }

  /** A result that took many files to reach. Its key is a hash of all that it depends on. */
  recall(key: string): unknown {
    return this.#shardNamed(`results-${key.charAt(0)}`).get(key)
  }

  remember(key: string, result: unknown, isWorthWriting = true): void {
    this.#changed.add(this.#shardNamed(`results-${key.charAt(0)}`).set(key, JSON.stringify(result)))
    this.#newOutcomes += isWorthWriting ? MIN_NEW_OUTCOMES : 1
  }

  save(): void {
    if (this.#newOutcomes < MIN_NEW_OUTCOMES) return
    try {
      this.#makeRoom()
      mkdirSync(join(this.home, this.build), { recursive: true })
      for (const [facts, key, outcome] of this.#unsaved) this.#store(facts, key, JSON.stringify(outcome))
      for (const shard of this.#changed) shard.save()
    } catch {
      // Read-only, full, or being cleared by another run.
    }
    this.#changed.clear()
    this.#unsaved.length = this.#newOutcomes = 0
  }

  #store(facts: Facts<unknown>, key: string, json: string): void {
    const isApart = json.length > MAX_SHARED_LENGTH
    if (isApart) this.#ownShard(facts, key).set(key, json).save()
    this.#changed.add(this.#shardsOf(facts)(key.charAt(0)).set(key, isApart ? String(APART) : json))
  }

  #ownShard({ name, version }: Facts<unknown>, key: string): Shard {
    return new Shard(join(this.home, this.build, encodeURIComponent(`${name}@${version}-${key}`)))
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
