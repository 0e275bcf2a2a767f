// What a thread of the pool does.
import { setImmediate as nextTurn } from 'node:timers/promises'
import { historyOf } from '../git/history.js'
import { gitIn } from '../git/run.js'
import { Blobs } from '../snapshot/blobs.js'
import type { HashName } from '../snapshot/disk.js'
import { factsNamed, type FactStore, type Outcome } from '../snapshot/facts.js'
import { ListedSnapshot } from '../snapshot/listed-snapshot.js'

export interface Task {
  hash: HashName
  /** Where git runs, and with what environment. */
  gitDir: string
  env: NodeJS.ProcessEnv
  workTree: string | undefined
  /** Set by whichever thread takes the task. */
  taken: Int32Array
  files: readonly (readonly [path: string, blobId: string, factNames: readonly string[]])[]
}

export type Extracted = [factName: string, key: string, outcome: Outcome][]

export const claim = (taken: Int32Array): boolean => Atomics.exchange(taken, 0, 1) === 0

/** Returns `Extracted` as JSON, which passes between threads faster than objects do. */
export async function extract({ hash, gitDir, env, workTree, taken, files }: Task): Promise<string> {
  // Tasks arrive together, and each result must leave before the next task begins.
  await nextTurn()
  if (!claim(taken)) return '[]'
  const blobs = new Blobs(hash, gitIn(workTree ?? gitDir, { ...env, GIT_DIR: gitDir }), workTree)
  const results: Extracted = []
  // What is unreadable is left to the main thread, whose verdict must not depend on who came first.
  const facts: FactStore = {
    get: () => undefined,
    set: ({ name }, key, outcome) => 'value' in outcome && results.push([name, key, outcome]),
    retain: () => undefined,
  }
  const listing = new Map(files.map(([path, id]) => [path, { id, kind: 'file' as const }]))
  new ListedSnapshot(listing, historyOf(undefined, 'HEAD', blobs), { blobs, facts }).prepare(
    files.map(([path, , names]) => [path, names.flatMap((name) => factsNamed(name) ?? [])]),
  )
  return JSON.stringify(results)
}
