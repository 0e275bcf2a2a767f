import { mkdirSync, writeFileSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { type Files, joinPath, Refusal } from '@jidoka/core'
import type { Gate } from '../git-gates/gates.js'
import type { Copy, Outcome } from './copy.js'

// Names that the usual rules on branches and messages accept.
const BRANCH = 'chore/jidoka-drill'
const MESSAGE = 'chore: try the gates'

/**
 * The merge gate answers only for what neither side had, so the defect must arise in the merge itself. This merge
 * strategy, which git finds on the PATH, gives it as the result.
 */
const STRATEGY = '#!/bin/sh\nexec git read-tree -u --reset "$JIDOKA_DRILL_RESULT"\n'

/** Sends changes through the gates of a copy. */
export class Trials {
  readonly #start: string
  readonly #bin: string

  constructor(private readonly copy: Copy) {
    this.#bin = join(copy.home, 'bin')
    mkdirSync(this.#bin)
    writeFileSync(join(this.#bin, 'git-merge-drill'), STRATEGY, { mode: 0o755 })
    copy.git('symbolic-ref', 'HEAD', `refs/heads/${BRANCH}`)
    copy.git('symbolic-ref', 'refs/remotes/origin/HEAD', 'refs/remotes/origin/main')
    this.#start = copy.git('commit-tree', '-m', MESSAGE, copy.git('write-tree'))
  }

  /** Puts `base` on the default branch, then tries `change` as a commit, as a merge's result and as a push. */
  run(base: Files, change: Files): Record<Gate, Outcome> {
    const { copy } = this
    const before = this.#commit(this.#start, base)
    const after = this.#commit(before, change)
    const side = copy.git('commit-tree', '-m', 'chore: another branch', '-p', before, `${before}^{tree}`)
    copy.git('push', '--quiet', '--force', 'origin', `${before}:refs/heads/main`)
    copy.git('branch', '--force', 'main', before)

    copy.git('reset', '--hard', after)
    copy.git('reset', '--soft', before)
    const committed = copy.attempt(['commit', '--quiet', '-m', MESSAGE])

    copy.git('reset', '--hard', before)
    const env = { PATH: this.#bin + delimiter + copy.env.PATH, JIDOKA_DRILL_RESULT: after }
    const merged = copy.attempt(['merge', '--quiet', '--no-ff', '--strategy=drill', '-m', MESSAGE, side], env)

    copy.git('reset', '--hard', after)
    const pushed = copy.attempt(['push', '--quiet', 'origin', `+${BRANCH}:${BRANCH}`])
    if (pushed.passed) copy.git('push', '--quiet', 'origin', `:${BRANCH}`)
    return { 'pre-commit': committed, 'pre-merge-commit': merged, 'pre-push': pushed }
  }

  /** Commits files over `parent` in an index of its own, so that the working tree is not read again. */
  #commit(parent: string, files: Files): string {
    const { copy } = this
    const git = (...args: string[]): string => copy.gitWith({ GIT_INDEX_FILE: join(copy.home, 'index') }, args)
    git('read-tree', parent)
    for (const [path, text] of Object.entries(files)) {
      if (joinPath('', path) !== path || path.startsWith('.git/'))
        throw new Refusal(`A plugin's defect names ${path}, which is no plain path in the repository.`)
      // Through the index, so that no symlink of the project leads the write elsewhere.
      const draft = join(copy.home, 'draft')
      writeFileSync(draft, text ?? '')
      const entry = (): string[] => [
        '--add',
        '--replace',
        '--cacheinfo',
        `100644,${copy.git('hash-object', '-w', '--no-filters', draft)},${path}`,
      ]
      git('update-index', ...(text === null ? ['--force-remove', '--', path] : entry()))
    }
    return copy.git('commit-tree', '-m', MESSAGE, '-p', parent, git('write-tree'))
  }
}
