import { existsSync, realpathSync } from 'node:fs'
import { dirname, join, relative, sep } from 'node:path'
import { Refusal } from '../errors.js'
import { historyOf } from '../git/history.js'
import { listCommit, listIndex, listWorkingTree } from '../git/listings.js'
import { locateRepository, type Location } from '../git/locate.js'
import { Blobs } from './blobs.js'
import { listFolder } from './disk.js'
import type { Listing } from './entry.js'
import { type FactStore, memoryFactStore } from './facts.js'
import { ListedSnapshot, type Stores } from './listed-snapshot.js'

export interface RepositoryOptions {
  env?: NodeJS.ProcessEnv
  facts?: FactStore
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
  readonly #stores: Stores

  constructor(cwd: string, { env = process.env, facts = memoryFactStore() }: RepositoryOptions = {}) {
    this.env = env
    this.location = locateRepository(cwd, env)
    this.top = this.location ? this.location.workTree : projectAround(realpathSync(cwd))
    this.folder = this.location?.folder ?? relative(this.top ?? cwd, realpathSync(cwd)).replaceAll(sep, '/')
    this.#stores = { facts, blobs: new Blobs(this.location?.hash ?? 'sha1', this.location?.git, this.top) }
  }

  requireGit(): Location {
    if (this.location) return this.location
    throw new Refusal(
      'This folder is not in a git repository, so there is no change to judge. Use `jidoka check --all`.',
    )
  }

  /** `id` is a commit or a tree. Undefined stands for the nothing before the first commit. */
  commit(id: string | undefined): ListedSnapshot {
    return this.#snapshot(id === undefined ? new Map() : listCommit(this.requireGit(), id), id)
  }

  index(): ListedSnapshot {
    this.#requireTop()
    return this.#snapshot(listIndex(this.requireGit()))
  }

  workingTree(): ListedSnapshot {
    const top = this.#requireTop()
    return this.#snapshot(this.location ? listWorkingTree(this.location, top) : listFolder(top))
  }

  #snapshot(listing: Listing, revision = 'HEAD'): ListedSnapshot {
    return new ListedSnapshot(listing, historyOf(this.location?.git, revision, this.#stores.blobs), this.#stores)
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
