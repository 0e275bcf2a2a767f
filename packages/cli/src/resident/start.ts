import { spawn, type StdioOptions } from 'node:child_process'
import { lstatSync, mkdirSync, renameSync } from 'node:fs'
import { createServer, type Server } from 'node:net'
import { dirname, join } from 'node:path'
import type { Snapshot } from '@jidoka/core'
import { type Setup, usesPackages } from '@jidoka/core/engine'
import { isPrivate } from './address.js'
import { ownAddress, SERVE } from './serve.js'

/** In a smaller repository, a cold run is quick enough. */
const FEWEST_FILES = 2000
/** A younger resident that did not answer may be warming up, and so would the next. */
const YOUNG_MS = 30_000

/**
 * Called after a cold run. This process makes the socket, so that nothing appears in the repository once it has ended:
 * a script may be deleting that. Whatever keeps a resident from starting only leaves the next run cold.
 */
export function startResident(head: Snapshot, setup: Setup, firstRun = process.argv.slice(2)): void {
  const address = head.files.length < FEWEST_FILES ? undefined : ownAddress(process.argv.slice(2))
  if (address === undefined || usesPackages(head, setup)) return
  const server = createServer().on('error', () => undefined)
  try {
    mkdirSync(dirname(dirname(address)), { recursive: true })
    mkdirSync(dirname(address), { recursive: true, mode: 0o700 })
    const startedAt = lstatSync(address, { throwIfNoEntry: false })?.mtimeMs ?? 0
    if (!isPrivate(address) || Math.abs(Date.now() - startedAt) < YOUNG_MS) return
    // Closing a server deletes the path that it was bound to.
    const draft = join(dirname(address), `.${process.pid.toString(36)}`)
    server.listen(draft)
    renameSync(draft, address)
    // Node offers a server's descriptor only on its handle.
    const { fd } = (server as Server & { _handle: { fd: number } })._handle
    const stdio: StdioOptions = ['ignore', 'ignore', 'ignore', fd]
    spawn(process.execPath, [process.argv[1] ?? '', SERVE, ...firstRun], { detached: true, stdio })
      .on('error', () => undefined)
      .unref()
  } catch {
    // A sandbox may forbid any of it.
  } finally {
    server.close()
  }
}
