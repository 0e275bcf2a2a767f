import { mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { devNull, tmpdir } from 'node:os'
import { join } from 'node:path'
import type { Entry } from '@jidoka/core'
import { bytesOfPath, differingPaths, findCommit, type ListedSnapshot, Repository } from '@jidoka/core/engine'
import { looseCommit } from '../../commits.js'

/** New entries by path; undefined deletes. */
type Edits = Map<string, Entry | undefined>

const MODES = { file: '100644', symlink: '120000', submodule: '160000' }
const OBJECT_ID = /^[\da-f]{40,64}$/
// Writing an index must start no hook or daemon, and leave no shared index behind.
const UNOBTRUSIVE = ['-c', `core.hooksPath=${devNull}`, '-c', 'core.fsmonitor=false', '-c', 'core.splitIndex=false']

/**
 * Keeps the working tree as a commit that no ref leads to. The index and the stash stay as they are. A file
 * too large to be judged is not copied.
 */
export function rememberTree(repository: Repository, tree: ListedSnapshot = repository.workingTree()): string {
  const location = repository.requireGit()
  const { git } = location
  const head = findCommit(location, 'HEAD')
  const edits: Edits = new Map()
  const unsaved: Uint8Array[] = []
  for (const path of differingPaths(repository.commit(head, tree).entries, tree.entries)) {
    const entry = tree.entries.get(path)
    if (entry && !OBJECT_ID.test(entry.id)) continue
    edits.set(path, entry)
    if (entry?.unsaved instanceof Uint8Array) unsaved.push(entry.unsaved)
  }
  // The listing has each file as git would store it, which the disk may not.
  if (unsaved.length > 0)
    inScratchFolder((folder) => {
      const files = unsaved.map((bytes, index) => {
        const file = join(folder, String(index))
        writeFileSync(file, bytes)
        return `${file}\n`
      })
      git.text(['hash-object', '-w', '--no-filters', '--stdin-paths'], files.join(''))
    })
  return commitWith(repository, head, edits)
}

/** `base` with what changed from one commit to another, as a merge would have it. In a conflict the change wins. */
export function carry(repository: Repository, base: string, from: string | undefined, to: string): string {
  if (from === to) return base
  if (from === base) return to
  const ours = repository.commit(base)
  const [before, after] = [repository.commit(from, ours), repository.commit(to, ours)]
  const edits: Edits = new Map()
  for (const path of differingPaths(before.entries, after.entries)) {
    const [mine, old, theirs] = [ours, before, after].map(({ entries }) => entries.get(path))
    if (mine?.id === theirs?.id) continue
    const merged = mine?.id === old?.id ? undefined : mergeTexts(repository, path, [ours, before, after])
    edits.set(path, merged ?? theirs)
  }
  return commitWith(repository, base, edits)
}

function mergeTexts(repository: Repository, path: string, sides: readonly ListedSnapshot[]): Entry | undefined {
  const { git } = repository.requireGit()
  const texts = sides.flatMap((side) => (side.entries.get(path)?.kind === 'file' ? (side.peek(path) ?? []) : []))
  if (texts.length < sides.length) return undefined
  return inScratchFolder((folder) => {
    const files = texts.map((text, index) => {
      const file = join(folder, String(index))
      writeFileSync(file, text)
      return file
    })
    const merged = git.text(['merge-file', '--stdout', '--theirs', ...files])
    return { kind: 'file', id: git.text(['hash-object', '-w', '--stdin'], merged).trim() }
  })
}

function commitWith(repository: Repository, parent: string | undefined, edits: Edits): string {
  if (parent !== undefined && edits.size === 0) return parent
  const location = repository.requireGit()
  const none = '0'.repeat(location.hash === 'sha1' ? 40 : 64)
  const records = [...edits].map(
    ([path, entry]) => `${entry ? `${MODES[entry.kind]} ${entry.id}` : `0 ${none}`}\t${path}\0`,
  )
  const tree = inScratchFolder((folder) => {
    const env = { ...repository.env, GIT_INDEX_FILE: join(folder, 'index') }
    const { git } = new Repository(repository.top ?? location.gitDir, { env }).requireGit()
    git.text([...UNOBTRUSIVE, 'read-tree', parent ?? '--empty'])
    git.text([...UNOBTRUSIVE, 'update-index', '-z', '--index-info'], bytesOfPath(records.join('')))
    return git.text([...UNOBTRUSIVE, 'write-tree', '--missing-ok']).trim()
  })
  return looseCommit(location, tree, parent === undefined ? [] : [parent])
}

function inScratchFolder<Value>(use: (folder: string) => Value): Value {
  const folder = mkdtempSync(join(tmpdir(), 'jidoka-'))
  try {
    return use(folder)
  } finally {
    rmSync(folder, { recursive: true, force: true })
  }
}
