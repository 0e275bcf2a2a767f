// A process that stays for a few minutes after a check in a large repository, so that the next one starts warm.
import { existsSync, lstatSync, rmSync } from 'node:fs'
import { createRequire } from 'node:module'
import { createServer, type Socket } from 'node:net'
import { becomeResident } from '../open-repository.js'
import { captureStreams } from '../terminal.js'
import { addressFor, type Answer, PASSED_ON, type Request } from './address.js'

const IDLE_MS = 5 * 60_000
const SOCKET_DESCRIPTOR = 3
/** How long an asker may take to send its request. */
const PATIENCE_MS = 1000
const WATCH_MS = 1000
const MOST_BYTES = 600 * 2 ** 20
/** Beside itself, once it is bundled. */
const BUNDLE = './jidoka.cjs'
/** Its first argument. */
export const SERVE = '--serve'

const require = createRequire(import.meta.url)

export const ownAddress = (args: readonly string[]): string | undefined => addressFor(args, require.resolve(BUNDLE))

/** Answers checks until it is idle, large, replaced or its socket is deleted. `args` is its first run, which warms it. */
export function serve(args: string[], run: (args: string[]) => Promise<number>): void {
  const address = ownAddress(args)
  if (address === undefined || !existsSync(address)) return
  const saveCache = becomeResident()
  const identityOf = (): number | undefined => lstatSync(address, { throwIfNoEntry: false })?.mtimeMs
  const own = identityOf()
  let usedAt = Date.now()
  const stop = (): never => {
    // Where the socket has gone, so may the repository have, and a save would bring its folders back.
    if (identityOf() !== own) return process.exit()
    rmSync(address, { force: true })
    saveCache()
    return process.exit()
  }
  // A run that fails is left to the asker, who can tell why.
  const answer = async ({ args: asked, env, isTerminal, input = '' }: Request): Promise<Answer | undefined> => {
    for (const name of PASSED_ON) {
      if (env[name] === undefined) Reflect.deleteProperty(process.env, name)
      else process.env[name] = env[name]
    }
    if (ownAddress(asked) !== address) return undefined
    const output = captureStreams(isTerminal, Buffer.from(input, 'base64'))
    const status = await run(asked).catch(() => undefined)
    usedAt = Date.now()
    return status === undefined ? undefined : { status, ...output }
  }
  let queue: Promise<unknown> = Promise.resolve()
  const accept = (socket: Socket): void => {
    socket.on('error', () => undefined)
    const turn = async (): Promise<void> => {
      const request = await requestFrom(socket)
      const given = request === undefined ? undefined : await answer(JSON.parse(request) as Request)
      socket.end(given ? `${JSON.stringify(given)}\n` : '')
    }
    queue = queue.then(turn).catch(stop)
  }
  createServer(accept).listen({ fd: SOCKET_DESCRIPTOR }, () => {
    queue = answer({ args, env: {}, isTerminal: false })
    setInterval(() => {
      const isOver = identityOf() !== own || Date.now() - usedAt > IDLE_MS || process.memoryUsage.rss() > MOST_BYTES
      if (isOver) queue = queue.then(stop)
    }, WATCH_MS)
  })
}

/** Tells an asker that its turn has come. Undefined if it has left. */
function requestFrom(socket: Socket): Promise<string | undefined> {
  return new Promise((resolve) => {
    if (socket.destroyed) return resolve(undefined)
    let received = ''
    socket.setEncoding('utf8').on('data', (text: string) => {
      if (!(received += text).endsWith('\n')) return
      socket.setTimeout(0)
      resolve(received)
    })
    socket.setTimeout(PATIENCE_MS, () => socket.destroy()).on('close', () => resolve(undefined))
    socket.write(' ')
  })
}
