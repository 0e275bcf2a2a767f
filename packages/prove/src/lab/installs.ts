// What a scratch copy gets of the files that git ignores.
import { constants, cpSync, existsSync, lstatSync, mkdirSync, readdirSync, readlinkSync, symlinkSync } from 'node:fs'
import { dirname, isAbsolute, join, relative, resolve } from 'node:path'
import { nameOf } from '@jidoka/core'
import type { Git } from '@jidoka/core/engine'

/** Caches and logs, which tools make again, and files of secrets, which code under trial must not find. */
const LEFT_OUT =
  /^(?:\.env(?:\..*)?|\.envrc|\.npmrc|\.dev\.vars|__pycache__|\.?[\w-]*cache|\.turbo|\.next|\.tox|\.nox|coverage|target|\.git|.*\.(?:log|pem|key))$/
const TOOL_CACHE = /^\.(?:cache|vite|vitest|tmp)/
export const MAX_COPIED_MEGABYTES = 200

export interface Ignored {
  /** The `node_modules` folders. */
  readonly installs: readonly string[]
  /** Build output, generated code and the like. */
  readonly copied: readonly string[]
  /** What did not fit under the limit. */
  readonly tooLarge: readonly string[]
}

/** `top` is the user's working tree. */
export function findIgnored(git: Git, top: string): Ignored {
  const untracked = (...flags: string[]): string[] =>
    git
      .text(['-C', top, 'ls-files', '-z', '--others', '--directory', ...flags])
      .split('\0')
      .filter(Boolean)
      .map((path) => path.replace(/\/$/, ''))
  const ignored = untracked('--ignored', '--exclude-standard')
  const installs = [...new Set([...ignored, ...untracked()])].filter((path) => nameOf(path) === 'node_modules')
  const [copied, tooLarge]: [string[], string[]] = [[], []]
  let room = MAX_COPIED_MEGABYTES * 2 ** 20
  for (const path of ignored.filter((one) => isCopied(join(top, one)))) {
    const size = sizeOf(join(top, path), room)
    if (size === Infinity) tooLarge.push(path)
    else {
      copied.push(path)
      room -= size
    }
  }
  return { installs, copied, tooLarge }
}

/** A virtual environment is used where it is, and another checkout is none of this one's business. */
function isCopied(file: string): boolean {
  const name = nameOf(file.replaceAll('\\', '/'))
  const stats = lstatSync(file, { throwIfNoEntry: false })
  if (name === 'node_modules' || LEFT_OUT.test(name) || !(stats?.isFile() || stats?.isDirectory())) return false
  return stats.isFile() || !['pyvenv.cfg', 'conda-meta', '.git'].some((sign) => existsSync(join(file, sign)))
}

/** Infinity past `limit`. A file counts as at least a block, so that the limit also bounds their number. */
function sizeOf(file: string, limit: number): number {
  const stats = lstatSync(file)
  let size = Math.max(stats.size, 4096)
  for (const name of stats.isDirectory() ? readdirSync(file) : []) {
    if (size <= limit && isCopied(join(file, name))) size += sizeOf(join(file, name), limit - size)
  }
  return size > limit ? Infinity : size
}

export function shareIgnored({ installs, copied }: Ignored, top: string, copy: string): void {
  const options = { recursive: true, force: false, mode: constants.COPYFILE_FICLONE, filter: isCopied }
  for (const path of copied) cpSync(join(top, path), join(copy, path), options)
  for (const path of installs) linkPackages(join(top, path), join(copy, path), top, copy)
  // Node also looks above the repository, as it does in a worktree inside another.
  let above = dirname(top)
  while (above !== dirname(above) && !existsSync(join(above, 'node_modules'))) above = dirname(above)
  if (existsSync(join(above, 'node_modules')))
    linkPackages(join(above, 'node_modules'), join(dirname(copy), 'node_modules'), top, copy)
}

/** Each package is linked by itself, so that caches stay in the copy and a workspace's link leads to the copy's source. */
function linkPackages(from: string, to: string, top: string, copy: string): void {
  mkdirSync(to, { recursive: true })
  for (const entry of readdirSync(from, { withFileTypes: true })) {
    const [source, link] = [join(from, entry.name), join(to, entry.name)]
    if (TOOL_CACHE.test(entry.name) || lstatSync(link, { throwIfNoEntry: false })) continue
    if (entry.isDirectory() && /^(?:@|\.bin$)/.test(entry.name)) linkPackages(source, link, top, copy)
    else {
      const route = entry.isSymbolicLink() ? relative(top, resolve(from, readlinkSync(source))) : '..'
      symlinkSync(route.startsWith('..') || isAbsolute(route) ? source : join(copy, route), link, 'junction')
    }
  }
}
