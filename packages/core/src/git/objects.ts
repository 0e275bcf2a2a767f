import { Refusal } from '../errors.js'
import type { Git } from './run.js'

const FEW = 200
const BYTES_OF_FEW = 16 * 1024 * 1024

interface Mode<Value> {
  flag: string
  take(output: Buffer, start: number, size: number): [value: Value, bodyLength: number]
}

const CONTENT: Mode<Buffer> = {
  flag: '--batch',
  take: (output, start, size) => [output.subarray(start, start + size), size + 1],
}
const SIZE: Mode<number> = { flag: '--batch-check', take: (_output, _start, size) => [size, 0] }

/** Each object's bytes, through one git process. An object that a partial clone left out is absent. */
export function readObjects(git: Git, ids: readonly string[]): Map<string, Buffer> {
  return batch(git, CONTENT, ids)
}

/** The same without asking for their sizes first. Undefined if they are many, large or not all there. */
export function readFewObjects(git: Git, ids: readonly string[]): Map<string, Buffer> | undefined {
  if (ids.length > FEW) return undefined
  const { ok, stdout } = git.run(['cat-file', CONTENT.flag], `${ids.join('\n')}\n`, BYTES_OF_FEW)
  if (!ok) return undefined
  const found = new Map<string, Buffer>()
  collect(stdout, CONTENT, found)
  return found
}

export function measureObjects(git: Git, ids: readonly string[]): Map<string, number> {
  return batch(git, SIZE, ids)
}

function batch<Value>(git: Git, mode: Mode<Value>, ids: readonly string[]): Map<string, Value> {
  const found = new Map<string, Value>()
  for (let next = 0; next < ids.length;) {
    const { ok, stdout, stderr } = git.run(['cat-file', mode.flag], `${ids.slice(next).join('\n')}\n`)
    if (!ok && !/promisor remote/.test(stderr)) throw new Refusal(`git cat-file failed: ${stderr}`)
    // Git stops at an object that it may not fetch, so go on after that one.
    next += collect(stdout, mode, found) + 1
  }
  return found
}

/** Returns how many ids the output answers. */
function collect<Value>(output: Buffer, mode: Mode<Value>, found: Map<string, Value>): number {
  let answers = 0
  for (let at = 0; at < output.length; answers += 1) {
    const end = output.indexOf('\n', at)
    const [id = '', , size] = output.toString('latin1', at, end).split(' ')
    at = end + 1
    if (size === undefined) continue
    const [value, bodyLength] = mode.take(output, at, Number(size))
    found.set(id, value)
    at += bodyLength
  }
  return answers
}

/** Refuses unless missing objects can only be large ones, so that no check passes for want of a file. */
export function requireOnlyLargeObjectsMissing(git: Git, path: string): void {
  const filters = git.attempt(['config', '--get-regexp', String.raw`^remote\..*\.partialclonefilter$`])
  if (filters !== undefined && /blob:none|tree:/.test(filters)) {
    throw new Refusal(
      `This partial clone lacks the content of ${path}, and a check uses no network. ` +
        'Run `git fetch --refetch --filter=blob:limit=10m`, or clone without a filter.',
    )
  }
}
