import { spawnSync, type SpawnSyncOptions, type SpawnSyncReturns } from 'node:child_process'
import { randomUUID } from 'node:crypto'
import { closeSync, openSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'

// Node ends a child's piped input with shutdown(2). Sandboxes without a network, such as Codex's, deny that call, and
// the child then waits for ever. So input never depends on the end of that pipe.

export interface ProgramOptions extends Omit<SpawnSyncOptions, 'stdio' | 'encoding' | 'input'> {
  input?: string | Uint8Array
}

/** Runs a program to its end. Only a `pid` of 0 means that it did not start. */
export function runProgram(
  program: string,
  args: readonly string[],
  { input, ...options }: ProgramOptions = {},
): SpawnSyncReturns<Buffer> {
  if (input === undefined) return spawnSync(program, args, { ...options, stdio: ['ignore', 'pipe', 'pipe'] })

  const file = join(tmpdir(), `jidoka-input-${randomUUID()}`)
  let descriptor: number
  try {
    writeFileSync(file, input, { flag: 'wx', mode: 0o600 })
    descriptor = openSync(file, 'r')
  } catch {
    // On a read-only disk, `head` ends the input by counting its bytes.
    const script = `command -p head -c ${Buffer.byteLength(input)} | "$0" "$@"`
    return spawnSync('/bin/sh', ['-c', script, program, ...args], { ...options, input })
  } finally {
    rmSync(file, { force: true })
  }
  try {
    return spawnSync(program, args, { ...options, stdio: [descriptor, 'pipe', 'pipe'] })
  } finally {
    closeSync(descriptor)
  }
}
