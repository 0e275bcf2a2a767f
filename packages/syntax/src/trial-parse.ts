import { createHash } from 'node:crypto'
import { Refusal, Unreadable } from '@jidoka/core'
import { runProgram } from '@jidoka/core/engine'

// A native parser that overflows its stack or runs out of memory kills the process, and nothing can interrupt one that
// takes quadratic time. So a text that may do that goes through the parser in a child process first.

const MAX_MEGABYTES = 1024
const BASE_SECONDS = 5
const SECONDS_PER_MILLION_CHARACTERS = 4
/** Less than the 4 MB of a worker thread by default, so that what passes here passes in any host. */
const STACK_MEGABYTES = 3.5
const [TOO_SLOW, TOO_LARGE] = [10, 11]

/** The parser gets a thread of its own, so that the main one is free to watch it. Its exceptions are no concern here. */
const WATCHDOG = `
const [code, seconds] = process.argv.slice(1)
const stop = (status) => {
  require('node:fs').writeSync(1, String(status))
  process.kill(process.pid, 'SIGKILL')
}
new (require('node:worker_threads').Worker)('const text = require("node:worker_threads").workerData;' + code, {
  eval: true,
  workerData: require('node:fs').readFileSync(0, 'utf8'),
  resourceLimits: { stackSizeMb: ${STACK_MEGABYTES}, maxOldGenerationSizeMb: ${MAX_MEGABYTES}, codeRangeSizeMb: 32 },
}).on('error', ({ code }) => code === 'ERR_WORKER_OUT_OF_MEMORY' && stop(${TOO_LARGE}))
setInterval(() => {
  if (process.memoryUsage.rss() > ${MAX_MEGABYTES} * 2 ** 20) stop(${TOO_LARGE})
  if (process.cpuUsage().user > seconds * 1e6) stop(${TOO_SLOW})
}, 20).unref()`

/** Each extractor of a file asks again, and a refusal may have taken seconds. */
const faults = new Map<string, string | undefined>()

/** Runs `code`, which parses the variable `text`, in a child process. Throws `Unreadable` unless it ends within limits. */
export function trialParse(text: string, code: string): void {
  const key = createHash('sha256').update(code).update(text).digest('hex')
  if (!faults.has(key)) faults.set(key, faultOf(text, code))
  const fault = faults.get(key)
  if (fault !== undefined) throw new Unreadable(fault)
}

function faultOf(text: string, code: string): string | undefined {
  const seconds = BASE_SECONDS + Math.round((SECONDS_PER_MILLION_CHARACTERS * text.length) / 1e6)
  const { status, signal, stdout, error, pid } = runProgram(process.execPath, ['-e', WATCHDOG, code, String(seconds)], {
    input: text,
  })
  if (status === 0) return undefined
  if (!pid) throw new Refusal(`Could not start Node to try a large or deeply nested file: ${error?.message}.`)
  if (Number(stdout) === TOO_SLOW) return `takes the parser more than ${seconds} seconds`
  if (Number(stdout) === TOO_LARGE) return 'takes the parser more than 1 GB of memory'
  return signal === 'SIGSEGV' ? 'nested too deeply' : 'nested too deeply, or too large for the parser'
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
