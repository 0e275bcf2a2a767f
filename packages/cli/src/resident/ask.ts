// The bin's first step. It is bundled apart, so that a served run never loads the CLI.
import { existsSync } from 'node:fs'
import { connect } from 'node:net'
import { finished, Readable } from 'node:stream'
import { isMainThread } from 'node:worker_threads'
import { keepOutputInSandbox } from '../sandboxed-output.js'
import { addressFor, type Answer, isPrivate, PASSED_ON, type Request } from './address.js'

/** A resident that has not begun by then is busy or stopped. */
const PATIENCE_MS = 1000
/** It has begun, and may be judging a large change. */
const LONGEST_CHECK_MS = 30_000

/** Has a resident do this run. Where there is none, or it gives no whole answer, calls `runHere`. */
export function ask(bundle: string, runHere: () => void): void {
  const args = process.argv.slice(2)
  const address = isMainThread ? listeningAt(args, bundle) : undefined
  if (address === undefined) return runHere()
  const env = Object.fromEntries(PASSED_ON.map((name) => [name, process.env[name]]))
  const request: Request = { args, env, isTerminal: process.stdout.isTTY === true }
  if (args[0] !== 'hook') return send(address, request, runHere)
  if (process.stdin.isTTY) return runHere()

  const chunks: Buffer[] = []
  process.stdin.on('data', (chunk: Buffer) => chunks.push(chunk))
  finished(process.stdin, { writable: false }, () =>
    send(address, { ...request, input: Buffer.concat(chunks).toString('base64') }, () => {
      // The CLI reads the same input again.
      Object.defineProperty(process, 'stdin', { value: Readable.from(chunks) })
      runHere()
    }),
  )
}

function send(address: string, request: Request, runHere: () => void): void {
  let received = ''
  const socket = connect(address).setEncoding('utf8').setTimeout(PATIENCE_MS)
  // It asks only when its turn has come, so that a resident never does a run that is also done here.
  socket.once('data', () => socket.setTimeout(LONGEST_CHECK_MS).write(`${JSON.stringify(request)}\n`))
  socket.on('data', (text: string) => (received += text))
  socket.on('timeout', () => socket.destroy()).on('error', () => undefined)
  socket.on('close', () => {
    if (!received.endsWith('\n')) return runHere()
    const { status, stdout, stderr } = JSON.parse(received) as Answer
    process.exitCode = status
    keepOutputInSandbox()
    // A reader such as `head` may leave early; the verdict still stands.
    process.stdout.on('error', ({ code }: NodeJS.ErrnoException) => code === 'EPIPE' || (process.exitCode = 2))
    if (stderr !== '') process.stderr.write(stderr)
    process.stdout.write(stdout)
  })
}

function listeningAt(args: readonly string[], bundle: string): string | undefined {
  try {
    const address = addressFor(args, bundle)
    return address !== undefined && existsSync(address) && isPrivate(address) ? address : undefined
  } catch {
    // The run itself names what is wrong with the folder.
    return undefined
  }
}
