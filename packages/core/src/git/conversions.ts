// Git converts some files as it stores them: line ends, clean filters, `working-tree-encoding` and `ident`. Both sides
// of a change must be in one form, so a file on disk is judged as git would store it.
import { createHash } from 'node:crypto'
import { mkdtempSync, readFileSync, rmSync } from 'node:fs'
import { homedir, tmpdir } from 'node:os'
import { join } from 'node:path'
import { fileAt, hashBlob } from '../snapshot/disk.js'
import { bytesOfPath, quotedPath } from '../text/file-names.js'
import { childOf, folderOf, upwardFrom } from '../text/paths.js'
import type { Location } from './locate.js'
import { readObjects } from './objects.js'
import { gitIn, records } from './run.js'

const ATTRIBUTES = ['filter', 'working-tree-encoding', 'ident']
const SETS_CONVERSION = /\s(filter=|working-tree-encoding=|ident\b)/
/** Settings that may name a file of attributes. */
const NAMES_ATTRIBUTES = /attributesfile|\[include/i
const HASH_PATHS = ['-c', 'core.safecrlf=false', 'hash-object', '--stdin-paths']

type Files = ReadonlyMap<string, Buffer>

/** What git would store for those of `files`, given by their bytes on disk, that it converts. */
export function storedForms(location: Location, env: NodeJS.ProcessEnv, files: Files): Map<string, Buffer> {
  const paths = [...files.keys()]
  const attributes = mayConvert(location, env, paths) ? conversionsOf(location, paths) : new Map<string, string>()
  const stored = withStoredLineEnds(location, new Map([...files].filter(([path]) => !attributes.has(path))))
  // The filter of Git LFS would copy the file into the repository.
  const inLfs = paths.filter((path) => attributes.get(path) === 'filter=lfs')
  if (inLfs.length > 0 && location.git.attempt(['config', '--get-regexp', String.raw`^filter\.lfs\.(clean|process)$`]))
    for (const path of inLfs) stored.set(path, lfsPointerTo(files.get(path) ?? Buffer.alloc(0)))
  const others = [...attributes].flatMap(([path, conversion]) => (conversion === 'filter=lfs' ? [] : path))
  return new Map([...stored, ...convertedByGit(location, env, others)])
}

/** Reads the files where git looks for attributes. That spares most repositories a process. */
function mayConvert({ workTree, gitDir, commonDir }: Location, env: NodeJS.ProcessEnv, paths: string[]): boolean {
  if (paths.length === 0) return false
  const home = env.HOME ?? homedir()
  const personal = join(env.XDG_CONFIG_HOME || join(home, '.config'), 'git')
  const folders = new Set([...new Set(paths.map(folderOf))].flatMap(upwardFrom))
  const attributes = [
    ...[...folders].map((folder) => fileAt(workTree ?? '', childOf(folder, '.gitattributes'))),
    ...[join(commonDir, 'info/attributes'), join(personal, 'attributes'), '/etc/gitattributes'],
  ]
  const settings = [
    ...[join(commonDir, 'config'), join(gitDir, 'config.worktree'), join(personal, 'config')],
    ...[env.GIT_CONFIG_GLOBAL ?? join(home, '.gitconfig'), env.GIT_CONFIG_SYSTEM ?? '/etc/gitconfig'],
  ]
  return (
    attributes.some((file) => SETS_CONVERSION.test(textIfAny(file))) ||
    settings.some((file) => NAMES_ATTRIBUTES.test(textIfAny(file))) ||
    Object.entries(env).some(([name, value = '']) => name.startsWith('GIT_CONFIG_') && NAMES_ATTRIBUTES.test(value))
  )
}

function textIfAny(file: string | Buffer): string {
  try {
    return readFileSync(file, 'latin1')
  } catch {
    // Git passes over a file that it cannot read too.
    return ''
  }
}

/** For each path that has one, its first converting attribute, as `name=value`. */
function conversionsOf({ git }: Location, paths: readonly string[]): Map<string, string> {
  const fields = records(git.text(['check-attr', '--stdin', '-z', ...ATTRIBUTES], bytesOfPath(`${paths.join('\0')}\0`)))
  return new Map(
    paths.flatMap((path, index) => {
      // Each answer is the path, the attribute and its value.
      const values = ATTRIBUTES.map((_, at) => fields[3 * (index * ATTRIBUTES.length + at) + 2])
      const found = values.findIndex((value) => value !== 'unspecified' && value !== 'unset')
      return found === -1 ? [] : [[path, `${ATTRIBUTES[found]}=${values[found]}`] as const]
    }),
  )
}

function withStoredLineEnds({ git, hash }: Location, files: Files): Map<string, Buffer> {
  const withCrlf = [...files].filter(([, bytes]) => bytes.includes('\r\n') && !bytes.includes(0))
  if (withCrlf.length === 0) return new Map()
  const ids = git.attempt(HASH_PATHS, Buffer.concat(withCrlf.map(([path]) => quotedPath(path))))?.split('\n')
  return new Map(
    withCrlf.flatMap(([path, bytes], at) => {
      const withLf = Buffer.from(bytes.toString('latin1').replaceAll('\r\n', '\n'), 'latin1')
      return hashBlob(withLf, hash) === ids?.[at] ? [[path, withLf] as const] : []
    }),
  )
}

const LFS_HEADER = 'version https://git-lfs.github.com/spec/v1\n'

export function isLfsPointer(bytes: Buffer): boolean {
  return bytes.length < 1024 && bytes.toString('latin1', 0, LFS_HEADER.length) === LFS_HEADER
}

function lfsPointerTo(bytes: Buffer): Buffer {
  if (bytes.length === 0 || isLfsPointer(bytes)) return bytes
  const id = createHash('sha256').update(bytes).digest('hex')
  return Buffer.from(`${LFS_HEADER}oid sha256:${id}\nsize ${bytes.length}\n`)
}

/** Git shows a converted file only as an object, so it gets a store of its own. A file that git refuses is left out. */
function convertedByGit(location: Location, env: NodeJS.ProcessEnv, paths: readonly string[]): Map<string, Buffer> {
  if (paths.length === 0) return new Map()
  const { workTree = '', gitDir } = location
  const store = mkdtempSync(join(tmpdir(), 'jidoka-objects-'))
  try {
    const git = gitIn(workTree, { ...env, GIT_DIR: gitDir, GIT_WORK_TREE: workTree, GIT_OBJECT_DIRECTORY: store })
    const ids = new Map<string, string>()
    for (let rest = paths; rest.length > 0;) {
      const { stdout } = git.run([...HASH_PATHS, '-w'], Buffer.concat(rest.map(quotedPath)))
      const answers = stdout.toString().split('\n').slice(0, -1)
      answers.forEach((id, at) => ids.set(rest[at] ?? '', id))
      rest = rest.slice(answers.length + 1)
    }
    const objects = readObjects(git, [...ids.values()])
    return new Map(
      [...ids].flatMap(([path, id]) => {
        const bytes = objects.get(id)
        return bytes ? [[path, bytes] as const] : []
      }),
    )
  } finally {
    rmSync(store, { recursive: true, force: true })
  }
}
