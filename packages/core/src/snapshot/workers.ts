import { existsSync, readFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { availableParallelism } from 'node:os'
import type * as Threads from 'node:worker_threads'
import { Blobs } from './blobs.js'
import { historyOf } from '../git/history.js'
import { gitIn } from '../git/run.js'
import type { HashName } from './disk.js'
import { factsNamed, type FactStore, type Outcome } from './facts.js'
import { type Help, type Job, ListedSnapshot } from './listed-snapshot.js'

const require = createRequire(import.meta.url)

const MAX_WORKERS = 3
const FILES_AT_ONCE = 20
/** Places in the shared counters. */
const [TAKEN_BY_WORKERS, REACHED_BY_MAIN] = [0, 1]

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
  counters: Int32Array
  port: Threads.MessagePort
}

type Results = [factName: string, key: string, outcome: Outcome][]

/**
 * Workers take jobs from the end of the list while the main thread works from its start. It never waits for them, so
 * a worker that is slow or dies costs only time.
 */
export function startWorkers(setup: WorkerSetup, jobs: readonly Job[], store: FactStore): Help {
  const count = hasAddressSpaceLimit() ? 0 : Math.min(MAX_WORKERS, availableParallelism() - 1)
  const { MessageChannel, receiveMessageOnPort, Worker } = require('node:worker_threads') as typeof Threads
  const counters = new Int32Array(new SharedArrayBuffer(8))
  const ports = Array.from({ length: count }, () => {
    const { port1, port2: port } = new MessageChannel()
    const workerData: Assignment = { ...setup, env: { ...setup.env }, jobs, counters, port }
    // The native parser needs as much stack as the main thread gives it.
    const resourceLimits = { stackSizeMb: 8, maxYoungGenerationSizeMb: 64 }
    new Worker(setup.script, { workerData, transferList: [port], resourceLimits }).on('error', () => undefined).unref()
    return port1
  })
  return {
    exchange(reached) {
      Atomics.store(counters, REACHED_BY_MAIN, reached)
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
  const { hash, cwd, env, workTree, jobs, counters, port } = workerData as Assignment
  const git = gitIn(cwd, env)
  for (;;) {
    const end = jobs.length - Atomics.add(counters, TAKEN_BY_WORKERS, FILES_AT_ONCE)
    if (end <= Atomics.load(counters, REACHED_BY_MAIN)) return true
    port.postMessage(
      JSON.stringify(extract(jobs.slice(Math.max(0, end - FILES_AT_ONCE), end), new Blobs(hash, git, workTree))),
    )
  }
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
