import { writeFileSync } from 'node:fs'
import { Writable } from 'node:stream'
import { createColors } from 'picocolors'
import { jsonWithoutCommands, withoutCommands } from './runner-commands.js'

export type Colors = ReturnType<typeof createColors>

/** Writes text for people to stdout, and returns the exit code of a command that has nothing more to do. */
export function print(text: string): 0 {
  return printVerbatim(withoutCommands(text))
}

export function printJson(json: string): 0 {
  return printVerbatim(jsonWithoutCommands(json))
}

/** For output that is meant to hold commands for a CI runner. */
export function printVerbatim(text: string): 0 {
  process.stdout.write(text)
  return 0
}

export function printToStderr(text: string): 0 {
  process.stderr.write(withoutCommands(text))
  return 0
}

/** Where a sandbox keeps Node from telling what kind of socket its output is, Node discards all that is written. */
export function keepOutputInSandbox(): void {
  if (Object.getPrototypeOf(process.stdout) !== Writable.prototype) return
  for (const stream of [process.stdout, process.stderr]) {
    stream._write = (chunk: Buffer, _encoding, done) => done(void writeFileSync(stream.fd, chunk))
  }
}

export function terminalColors({ NO_COLOR, FORCE_COLOR, TERM } = process.env): Colors {
  if (FORCE_COLOR) return createColors(FORCE_COLOR !== '0' && FORCE_COLOR !== 'false')
  return createColors(!NO_COLOR && process.stdout.isTTY === true && TERM !== 'dumb')
}
