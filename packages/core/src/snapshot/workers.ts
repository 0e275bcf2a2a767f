import { Blobs } from './blobs.js'
import { historyOf } from '../git/history.js'
import { gitIn } from '../git/run.js'
import { factsNamed, type FactStore, type Outcome } from './facts.js'
import { type Job, ListedSnapshot } from './listed-snapshot.js'
import { type Workers, SHARED_BATCH_SIZE } from './queue.js'
import { errandWith, spareThreads, startThread, type ThreadSetup } from './threads.js'

const MAX_WORKERS = 3

interface Extraction {
  jobs: readonly Job[]
  /** The first job that no thread has taken. */
  next: Int32Array
}

type Results = [factName: string, key: string, outcome: Outcome][]

/** Starts threads that take the jobs from `from` on. Undefined where none can run. */
export function startWorkers(
  setup: ThreadSetup,
  jobs: readonly Job[],
  from: number,
  store: FactStore,
): Workers | undefined {
  const count = Math.min(MAX_WORKERS, spareThreads())
  if (count === 0) return undefined
  const next = new Int32Array(new SharedArrayBuffer(4)).fill(from)
  const inboxes = Array.from({ length: count }, () => startThread(setup, { jobs, next } satisfies Extraction))
  return {
    claim: (size) => Atomics.add(next, 0, size),
    collect() {
      for (const receive of inboxes) {
        for (let message; (message = receive());) {
          for (const [name, key, outcome] of JSON.parse(message as string) as Results) {
            const facts = factsNamed(name)
            if (facts) store.set(facts, key, outcome)
          }
        }
      }
    },
  }
}

/** In a thread that was started to extract, does its share and returns true. */
export function serveExtraction(): boolean {
  const errand = errandWith<Extraction>('jobs')
  if (errand === undefined) return false
  const { hash, cwd, env, workTree, jobs, next, port } = errand
  const git = gitIn(cwd, env)
  for (let start; (start = Atomics.add(next, 0, SHARED_BATCH_SIZE)) < jobs.length;) {
    const results = extract(jobs.slice(start, start + SHARED_BATCH_SIZE), new Blobs(hash, git, workTree))
    port.postMessage(JSON.stringify(results))
  }
  return true
}

function extract(jobs: readonly Job[], blobs: Blobs): Results {
  const results: Results = []
  // What is unreadable is left to the main thread, whose verdict must not depend on who came first.
  const facts: FactStore = {
    get: () => undefined,
    set: ({ name }, key, outcome) => 'value' in outcome && results.push([name, key, outcome]),
  }
  const listing = new Map(jobs.map(([path, id]) => [path, { id, kind: 'file' as const }]))
  new ListedSnapshot(listing, historyOf(undefined, 'HEAD', blobs), { blobs, facts }).prepare(
    jobs.map(([path, , names]) => [path, names.flatMap((name) => factsNamed(name) ?? [])]),
  )
  return results
}
