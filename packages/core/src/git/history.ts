import { memoize, once } from '../memo.js'
import type { Blobs } from '../snapshot/blobs.js'
import type { History } from '../snapshot/snapshot.js'
import { type Git, records } from './run.js'

// How far back to look, so that a long history costs a fraction of a second for each question.
const MAINLINE_COMMITS = 500
const COMMITS_FOR_LINES = 100
const MAX_PATCH_BYTES = 256 * 1024

/** Unlike `git log`, it heeds none of a user's settings. It reads lines of a commit and the parent to compare it with. */
const DIFF_TREE = ['-c', 'core.quotePath=false', 'diff-tree', '--stdin', '-r', '--no-commit-id', '--no-renames']

export interface GitHistory extends History {
  /** The commits that its answers come from. */
  latestCommits(): string
}

/** What the ancestors of `revision` held. Outside git, or before the first commit, nothing. */
export function historyOf(git: Git | undefined, revision: string, blobs: Blobs): GitHistory {
  const latest = (limit: number, which: string): string => {
    const commits = git?.attempt(['rev-list', '--parents', which, `--max-count=${limit}`, revision, '--']) ?? ''
    return `${commits.replace(/^(\w+ \w+) .*/gm, '$1')}\n`
  }
  const mainline = once(() => latest(MAINLINE_COMMITS, '--first-parent'))
  const recent = once(() => latest(COMMITS_FOR_LINES, '--no-merges'))
  const removedPaths = once(() => {
    const args = [...DIFF_TREE, '--name-only', '--diff-filter=D', '-z']
    const result = git?.run(args, mainline())
    return new Set(result?.ok ? records(result.stdout.toString()) : [])
  })
  const removedLines = memoize((joined) => {
    // A plain wildcard is five times as fast as a glob with `**`.
    const pathspecs = joined.split('\0').map((ending) => `:(top)*${ending}`)
    const args = [...DIFF_TREE, '-U0', '--no-prefix', '--diff-filter=MD', '--', ...pathspecs]
    // What git printed before it met the limit, or a blob that a partial clone lacks, is evidence all the same.
    const output = git?.run(args, recent(), MAX_PATCH_BYTES).stdout
    const patch = output?.toString('utf8', 0, MAX_PATCH_BYTES) ?? ''
    return removedLinesIn(patch.slice(0, patch.lastIndexOf('\n') + 1))
  })
  return {
    latestCommits: () => mainline() + recent(),
    removedPaths,
    removedLines: (endings) => removedLines(endings.join('\0')),
    textOfBlob: (id) => blobs.textOfObject(id),
  }
}

function removedLinesIn(patch: string): Map<string, string[]> {
  const removed = new Map<string, string[]>()
  let [lines, isHeader] = [[] as string[], false]
  for (const line of patch.split(/\r?\n/)) {
    if (line.startsWith('diff --git ')) isHeader = true
    else if (line.startsWith('@@')) isHeader = false
    else if (isHeader && line.startsWith('--- ') && line !== '--- /dev/null') {
      const path = line.slice('--- '.length).replace(/\t$/, '')
      removed.set(path, (lines = removed.get(path) ?? []))
    } else if (!isHeader && line.startsWith('-')) lines.push(line.slice(1))
  }
  return removed
}
