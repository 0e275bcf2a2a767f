import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { childOf, MANIFEST_NAMES, once, Refusal, upwardFrom } from '@jidoka/core'
import { CONFIG_NAME, type ListedSnapshot, type Location, type Repository, type Setup } from '@jidoka/core/engine'
import { plugins } from '@jidoka/preset'

/** The folder that jidoka is set up for, in its repository. */
export class Project {
  readonly location: Location
  /** The top of the working tree, on disk. */
  readonly top: string
  /** The project's folder in the repository; '' for its root. */
  readonly root: string

  constructor(readonly repository: Repository) {
    const { location, folder } = repository
    if (location === undefined) throw new Refusal('This folder is not in a git repository. Run `git init` first.')
    if (location.workTree === undefined) throw new Refusal('There is no working tree here. Run this in a checkout.')
    this.location = location
    this.top = location.workTree
    const nearestWith = (names: readonly string[]): string | undefined =>
      upwardFrom(folder).find((home) => names.some((name) => this.has(childOf(home, name))))
    this.root = nearestWith([CONFIG_NAME]) ?? nearestWith(MANIFEST_NAMES) ?? folder
  }

  readonly workingTree = once((): ListedSnapshot => this.repository.workingTree())

  /** What the engine needs to judge this project. */
  get setup(): Setup {
    return { plugins, folder: this.root, top: this.top }
  }

  /** Tells this project's hooks, jobs and files from those of another in the same repository. */
  get label(): string {
    return this.root === '' ? 'jidoka' : `jidoka-${this.root.replace(/[^\w-]/gu, asciiOf)}`
  }

  /** The project's folder and those above it, nearest first. */
  get homes(): string[] {
    return upwardFrom(this.root)
  }

  /** The folders in which an install may have put the project's programs. */
  get packageHomes(): string[] {
    return this.homes.filter((home) => home === this.root || this.has(childOf(home, 'package.json')))
  }

  /** Whether something is at a path of the repository, ignored or not. */
  has(path: string): boolean {
    return existsSync(join(this.top, path))
  }

  /** The nearest path, from the project's folder upward, with one of these names. */
  nearest(...names: string[]): string | undefined {
    return this.homes.flatMap((home) => names.map((name) => childOf(home, name))).find((path) => this.has(path))
  }
}

function asciiOf(character: string): string {
  return character < '\u007f' ? '-' : Buffer.from(character).toString('hex')
}
