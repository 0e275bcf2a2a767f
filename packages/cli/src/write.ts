import {
  chmodSync,
  existsSync,
  mkdirSync,
  readFileSync,
  realpathSync,
  renameSync,
  statSync,
  writeFileSync,
} from 'node:fs'
import { dirname, join, sep } from 'node:path'
import { type Edit, isUnreadable, Refusal } from '@jidoka/core'
import { realPathOf, type Repository, rewrite } from '@jidoka/core/engine'

/** Where a path of the repository is on disk, with symlinks resolved. Refuses one that leads outside. */
export function diskPath({ top }: Repository, path: string): string {
  if (top === undefined) throw new Refusal('This repository has no working tree to write to.')
  const real = realPathOf(join(top, path))
  if (!real.startsWith(realpathSync(top) + sep))
    throw new Refusal(`${path} leads outside the repository, so it was left alone.`)
  return real
}

/** Replaces a file in one step, so that no interruption leaves half of it. An existing file keeps its mode. */
export function writeAtomically(file: string, content: string | Buffer, mode?: number): void {
  mkdirSync(dirname(file), { recursive: true })
  const draft = `${file}.${process.pid}.tmp`
  writeFileSync(draft, content, { flag: 'wx' })
  const keptMode = mode ?? (existsSync(file) ? statSync(file).mode : undefined)
  if (keptMode !== undefined) chmodSync(draft, keptMode)
  renameSync(draft, file)
}

/** Edits a file of the working tree, keeping its encoding and line ends. Says whether it changed. */
export function editFile(repository: Repository, path: string, edits: readonly Edit[]): boolean {
  const file = diskPath(repository, path)
  const before = readFileSync(file)
  try {
    const after = rewrite(before, edits)
    if (!after.equals(before)) writeAtomically(file, after)
    return !after.equals(before)
  } catch (error) {
    throw isUnreadable(error) ? new Refusal(`${path} was left alone: ${error.message}. Save it as UTF-8.`) : error
  }
}
