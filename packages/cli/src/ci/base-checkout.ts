import { existsSync, mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { excerpt, Refusal } from '@jidoka/core'
import { type Repository, type Setup, usesPackages, runProgram } from '@jidoka/core/engine'
import { installDependencies } from './base-install.js'

/** The base on disk, outside the checkout, so that the change cannot swap the plugins and presets that judge it. */
export class BaseCheckout {
  readonly #home: string | undefined
  /** Undefined where no config names a plugin or a package, and so nothing was written. */
  readonly top: string | undefined

  /** With `install`, the base's dependencies are installed. Otherwise those of the checkout are linked. */
  constructor(
    repository: Repository,
    base: string | undefined,
    head: string | undefined,
    setup: Setup,
    install: boolean,
  ) {
    if (base === undefined || ![base, head].some((commit) => usesPackages(repository.commit(commit), setup))) return
    this.#home = realpathSync(mkdtempSync(join(tmpdir(), 'jidoka-base-')))
    this.top = join(this.#home, 'tree')
    try {
      writeCommit(repository, base, this.top, join(this.#home, 'index'))
      if (install) installDependencies(this.top, repository.folder, repository.env)
      else linkIgnored(repository, this.top)
    } catch (error) {
      this.remove()
      throw error
    }
  }

  remove(): void {
    if (this.#home !== undefined) rmSync(this.#home, { recursive: true, force: true, maxRetries: 3 })
  }
}

function writeCommit(repository: Repository, commit: string, top: string, index: string): void {
  mkdirSync(top)
  const { gitDir } = repository.requireGit()
  const env = {
    ...repository.env,
    GIT_DIR: gitDir,
    GIT_WORK_TREE: top,
    GIT_INDEX_FILE: index,
    GIT_LFS_SKIP_SMUDGE: '1',
  }
  for (const args of [
    ['read-tree', commit],
    ['checkout-index', '--all'],
  ]) {
    const { status, stderr } = runProgram('git', args, { cwd: top, env })
    if (status !== 0) throw new Refusal(`Could not check out the base for its plugins: ${excerpt(String(stderr), 400)}`)
  }
}

/** What earlier steps installed or built, such as node_modules. */
function linkIgnored({ location, top: checkout }: Repository, top: string): void {
  if (checkout === undefined) return
  const untracked = location?.git.text(['ls-files', '--others', '--directory', '-z']) ?? ''
  for (const path of untracked.split('\0').filter(Boolean)) {
    const link = join(top, path.replace(/\/$/, ''))
    if (existsSync(dirname(link)) && !existsSync(link)) symlinkSync(join(checkout, path), link, 'junction')
  }
}
