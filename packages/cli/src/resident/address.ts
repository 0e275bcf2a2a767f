// Where a resident listens, and which runs may ask it. The bin loads this before the CLI, so it imports only Node.
import { lstatSync, readFileSync, statSync } from 'node:fs'
import { dirname, join, relative, resolve } from 'node:path'
import { crc32 } from 'node:zlib'

/** No system takes a longer path for a socket. */
const LONGEST_PATH = 100
/** Only a check that reads and is short when warm, and an agent's hook. */
const SERVED = /^(?:check(?: --staged| --(?:format|rule|base|max-warnings)[ =][^ ]+)*|hook \w+)$/
/** These go with each request. Every other setting that git or jidoka reads is part of the address. */
export const PASSED_ON = ['GIT_INDEX_FILE', 'NO_COLOR', 'FORCE_COLOR', 'TERM']
const SETTING = /^(?:PATH|HOME|TZ|XDG_\w+|NODE_\w+|JIDOKA_\w+|GIT_(?!AUTHOR|COMMITTER|EDITOR|PREFIX|REFLOG)\w+)$/

export interface Request {
  args: string[]
  env: Record<string, string | undefined>
  isTerminal: boolean
  /** What came on stdin, in base 64. */
  input?: string
}

export interface Answer {
  status: number
  stdout: string
  stderr: string
}

/** The socket for this build, folder and environment, relative to the folder. Undefined where no resident may serve. */
export function addressFor(args: readonly string[], bundle: string): string | undefined {
  const { env } = process
  const isOff =
    env.CI || env.JIDOKA_NO_RESIDENT || env.JIDOKA_NO_CACHE || env.JIDOKA_DEBUG || process.platform === 'win32'
  const gitDir = isOff || !SERVED.test(args.join(' ')) ? undefined : gitDirAbove(process.cwd())
  if (gitDir === undefined) return undefined
  const settings = Object.entries(env).filter(([name]) => SETTING.test(name) && !PASSED_ON.includes(name))
  const identity = JSON.stringify([process.cwd(), process.execPath, bundle, statSync(bundle).mtimeMs, settings.sort()])
  const address = relative('.', join(gitDir, 'jidoka', 'resident', crc32(identity).toString(36)))
  return Buffer.byteLength(address) <= LONGEST_PATH ? address : undefined
}

/** Whether nobody else can reach a socket, or have put it there. */
export function isPrivate(address: string): boolean {
  const folder = lstatSync(dirname(address), { throwIfNoEntry: false })
  return (
    folder !== undefined && folder.isDirectory() && folder.uid === process.getuid?.() && (folder.mode & 0o077) === 0
  )
}

function gitDirAbove(folder: string): string | undefined {
  const path = join(folder, '.git')
  const entry = statSync(path, { throwIfNoEntry: false })
  if (entry === undefined) return dirname(folder) === folder ? undefined : gitDirAbove(dirname(folder))
  return entry.isDirectory()
    ? path
    : resolve(
        folder,
        readFileSync(path, 'utf8')
          .replace(/^gitdir: /, '')
          .trim(),
      )
}
