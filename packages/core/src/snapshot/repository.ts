import { existsSync, realpathSync } from 'node:fs'
import { dirname, join, relative, sep } from 'node:path'
import { Refusal } from '../errors.js'
import { historyOf } from '../git/history.js'
import {
  listCommit,
  listCommitByDifference,
  listStaged,
  listWorkingTree,
  readIndex,
  type Reference,
  WORKING_TREE_COMMANDS,
} from '../git/listings.js'
import { locateRepository, type Location } from '../git/locate.js'
import { once } from '../memo.js'
import { Blobs } from './blobs.js'
import type { Listing } from './entry.js'
import { FactCache } from './fact-cache.js'
import { memoryFactStore } from './facts.js'
import { listFolder } from './folder.js'
import { ListedSnapshot, type Stores } from './listed-snapshot.js'
import type { Snapshot } from './snapshot.js'

export interface RepositoryOptions {
  env?: NodeJS.ProcessEnv
  /** Reads the folder as plain files, though it may be in a repository. */
  withoutGit?: boolean
  /** Keeps facts on disk, in the git directory, under this name for the running code. Call `saveCache` at the end. */
  cacheKey?: string
  /** An earlier opening of the same repository, whose facts this one takes over. */
  follows?: Repository
  /** Throws at a config that takes a plugin or preset from the disk, which a process could load only once. */
  refusesPackages?: boolean
  /** Called now and then while many files are parsed, and before each rule. Each activity ends with `done` at `total`. */
  onProgress?(done: number, total: number, activity: string): void
}

/** A git repository, or a plain folder, as a source of snapshots. */
export class Repository {
  /** Undefined outside git. */
  readonly location: Location | undefined
  /** The folder on disk that paths are relative to; undefined in a bare repository. */
  readonly top: string | undefined
  /** The starting folder, as a path in the repository. */
  readonly folder: string
  readonly env: NodeJS.ProcessEnv
  readonly refusesPackages: boolean
  readonly #stores: Stores
  readonly #cache: FactCache | undefined
  readonly #references = new WeakMap<Snapshot, Reference>()

  constructor(
    cwd: string,
    { env = process.env, withoutGit, cacheKey, follows, refusesPackages = false, onProgress }: RepositoryOptions = {},
  ) {
    this.env = env
    this.refusesPackages = refusesPackages
    this.location = withoutGit ? undefined : locateRepository(cwd, env)
    this.top = this.location ? this.location.workTree : projectAround(realpathSync(cwd))
    this.folder = this.location?.folder ?? relative(this.top ?? cwd, realpathSync(cwd)).replaceAll(sep, '/')
    const home = this.location && join(this.location.commonDir, 'jidoka', 'cache')
    this.#cache = follows ? follows.#cache : home && cacheKey ? new FactCache(home, cacheKey) : undefined
    const { git, hash = 'sha1' } = this.location ?? {}
    const facts = this.#cache ?? memoryFactStore()
    this.#stores = { facts, cache: this.#cache, onProgress, blobs: new Blobs(hash, git, this.top) }
  }

  requireGit(): Location {
    if (this.location) return this.location
    throw new Refusal(
      'This folder is not in a git repository, so there is no change to judge. Use `jidoka check --all`.',
    )
  }

  /**
   * `id` is a commit or a tree; undefined stands for the nothing before the first commit. It is faster with `near`, a
   * similar snapshot that was just taken.
   */
  commit(id: string | undefined, near?: Snapshot): ListedSnapshot {
    if (id === undefined)
      return new ListedSnapshot(new Map(), historyOf(undefined, '', this.#stores.blobs), this.#stores)
    const reference = near && this.#references.get(near)
    const location = this.requireGit()
    const listing = !reference
      ? listCommit(location, id)
      : reference.commit === id
        ? reference.listing
        : listCommitByDifference(location, id, reference)
    return this.#snapshot(listing, { listing, commit: id })
  }

  /** From now on the index and the working tree stay as they are first read, whatever happens on disk. */
  freeze(): void {
    this.index = once(this.index.bind(this))
    this.workingTree = once(this.workingTree.bind(this))
  }

  index(): ListedSnapshot {
    this.#requireTop()
    const index = readIndex(this.requireGit())
    const listing = listStaged(this.requireGit(), index)
    return this.#snapshot(listing, { listing })
  }

  workingTree(): ListedSnapshot {
    const top = this.#requireTop()
    if (!this.location) return this.#snapshot(listFolder(top))
    const index = readIndex(this.location)
    return this.#snapshot(
      listWorkingTree(this.location, top, index, this.env),
      index.unmerged.length === 0 ? index : undefined,
    )
  }

  /** Makes a `workingTree` that follows at once faster, by asking git its questions side by side. */
  async prepareWorkingTree(): Promise<void> {
    await this.location?.git.runAhead(WORKING_TREE_COMMANDS)
  }

  /** Frees the memory of all other blobs. */
  retain(blobIds: ReadonlySet<string>): void {
    this.#stores.facts.retain(blobIds)
    this.#stores.blobs.retain(blobIds)
  }

  saveCache(): void {
    this.#cache?.save()
  }

  #snapshot(listing: Listing, reference?: Reference): ListedSnapshot {
    const history = historyOf(this.location?.git, reference?.commit ?? 'HEAD', this.#stores.blobs, this.#cache)
    const snapshot = new ListedSnapshot(listing, history, this.#stores)
    if (reference) this.#references.set(snapshot, reference)
    return snapshot
  }

  #requireTop(): string {
    if (this.top !== undefined) return this.top
    throw new Refusal('This repository has no working tree. Name two commits: `jidoka check --base REV --head REV`.')
  }
}

/** Outside git, the top is the folder of the nearest jidoka.json, else the starting folder. */
function projectAround(start: string): string {
  for (let folder = start; ; folder = dirname(folder)) {
    if (existsSync(join(folder, 'jidoka.json'))) return folder
    if (dirname(folder) === folder) return start
  }
}
