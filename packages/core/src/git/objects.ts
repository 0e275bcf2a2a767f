import { Refusal } from '../errors.js'
import type { Git } from './run.js'

/** Each object's bytes, through one git process. An object that a partial clone left out is absent. */
export function readObjects(git: Git, ids: readonly string[]): Map<string, Buffer> {
  return batch(git, '--batch', ids, (output, start, size) => [output.subarray(start, start + size), size + 1])
}

export function measureObjects(git: Git, ids: readonly string[]): Map<string, number> {
  return batch(git, '--batch-check', ids, (_output, _start, size) => [size, 0])
}

type Take<Value> = (output: Buffer, start: number, size: number) => [value: Value, bodyLength: number]

function batch<Value>(git: Git, mode: string, ids: readonly string[], take: Take<Value>): Map<string, Value> {
  const found = new Map<string, Value>()
  for (let next = 0; next < ids.length;) {
    const { ok, stdout, stderr } = git.run(['cat-file', mode], `${ids.slice(next).join('\n')}\n`)
    for (let at = 0; at < stdout.length; next += 1) {
      const end = stdout.indexOf('\n', at)
      const [id = '', , size] = stdout.toString('latin1', at, end).split(' ')
      at = end + 1
      if (size === undefined) continue
      const [value, bodyLength] = take(stdout, at, Number(size))
      found.set(id, value)
      at += bodyLength
    }
    if (ok) break
    if (!/promisor remote/.test(stderr)) throw new Refusal(`git cat-file failed: ${stderr}`)
    // Git stops at an object that it may not fetch, so go on after that one.
    next += 1
  }
  return found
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
