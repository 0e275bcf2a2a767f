import { memoize, once } from '../memo.js'
import type { Blobs } from '../snapshot/blobs.js'
import type { EditedLines, History } from '../snapshot/snapshot.js'
import { type Git, records } from './run.js'

// How far back to look, so that a long history costs a fraction of a second for each question.
const MAINLINE_COMMITS = 500
const COMMITS_FOR_LINES = 100
const COMMITS_FOR_EDITS = 20
const MAX_PATCH_BYTES = 256 * 1024
const MAX_EDIT_BYTES = 16 * 1024 * 1024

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
  const editsOf = (options: readonly string[], commits: string, maxBytes: number): Map<string, EditedLines> => {
    // What git printed before it met the limit, or a blob that a partial clone lacks, is evidence all the same.
    const output = git?.run([...DIFF_TREE, '-U0', '--no-prefix', ...options], commits, maxBytes).stdout
    const patch = output?.toString('utf8', 0, maxBytes) ?? ''
    return editsIn(patch.slice(0, patch.lastIndexOf('\n') + 1))
  }
  const removedLines = memoize((joined) => {
    // A plain wildcard is five times as fast as a glob with `**`.
    const pathspecs = joined.split('\0').map((ending) => `:(top)*${ending}`)
    const edits = editsOf(['--diff-filter=MD', '--', ...pathspecs], recent(), MAX_PATCH_BYTES)
    return new Map([...edits].map(([path, { removed }]) => [path, removed]))
  })
  const recentEdits = memoize((folder): ReadonlyMap<string, EditedLines> => {
    const commits = latest(COMMITS_FOR_EDITS + 1, '--first-parent').match(/^\w+/gm) ?? []
    if (commits.length < 2) return new Map()
    const pathspecs = [...(folder === '' ? [] : [`:(top,literal)${folder}`]), ':(top,exclude)*.md']
    return editsOf(['--', ...pathspecs], `${commits[0]} ${commits.at(-1)}\n`, MAX_EDIT_BYTES)
  })
  return {
    latestCommits: () => mainline() + recent(),
    removedPaths,
    recentEdits,
    removedLines: (endings) => removedLines(endings.join('\0')),
    textOfBlob: (id) => blobs.textOfObject(id),
  }
}

function editsIn(patch: string): Map<string, EditedLines> {
  const edits = new Map<string, Record<'removed' | 'added', string[]>>()
  let lines: Record<'removed' | 'added', string[]> = { removed: [], added: [] }
  let isHeader = false
  for (const line of patch.split(/\r?\n/)) {
    if (line.startsWith('diff --git ')) isHeader = true
    else if (line.startsWith('@@')) isHeader = false
    else if (!isHeader && /^[-+]/.test(line)) lines[line.startsWith('-') ? 'removed' : 'added'].push(line.slice(1))
    else if (isHeader && /^(---|\+\+\+) (?!\/dev\/null$)/.test(line)) {
      const path = line.slice('--- '.length).replace(/\t$/, '')
      edits.set(path, (lines = edits.get(path) ?? { removed: [], added: [] }))
    }
  }
  return edits
}
