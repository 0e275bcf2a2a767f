import { existsSync, readFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { availableParallelism } from 'node:os'
import type * as Threads from 'node:worker_threads'
import { Blobs } from './blobs.js'
import { historyOf } from '../git/history.js'
import { gitIn } from '../git/run.js'
import type { HashName } from './disk.js'
import { factsNamed, type FactStore, type Outcome } from './facts.js'
import { type Job, ListedSnapshot } from './listed-snapshot.js'
import { type Workers, SHARED_BATCH_SIZE } from './queue.js'

const require = createRequire(import.meta.url)

const MAX_WORKERS = 3

export interface WorkerSetup {
  /** A program that defines the extractors, and calls `serveExtraction` when it starts as a worker. */
  script: string
  hash: HashName
  /** Where git runs, and with what environment. */
  cwd: string
  env: NodeJS.ProcessEnv
  workTree: string | undefined
}

interface Assignment extends WorkerSetup {
  jobs: readonly Job[]
  /** The first job that no thread has taken. */
  next: Int32Array
  port: Threads.MessagePort
}

type Results = [factName: string, key: string, outcome: Outcome][]

/** Starts threads that take the jobs from `from` on. Undefined where none can run. */
export function startWorkers(
  setup: WorkerSetup,
  jobs: readonly Job[],
  from: number,
  store: FactStore,
): Workers | undefined {
  const count = hasAddressSpaceLimit() ? 0 : Math.min(MAX_WORKERS, availableParallelism() - 1)
  if (count === 0) return undefined
  const { MessageChannel, receiveMessageOnPort, Worker } = require('node:worker_threads') as typeof Threads
  const next = new Int32Array(new SharedArrayBuffer(4)).fill(from)
  const ports = Array.from({ length: count }, () => {
    const { port1, port2: port } = new MessageChannel()
    const workerData: Assignment = { ...setup, env: { ...setup.env }, jobs, next, port }
    // The native parser needs as much stack as the main thread gives it.
    const resourceLimits = { stackSizeMb: 8, maxYoungGenerationSizeMb: 64 }
    new Worker(setup.script, { workerData, transferList: [port], resourceLimits }).on('error', () => undefined).unref()
    return port1
  })
  return {
    claim: (size) => Atomics.add(next, 0, size),
    collect() {
      for (const port of ports) {
        for (let received; (received = receiveMessageOnPort(port));) {
          for (const [name, key, outcome] of JSON.parse(received.message as string) as Results) {
            const facts = factsNamed(name)
            if (facts) store.set(facts, key, outcome)
          }
        }
      }
    },
  }
}

/** In a worker, does its share and returns true. On the main thread, returns false. */
export function serveExtraction(): boolean {
  const { isMainThread, workerData } = require('node:worker_threads') as typeof Threads
  if (isMainThread) return false
  const { hash, cwd, env, workTree, jobs, next, port } = workerData as Assignment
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

/** Under such a limit, V8 aborts the process when it cannot reserve memory for a thread. */
function hasAddressSpaceLimit(): boolean {
  return existsSync('/proc/self/limits') && /^Max address space +\d/m.test(readFileSync('/proc/self/limits', 'utf8'))
}
