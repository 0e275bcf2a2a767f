import { once } from '../memo.js'
import type { Blobs } from '../snapshot/blobs.js'
import type { History } from '../snapshot/snapshot.js'
import { type Git, records } from './run.js'

/** What the ancestors of `revision` held. Outside git, or before the first commit, nothing. */
export function historyOf(git: Git | undefined, revision: string, blobs: Blobs): History {
  const removed = once(() => {
    const log = ['log', '--format=', '--name-only', '--no-renames', '--diff-filter=D', '--no-show-signature', '-z']
    const result = git?.run([...log, revision, '--'])
    return new Set(result?.ok ? records(result.stdout.toString()) : [])
  })
  return { removedPaths: removed, textOfBlob: (id) => blobs.textOfObject(id) }
}
