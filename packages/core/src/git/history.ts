import { hash } from 'node:crypto'
import { memoize, once } from '../memo.js'
import type { Blobs } from '../snapshot/blobs.js'
import type { EditedLines, History, PastEdit } from '../snapshot/snapshot.js'
import { type Git, records } from './run.js'

// How far back to look, so that a long history costs a fraction of a second for each question.
const MAINLINE_COMMITS = 500
const COMMITS_FOR_LINES = 100
const COMMITS_FOR_EDITS = 20
const MAX_PATCH_BYTES = 256 * 1024
const MAX_EDIT_BYTES = 16 * 1024 * 1024
/** About 50 commits with their parents. */
const MIN_KEPT_INPUT = 4000

/** Unlike `git log`, it heeds none of a user's settings. It reads lines of a commit and the parent to compare it with. */
const DIFF_TREE = ['-c', 'core.quotePath=false', 'diff-tree', '--stdin', '-r', '--no-commit-id', '--no-renames']

export interface GitHistory extends History {
  readonly revision: string
  /** The commits that its answers come from. */
  latestCommits(): string
}

/** Where answers are kept between runs. */
export interface Memory {
  recall(key: string): unknown
  /** What is not worth a write of its own is saved along with other things. */
  remember(key: string, result: unknown, isWorthWriting?: boolean): void
}

/** A long log takes git a good part of a second, and its answer holds for as long as the commits are the same. */
function outputOf(git: Git, memory: Memory | undefined, args: string[], commits: string, maxBytes = Infinity): string {
  const key = hash('sha256', JSON.stringify([args, commits]))
  const known = memory?.recall(key)
  if (typeof known === 'string') return known
  // What git printed before it met the limit, or a blob that a partial clone lacks, is evidence all the same.
  const { stdout, stderr } = git.run(args, commits, maxBytes)
  const output = stdout.toString('utf8', 0, Math.min(maxBytes, stdout.length))
  if (stderr === '') memory?.remember(key, output, commits.length > MIN_KEPT_INPUT)
  return output
}

/** What the ancestors of `revision` held. Outside git, or before the first commit, nothing. */
export function historyOf(git: Git | undefined, revision: string, blobs: Blobs, memory?: Memory): GitHistory {
  const listed = memoize(
    (options) => git?.attempt(['rev-list', '--parents', ...options.split(' '), revision, '--']) ?? '',
  )
  const latest = (limit: number, which: string): string => {
    // Starting git takes longer than listing a few more commits, which another question may need.
    const commits = listed(`${which} --max-count=${Math.max(limit, COMMITS_FOR_LINES)}`)
      .split('\n', limit)
      .join('\n')
    return `${commits.replace(/^(\w+ \w+) .*/gm, '$1')}\n`
  }
  const mainline = once(() => latest(MAINLINE_COMMITS, '--first-parent'))
  const recent = once(() => latest(COMMITS_FOR_LINES, '--no-merges'))
  const removedPaths = once(() => {
    const args = [...DIFF_TREE, '--name-only', '--diff-filter=D', '-z']
    return new Set(git ? records(outputOf(git, memory, args, mainline())) : [])
  })
  const editsOf = (options: readonly string[], commits: string, maxBytes: number): Map<string, EditedLines> => {
    const patch = git ? outputOf(git, memory, [...DIFF_TREE, '-U0', '--no-prefix', ...options], commits, maxBytes) : ''
    return editsIn(patch.slice(0, patch.lastIndexOf('\n') + 1))
  }
  const removedLines = memoize((joined) => {
    // A plain wildcard is five times as fast as a glob with `**`.
    const pathspecs = joined.split('\0').map((ending) => `:(top)*${ending}`)
    const edits = editsOf(['--diff-filter=MD', '--', ...pathspecs], recent(), MAX_PATCH_BYTES)
    return new Map([...edits].map(([path, { removed }]) => [path, removed]))
  })
  const recentEdits = memoize((key): ReadonlyMap<string, EditedLines> => {
    const [folder = '', depth] = key.split('\0')
    const commits = latest(Number(depth) + 1, '--first-parent').match(/^\w+/gm) ?? []
    if (commits.length < 2) return new Map()
    const pathspecs = [...(folder === '' ? [] : [`:(top,literal)${folder}`]), ':(top,exclude)*.md']
    return editsOf(['--', ...pathspecs], `${commits[0]} ${commits.at(-1)}\n`, MAX_EDIT_BYTES)
  })
  const editsTo = memoize((joined): PastEdit[] => {
    const byCommit = (options: readonly string[], commits: string): string[][] => {
      const args = [...DIFF_TREE.filter((flag) => flag !== '--no-commit-id'), '--format=%x00%H', ...options]
      const output = git ? outputOf(git, memory, args, commits, MAX_EDIT_BYTES) : ''
      return output
        .split(/^\0/m)
        .slice(1)
        .map((part) => part.split('\n').filter(Boolean))
    }
    const commits = latest(COMMITS_FOR_LINES, '--first-parent')
    const pathspecs = joined.split('\0').map((path) => `:(top,literal)${path}`)
    const patches = byCommit(['-U0', '--no-prefix', '--', ...pathspecs], commits)
    const touching = commits.split('\n').filter((line) => patches.some(([id = '']) => line.startsWith(id)))
    const names = touching.length > 0 ? byCommit(['--name-only'], `${touching.join('\n')}\n`) : []
    return patches.map(([id, ...patch]) => {
      const edits = [...editsIn(patch.join('\n')).values()]
      return {
        added: edits.flatMap(({ added }) => added),
        removed: edits.flatMap(({ removed }) => removed),
        paths: names.find(([other]) => other === id)?.slice(1) ?? [],
      }
    })
  })
  return {
    revision,
    latestCommits: () => mainline() + recent(),
    removedPaths,
    recentEdits: (folder, commits = COMMITS_FOR_EDITS) => recentEdits(`${folder}\0${commits}`),
    editsTo: (paths) => editsTo(paths.join('\0')),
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
