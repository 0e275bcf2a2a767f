import { createHash } from 'node:crypto'
import { existsSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { isRecord, memoize, once } from '@jidoka/core'
import { decodeText } from '@jidoka/core/engine'
import { writeAtomically } from '../write.js'
import type { Project } from './project.js'

/** A file as `init` found it. */
interface Original {
  /** In base64. Undefined if there was no file. */
  content?: string
  mode?: number
  /** The nearest folder above it that was there, if that was empty. */
  emptyFolder?: string
  /** What `init` made of it, as long as nothing else has changed it. */
  result?: { project: string; hash: string }
}

/** Something that `init` wrote. */
const ADDITION =
  /jidoka.{0,300}:begin|jidoka[\w-]{0,300}\.sh|\.jidoka\/hooks\/|jidoka init --hooks|Written by `jidoka init`|(?:not in node_modules|jidoka(?:\/cli)?\/dist\/schema)/

/** What was there before `init`: from this clone's record of it, or else from history. Paths are from the top. */
export class Originals {
  readonly #file: string
  #isChanged = false

  constructor(private readonly project: Project) {
    this.#file = join(project.location.gitDir, 'jidoka', 'before-init.json')
  }

  readonly #record = once((): Map<string, Original> => {
    try {
      const stored: unknown = JSON.parse(readFileSync(this.#file, 'utf8'))
      return new Map(Object.entries(isRecord(stored) ? (stored as Record<string, Original>) : {}))
    } catch {
      return new Map()
    }
  })

  /** Undefined if there was no such file. */
  readonly textOf = memoize((path: string): string | undefined => {
    const original = this.#record().get(path)
    if (original === undefined) return this.#committedText(path)
    return original.content === undefined ? undefined : decodeText(Buffer.from(original.content, 'base64'))
  })

  /** The very bytes, if only this project's `init` has changed the file since. */
  restorable(path: string): { bytes: Buffer; mode?: number } | undefined {
    const original = this.#record().get(path)
    if (original?.content === undefined || !this.#isAsLeft(path, original)) return undefined
    return { bytes: Buffer.from(original.content, 'base64'), mode: original.mode }
  }

  wasEmptyFolder(folder: string): boolean {
    return [...this.#record().values()].some(({ emptyFolder }) => emptyFolder === folder)
  }

  /** To be called before a file is written. */
  remember(path: string, bytes: Buffer | string): void {
    const file = join(this.project.top, path)
    const result = { project: this.project.label, hash: hashOf(bytes) }
    const known = this.#record().get(path)
    const present = existsSync(file) ? readFileSync(file) : undefined
    this.#isChanged = true
    if (known && this.#isAsLeft(path, known)) known.result = result
    else if (present === undefined) this.#record().set(path, { emptyFolder: emptyFolderAbove(file), result })
    else if (!ADDITION.test(decodeText(present)))
      this.#record().set(path, { content: present.toString('base64'), mode: statSync(file).mode, result })
    else if (known) known.result = undefined
  }

  /** Forgets the files in which nothing of `init` is left, and stores the rest. */
  save(): void {
    for (const [path, original] of this.#record()) {
      const file = join(this.project.top, path)
      if (existsSync(file) && (this.#isAsLeft(path, original) || ADDITION.test(decodeText(readFileSync(file)))))
        continue
      this.#isChanged = this.#record().delete(path)
    }
    if (!this.#isChanged) return
    // Personal settings may hold secrets.
    if (this.#record().size > 0) writeAtomically(this.#file, JSON.stringify(Object.fromEntries(this.#record())), 0o600)
    else rmSync(this.#file, { force: true })
  }

  #isAsLeft(path: string, { result }: Original): boolean {
    const file = join(this.project.top, path)
    return result?.project === this.project.label && existsSync(file) && result.hash === hashOf(readFileSync(file))
  }

  #committedText(path: string): string | undefined {
    const { git } = this.project.location
    const commits = git.attempt(['rev-list', '--topo-order', 'HEAD', '--', `:(top,literal)${path}`]) ?? ''
    for (const commit of commits.split('\n').filter(Boolean)) {
      const { ok, stdout } = git.run(['cat-file', 'blob', `${commit}:${path}`])
      if (!ok) return undefined
      if (!ADDITION.test(decodeText(stdout))) return decodeText(stdout)
    }
    return undefined
  }
}

function emptyFolderAbove(file: string): string | undefined {
  const folder = dirname(file)
  if (!existsSync(folder)) return emptyFolderAbove(folder)
  return readdirSync(folder).length === 0 ? folder : undefined
}

function hashOf(bytes: Buffer | string): string {
  return createHash('sha256').update(bytes).digest('hex')
}
