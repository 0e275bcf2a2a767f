import { writeFileSync } from 'node:fs'
import { Writable } from 'node:stream'

/** Where a sandbox keeps Node from telling what kind of socket its output is, Node discards all that is written. */
export function keepOutputInSandbox(): void {
  if (Object.getPrototypeOf(process.stdout) !== Writable.prototype) return
  for (const stream of [process.stdout, process.stderr]) {
    stream._write = (chunk: Buffer, _encoding, done) => done(void writeFileSync(stream.fd, chunk))
  }
}
