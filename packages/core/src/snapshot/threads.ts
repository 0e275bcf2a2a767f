import { existsSync, readFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { availableParallelism } from 'node:os'
import type * as Threads from 'node:worker_threads'
import type { HashName } from './disk.js'

const require = createRequire(import.meta.url)

/** A host such as ESLint never needs it. */
const threads = (): typeof Threads => require('node:worker_threads') as typeof Threads

export interface ThreadSetup {
  /** A program that defines the extractors, and calls `serveExtraction` and `serveRules` when it starts as a worker. */
  script: string
  hash: HashName
  /** Where git runs, and with what environment. */
  cwd: string
  env: NodeJS.ProcessEnv
  workTree: string | undefined
  beforeStart?(): void
}

/** What a thread is started with. */
export type Errand<Task> = ThreadSetup & Task & { port: Threads.MessagePort }

/** Under a limit on address space, V8 aborts the process when it cannot reserve memory for a thread. */
export function spareThreads(): number {
  const limits = existsSync('/proc/self/limits') ? readFileSync('/proc/self/limits', 'utf8') : ''
  return /^Max address space +\d/m.test(limits) ? 0 : availableParallelism() - 1
}

/** Returns a function that gives the thread's next message, if there is one. */
export function startThread({ beforeStart, ...setup }: ThreadSetup, task: object): () => unknown {
  beforeStart?.()
  const { MessageChannel, receiveMessageOnPort, Worker } = threads()
  const { port1, port2: port } = new MessageChannel()
  const workerData: Errand<object> = { ...setup, ...task, env: { ...setup.env }, port }
  // The native parser needs as much stack as the main thread gives it.
  const resourceLimits = { stackSizeMb: 8, maxYoungGenerationSizeMb: 64 }
  new Worker(setup.script, { workerData, transferList: [port], resourceLimits }).on('error', () => undefined).unref()
  return (): unknown => receiveMessageOnPort(port1)?.message
}

/** What this thread was started to do, if that has the given field. */
export function errandWith<Task>(field: keyof Task): Errand<Task> | undefined {
  const { isMainThread, workerData } = threads() as { isMainThread: boolean; workerData?: object }
  return !isMainThread && workerData && field in workerData ? (workerData as Errand<Task>) : undefined
}
