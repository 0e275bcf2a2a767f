// Notices edits, commits and branch switches made outside the editor. Many editors watch no files, and those that do
// leave out the git directory and report ignored files too. So their events only prompt a look.
import { lstatSync } from 'node:fs'
import { join } from 'node:path'
import { messageOf, type Repository } from '@jidoka/core/engine'

const STATUS = ['status', '--porcelain', '-z', '--untracked-files=all', '--no-renames', '--ignore-submodules=dirty']
const BRANCHES = [
  'for-each-ref',
  '--format=%(objectname) %(refname) %(symref) %(upstream)',
  'refs/heads',
  'refs/remotes',
]

const SHORTEST_REST_MS = 1000
/** In a large repository, the rest between looks grows with their length. */
const RESTS_PER_LOOK = 30

export class DiskWatch {
  #stamp: string | undefined
  #timer: NodeJS.Timeout | undefined
  #last = Promise.resolve()
  #isQueued = false
  #isClosed = false

  /** `onChange` is also called after the first look. */
  constructor(
    private readonly repository: Repository,
    private readonly onChange: () => void,
  ) {}

  /** Resolves after a look that began no earlier than the call. */
  look(): Promise<void> {
    if (!this.#isQueued) this.#last = this.#last.then(() => this.#compare())
    this.#isQueued = true
    return this.#last
  }

  close(): void {
    this.#isClosed = true
    clearTimeout(this.#timer)
  }

  async #compare(): Promise<void> {
    this.#isQueued = false
    clearTimeout(this.#timer)
    const startedAt = Date.now()
    // A fault is a state like any other: the check meets it too, and reports it.
    const stamp = await stampOf(this.repository).catch(messageOf)
    if (this.#isClosed) return
    this.#timer = setTimeout(
      () => void this.look(),
      Math.max(SHORTEST_REST_MS, (Date.now() - startedAt) * RESTS_PER_LOOK),
    )
    if (stamp === this.#stamp) return
    this.#stamp = stamp
    this.onChange()
  }
}

/** A text that changes whenever the files, the index or the branches do. */
async function stampOf(repository: Repository): Promise<string> {
  const { location, top = '' } = repository
  if (!location) return [...repository.workingTree().entries].map(([path, { id }]) => path + id).join('\0')
  const { git, gitDir } = location
  await git.runAhead([STATUS, BRANCHES])
  const [status, branches] = [git.text(STATUS), git.text(BRANCHES)]
  const changed = status.split('\0').flatMap((record) => (record === '' ? [] : join(top, record.slice('XY '.length))))
  return [status, branches, ...[join(gitDir, 'HEAD'), join(gitDir, 'index'), ...changed].map(lastChangeOf)].join('\0')
}

function lastChangeOf(file: string): string {
  try {
    const { ctimeMs, size } = lstatSync(file)
    return `${ctimeMs} ${size}`
  } catch (error) {
    // The file is gone, or its folder is.
    return messageOf(error)
  }
}
