// A native parser that overflows its stack or runs out of memory kills the process, and nothing can interrupt one that
// takes quadratic time. So a text that is large enough to do that goes through the parser in a child process first.
import { createRequire } from 'node:module'
import type * as Threads from 'node:worker_threads'
import { once, Refusal, Unreadable } from '@jidoka/core'

const require = createRequire(import.meta.url)
const threads = (): typeof Threads => require('node:worker_threads') as typeof Threads

const MAX_MEGABYTES = 1024
const BASE_SECONDS = 5
const SECONDS_PER_MILLION_CHARACTERS = 4
/** Less than the 4 MB of a worker thread by default, so that what passes here passes in any host. */
const STACK_MEGABYTES = 3.5
/** In case the relay itself dies. */
const LONGEST_WAIT_MS = 600_000

/** How a trial ended, if not well: a limit, the child's signal, or why it did not start. */
type Ending = { limit?: 'time' | 'memory'; signal?: string | null; error?: string } | null

/** In the child. The parser's exceptions are no concern here. */
const PARSER = `
const { parentPort } = require('node:worker_threads')
parentPort.on('message', ({ code, text }) => {
  try { new Function('require', 'text', code)(require, text) } catch {}
  parentPort.postMessage(null)
})`

/** The child's main thread, which stays free to watch the parser's. It ends with its parent. */
const WATCHDOG = `
const die = () => process.kill(process.pid, 'SIGKILL')
const stop = (limit) => process.send(limit, die)
const parser = new (require('node:worker_threads').Worker)(${JSON.stringify(PARSER)}, {
  eval: true,
  resourceLimits: { stackSizeMb: ${STACK_MEGABYTES}, maxOldGenerationSizeMb: ${MAX_MEGABYTES}, codeRangeSizeMb: 32 },
})
let watch
parser.on('error', () => stop('memory')).on('message', () => (clearInterval(watch), process.send(null)))
process.on('disconnect', die).on('message', (trial) => {
  const [since, held] = [process.cpuUsage(), process.memoryUsage.rss()]
  watch = setInterval(() => {
    if (process.memoryUsage.rss() - held > ${MAX_MEGABYTES} * 2 ** 20) stop('memory')
    if (process.cpuUsage(since).user > trial.seconds * 1e6) stop('time')
  }, 20)
  parser.postMessage(trial)
})`

/** Rules are synchronous, so a thread talks to the child while they wait. It starts another after each death. */
const RELAY = `
const { port, answered } = require('node:worker_threads').workerData
const answer = (ending) => (port.postMessage(ending), Atomics.store(answered, 0, 1), Atomics.notify(answered, 0))
let child
port.on('message', (trial) => {
  let limit
  child ??= require('node:child_process')
    .spawn(process.execPath, ['-e', ${JSON.stringify(WATCHDOG)}], { stdio: ['ignore', 'ignore', 'ignore', 'ipc'], serialization: 'advanced', windowsHide: true })
    .on('message', (said) => (said ? (limit = said) : answer(null)))
    .on('error', ({ message }) => child?.pid === undefined && answer({ error: message }))
    .on('close', (_, signal) => ((child = undefined), Atomics.load(answered, 0) || answer({ limit, signal })))
  child.send?.(trial)
})`

const relay = once(() => {
  const { MessageChannel, Worker } = threads()
  const [{ port1, port2: port }, answered] = [new MessageChannel(), new Int32Array(new SharedArrayBuffer(4))]
  const resourceLimits = { codeRangeSizeMb: 16 }
  new Worker(RELAY, {
    eval: true,
    execArgv: [],
    workerData: { port, answered },
    transferList: [port],
    resourceLimits,
  }).unref()
  return { port: port1, answered }
})

/** Each extractor of a file asks again, and a refusal may have taken seconds. */
const faults = new Map<string, string>()

/** Runs `code`, which parses the variable `text`, in a child process. Throws `Unreadable` unless it ends within limits. */
export function trialParse(text: string, code: string): void {
  const fault = (faults.size > 0 ? faults.get(code + text) : undefined) ?? faultOf(text, code)
  if (fault === undefined) return
  faults.set(code + text, fault)
  throw new Unreadable(fault)
}

function faultOf(text: string, code: string): string | undefined {
  const seconds = BASE_SECONDS + Math.round((SECONDS_PER_MILLION_CHARACTERS * text.length) / 1e6)
  const { port, answered } = relay()
  Atomics.store(answered, 0, 0)
  port.postMessage({ code, text, seconds })
  Atomics.wait(answered, 0, 0, LONGEST_WAIT_MS)
  const ending = (threads().receiveMessageOnPort(port) ?? { message: { error: 'no answer' } }).message as Ending
  if (ending === null) return undefined
  if (ending.error) throw new Refusal(`Could not start Node to try a large or deeply nested file: ${ending.error}.`)
  if (ending.limit === 'time') return `takes the parser more than ${seconds} seconds`
  if (ending.limit === 'memory') return 'takes the parser more than 1 GB of memory'
  return ending.signal === 'SIGSEGV' ? 'nested too deeply' : 'nested too deeply, or too large for the parser'
}

/** Code for `trialParse` that loads the module in a file. */
export function requireCode(file: string): string {
  return `require(${JSON.stringify(file)})`
}

/** Whether a global pattern matches more than `most` times. It looks no further than that. */
export function matchesMoreThan(most: number, pattern: RegExp, text: string): boolean {
  if (text.length <= most) return false
  pattern.lastIndex = 0
  for (let count = 0; pattern.test(text); count += 1) if (count === most) return true
  return false
}
