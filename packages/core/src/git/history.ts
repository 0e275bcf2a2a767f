import { memoize, once } from '../memo.js'
import type { Blobs } from '../snapshot/blobs.js'
import type { History } from '../snapshot/snapshot.js'
import { type Git, records } from './run.js'

// How far back to look, so that a long history costs about half a second for each question.
const MAINLINE_COMMITS = 2000
const COMMITS_FOR_LINES = 100
const MAX_PATCH_BYTES = 32 * 1024 * 1024

/** Each option undoes a setting that a user may have. */
const LOG = ['log', '--format=', '--no-renames', '--no-show-signature', '--no-follow', '--no-relative', '--no-color']
const PATCH = ['-U0', '--no-ext-diff', '--no-textconv', '--no-prefix']

/** What the ancestors of `revision` held. Outside git, or before the first commit, nothing. */
export function historyOf(git: Git | undefined, revision: string, blobs: Blobs): History {
  const range = once(() => {
    const older = git?.attempt([
      'rev-list',
      '--first-parent',
      `--skip=${MAINLINE_COMMITS}`,
      '--max-count=1',
      revision,
      '--',
    ])
    return older ? `${older}..${revision}` : revision
  })
  const removedPaths = once(() => {
    const mainline = ['--first-parent', '-m', range()]
    const result = git?.run([...LOG, ...mainline, '--name-only', '--diff-filter=D', '-z', '--'])
    return new Set(result?.ok ? records(result.stdout.toString()) : [])
  })
  const removedLines = memoize((joined) => {
    // A plain wildcard is five times as fast as a glob with `**`.
    const pathspecs = joined.split('\0').map((ending) => `:(top)*${ending}`)
    const recent = ['--no-merges', `--max-count=${COMMITS_FOR_LINES}`, range()]
    const args = ['-c', 'core.quotePath=false', ...LOG, ...PATCH, ...recent, '--', ...pathspecs]
    // What git printed before it met the limit, or a blob that a partial clone lacks, is evidence all the same.
    return removedLinesIn(git?.run(args, undefined, MAX_PATCH_BYTES).stdout.toString() ?? '')
  })
  return {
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
