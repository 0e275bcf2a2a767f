import { setImmediate as nextTurn } from 'node:timers/promises'
import { checking, type CheckOptions, type CheckResult, type Sides } from '../engine/check.js'
import { type Base, findBranchPoint, type Scope } from '../engine/scope.js'
import type { ListedSnapshot } from '../snapshot/listed-snapshot.js'
import { Repository, type RepositoryOptions } from '../snapshot/repository.js'
import { normalizeText } from '../text/decode.js'
import { Pool, type ThreadOptions } from './pool.js'

/** Each draft leaves its text and facts behind. After this many, those of no present file are dropped. */
const EDITS_BEFORE_PRUNING = 200
/** A check gives way to other work, such as an editor's next keystroke, after this long. */
const MILLISECONDS_PER_TURN = 10

export interface WorkspaceOptions extends RepositoryOptions {
  /** Lets threads share a long extraction. */
  threads?: ThreadOptions
}

/** A repository as a program that stays open sees it: the working tree as last read, with unsaved texts over it. */
export class Workspace implements Sides {
  readonly repository: Repository
  readonly #drafts = new Map<string, string>()
  readonly #bases = new Map<string, Base>()
  readonly #commits = new Map<string | undefined, ListedSnapshot>()
  #saved: ListedSnapshot | undefined
  #current: ListedSnapshot | undefined
  #edits = 0

  constructor(
    cwd: string,
    private readonly options: WorkspaceOptions = {},
  ) {
    this.repository = new Repository(cwd, options)
  }

  /** Sets the unsaved text of a file, by its path in the repository. Undefined goes back to the file on disk. */
  update(path: string, text: string | undefined): void {
    if (text === this.#drafts.get(path)) return
    if (text === undefined) this.#drafts.delete(path)
    else this.#drafts.set(path, text)
    this.#outdate()
  }

  /** Says that files, the index or the branches have changed on disk. What is known of unchanged files is kept. */
  invalidate(): void {
    this.#saved = undefined
    this.#outdate()
    this.#bases.clear()
    this.#commits.clear()
  }

  workingTree(): ListedSnapshot {
    if (this.#current) return this.#current
    const saved = (this.#saved ??= this.repository.workingTree())
    const drafts = [...this.#drafts].filter(([path, text]) => {
      const isFile = saved.entries.has(path) ? saved.entries.get(path)?.kind === 'file' : !saved.isGitIgnored(path)
      return isFile && saved.peek(path) !== normalizeText(text)
    })
    return (this.#current = drafts.length === 0 ? saved : saved.with(Object.fromEntries(drafts)))
  }

  branchPoint(scope: Scope): Base {
    const key = JSON.stringify([scope.base, scope.head])
    const base = this.#bases.get(key) ?? findBranchPoint(this.repository, scope)
    this.#bases.set(key, base)
    return base
  }

  commit(id: string | undefined, near?: ListedSnapshot): ListedSnapshot {
    const snapshot = this.#commits.get(id) ?? this.repository.commit(id, near === this.#current ? this.#saved : near)
    this.#commits.set(id, snapshot)
    return snapshot
  }

  /** Does what `jidoka check` does, on the files as they are at the call. An abort rejects with the signal's reason. */
  async check({ signal, ...options }: CheckOptions & { signal?: AbortSignal }): Promise<CheckResult> {
    let turnedAt = Date.now()
    const pause = async (): Promise<void> => {
      if (Date.now() - turnedAt >= MILLISECONDS_PER_TURN) turnedAt = await nextTurn().then(() => Date.now())
      signal?.throwIfAborted()
    }
    signal?.throwIfAborted()
    const pool = new Pool(this.repository, this.options.threads, pause)
    try {
      for (const steps = checking(this.repository, options, this); ; await pause()) {
        const step = steps.next()
        if (step.done) return step.value
        if (step.value) await pool.supply(step.value)
      }
    } finally {
      pool.close()
    }
  }

  #outdate(): void {
    const last = this.#current
    this.#current = undefined
    if (last === undefined || last === this.#saved || (this.#edits += 1) < EDITS_BEFORE_PRUNING) return
    this.#edits = 0
    const snapshots = [last, this.#saved ?? last, ...this.#commits.values()]
    this.repository.retain(new Set(snapshots.flatMap(({ entries }) => [...entries.values()].map(({ id }) => id))))
  }
}
