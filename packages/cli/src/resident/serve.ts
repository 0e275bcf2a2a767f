// A process that stays for a few minutes after a check in a large repository, so that the next one starts warm.
import { spawn, type StdioOptions } from 'node:child_process'
import { existsSync, lstatSync, mkdirSync, renameSync, rmSync } from 'node:fs'
import { createRequire } from 'node:module'
import { createServer, type Server, type Socket } from 'node:net'
import { dirname, join } from 'node:path'
import type { Snapshot } from '@jidoka/core'
import { type Setup, usesPackages } from '@jidoka/core/engine'
import { becomeResident } from '../open-repository.js'
import { captureOutput } from '../terminal.js'
import { addressFor, type Answer, isPrivate, PASSED_ON, type Request } from './address.js'

/** In a smaller repository, a cold run is quick enough. */
const FEWEST_FILES = 2000
const IDLE_MS = 5 * 60_000
const SOCKET_DESCRIPTOR = 3
const WATCH_MS = 1000
const MOST_BYTES = 600 * 2 ** 20
/** Beside itself, once it is bundled. */
const BUNDLE = './jidoka.cjs'
/** Its first argument. */
export const SERVE = '--serve'

const require = createRequire(import.meta.url)

const ownAddress = (args: readonly string[]): string | undefined => addressFor(args, require.resolve(BUNDLE))

/**
 * Called after a check that ran here. This process makes the socket, so that nothing appears in the repository once it has
 * ended: a script may be deleting that. Whatever keeps a resident from starting only leaves the next run cold.
 */
export function startResident(head: Snapshot, setup: Setup): void {
  const args = process.argv.slice(2)
  const address = head.files.length < FEWEST_FILES ? undefined : ownAddress(args)
  if (address === undefined || usesPackages(head, setup)) return
  const server = createServer().on('error', () => undefined)
  try {
    mkdirSync(dirname(dirname(address)), { recursive: true })
    mkdirSync(dirname(address), { recursive: true, mode: 0o700 })
    if (!isPrivate(address)) return
    // Closing a server deletes the path that it was bound to.
    const draft = join(dirname(address), `.${process.pid.toString(36)}`)
    server.listen(draft)
    renameSync(draft, address)
    // Node offers a server's descriptor only on its handle.
    const { fd } = (server as Server & { _handle: { fd: number } })._handle
    const stdio: StdioOptions = ['ignore', 'ignore', 'ignore', fd]
    spawn(process.execPath, [process.argv[1] ?? '', SERVE, ...args], { detached: true, stdio })
      .on('error', () => undefined)
      .unref()
  } catch {
    // A sandbox may forbid any of it.
  } finally {
    server.close()
  }
}

/** Answers checks until it is idle, large, replaced or its socket is deleted. `args` is the check that started it. */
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
  const answer = async ({ args: asked, env, isTerminal }: Request): Promise<Answer | undefined> => {
    for (const name of PASSED_ON) {
      if (env[name] === undefined) Reflect.deleteProperty(process.env, name)
      else process.env[name] = env[name]
    }
    if (ownAddress(asked) !== address) return undefined
    const output = captureOutput(isTerminal)
    const status = await run(asked).catch(() => undefined)
    usedAt = Date.now()
    return status === undefined ? undefined : { status, stdout: output.join('') }
  }
  let queue: Promise<unknown> = Promise.resolve()
  const accept = (socket: Socket): void => {
    socket.on('error', () => undefined)
    let received = ''
    socket.setEncoding('utf8').on('data', (text: string) => {
      if (!(received += text).endsWith('\n')) return
      const turn = async (): Promise<void> => {
        if (socket.destroyed) return
        socket.write(' ')
        const given = await answer(JSON.parse(received) as Request)
        socket.end(given ? `${JSON.stringify(given)}\n` : '')
      }
      queue = queue.then(turn).catch(stop)
    })
  }
  createServer(accept).listen({ fd: SOCKET_DESCRIPTOR }, () => {
    // The run that started it is likely to come again, as a repair does.
    queue = answer({ args, env: {}, isTerminal: false })
    setInterval(() => {
      const isOver = identityOf() !== own || Date.now() - usedAt > IDLE_MS || process.memoryUsage.rss() > MOST_BYTES
      if (isOver) queue = queue.then(stop)
    }, WATCH_MS)
  })
}
