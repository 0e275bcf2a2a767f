import { lstatSync, readFileSync, rmdirSync, readdirSync, rmSync, statSync, existsSync } from 'node:fs'
import { dirname, join, relative, sep } from 'node:path'
import { childOf, type Edit, isUnreadable, Refusal } from '@jidoka/core'
import { decodeText, isRefusal, rewrite } from '@jidoka/core/engine'
import { isExecutable } from '../disk.js'
import { diskPath, requireWritable, writeAtomically } from '../write.js'
import { readJson } from './edit/json.js'
import { Originals } from './originals.js'
import type { Project } from './project.js'

export interface Step {
  action: 'create' | 'edit' | 'delete' | 'move' | 'run'
  /** A path, or a command. */
  subject: string
  purpose: string
  apply(): void
}

/**
 * Gives a file's new text from its present one. A missing file is '', and '' deletes one that `init` made. `original`
 * gives its text from before `init`, if it was there.
 */
export type Revision = (text: string, original: () => string | undefined) => string

const EXECUTABLE = 0o755
/** Blank, an empty object, or a script with no command. */
const SAYS_NOTHING = /^(?:[\s{}]*|#!.*\n?)$/

/** What `init` is going to do. Nothing is written until every file has been read and understood. */
export class Plan {
  readonly steps: Step[] = []
  /** What the person should know, or must still do. */
  readonly notes = new Set<string>()
  /** The new text of each file of the working tree that changes; `null` if it goes. */
  readonly files: Record<string, string | null> = {}
  readonly #pending = new Map<string, { step: Step; text: string }>()

  readonly originals: Originals

  constructor(
    readonly project: Project,
    private readonly isRemoval = false,
  ) {
    this.originals = new Originals(project)
  }

  /** A file's text as the plan so far leaves it; '' if there is none. */
  read(path: string): string {
    const file = this.#locate(path)
    return file === undefined ? '' : (this.#pending.get(file)?.text ?? blamingFile(path, () => textOf(file)))
  }

  /** The package.json of a folder; empty if it has none. */
  manifestIn(folder: string): Record<string, unknown> {
    const path = childOf(folder, 'package.json')
    return blamingFile(path, () => readJson(this.read(path)))
  }

  /** Revises a file of the working tree, keeping its encoding and line ends. */
  revise(path: string, purpose: string, revision: Revision, { executable = false } = {}): void {
    const file = this.#locate(path)
    if (file === undefined) {
      if (revision('', () => undefined) !== '')
        this.notes.add(`${path} leads outside the repository, so it was left alone.`)
      return
    }
    const text = this.reviseOnDisk(file, purpose, revision, { executable })
    if (text !== undefined) this.files[this.show(file)] = text === '' ? null : text
  }

  /** The same for a file anywhere, such as in the git directory. Returns the new text if there is one. */
  reviseOnDisk(file: string, purpose: string, revision: Revision, { executable = false } = {}): string | undefined {
    const subject = this.show(file)
    const earlier = this.#pending.get(file)
    const before = earlier?.text ?? blamingFile(subject, () => textOf(file))
    const original = (): string | undefined => this.originals.textOf(subject)
    let text = blamingFile(subject, () => revision(before, original))
    const lacksMode = executable && text !== '' && !earlier && !isExecutable(file)
    if (text === before && !lacksMode) return undefined

    requireWritable(file, subject)
    const exists = existsSync(file)
    const restored = this.isRemoval ? this.originals.restorable(subject) : undefined
    const blank = text === '' ? original()?.match(SAYS_NOTHING)?.[0] : undefined
    const stays = text !== '' || restored !== undefined || blank !== undefined
    text = restored ? decodeText(restored.bytes) : (blank ?? text)
    const bytes =
      restored?.bytes ??
      blamingFile(subject, () => (exists ? rewrite(readFileSync(file), [editBetween(textOf(file), text)]) : text))
    const mode = restored?.mode ?? (executable && !isExecutable(file) ? EXECUTABLE : undefined)
    const write = (): void => {
      if (!this.isRemoval) this.originals.remember(subject, bytes)
      writeAtomically(file, bytes, mode)
    }
    const step: Step = {
      action: !stays ? 'delete' : exists ? 'edit' : 'create',
      subject,
      purpose: earlier?.step.purpose ?? purpose,
      apply: stays ? write : () => this.#delete(file),
    }
    if (earlier) this.steps.splice(this.steps.indexOf(earlier.step), 1, step)
    else this.steps.push(step)
    this.#pending.set(file, { step, text })
    return text
  }

  /** A path of the repository with its symlinks resolved. */
  realPath(path: string): string {
    const file = this.#locate(path)
    return file === undefined ? path : this.show(file)
  }

  /** A file on disk, as a path from the top of the working tree. */
  show(file: string): string {
    return relative(this.project.top, file).replaceAll(sep, '/')
  }

  /** Undefined for a symlink that leads outside the repository, or nowhere. */
  #locate(path: string): string | undefined {
    try {
      const file = diskPath(this.project.repository, path)
      return !existsSync(file) && lstatSync(file, { throwIfNoEntry: false }) ? undefined : file
    } catch (error) {
      if (isRefusal(error)) return undefined
      if ((error as NodeJS.ErrnoException).code !== 'ENOTDIR') throw error
      throw new Refusal(`A file is in the way of ${path}. Move it, and run this again.`)
    }
  }

  #delete(file: string): void {
    const { top, root, location } = this.project
    const stays = [top, join(top, root), join(location.commonDir, 'hooks')]
    rmSync(file)
    for (
      let folder = dirname(file);
      !stays.includes(folder) && !this.originals.wasEmptyFolder(folder) && readdirSync(folder).length === 0;
      folder = dirname(folder)
    )
      rmdirSync(folder)
  }
}

function textOf(file: string): string {
  if (!existsSync(file)) return ''
  if (!statSync(file).isFile()) throw new Refusal(`${file} is not a file. Move it, and run this again.`)
  return decodeText(readFileSync(file))
}

/** Turns a fault in a file's content into an error that names the file. */
export function blamingFile<Value>(path: string, read: () => Value): Value {
  try {
    return read()
  } catch (error) {
    throw isUnreadable(error) ? new Refusal(`${path}: ${error.message}. Repair it, and run this again.`) : error
  }
}

/** The one edit that leaves the most of `before` untouched, so that mixed line ends around it survive. */
function editBetween(before: string, after: string): Edit {
  const most = Math.min(before.length, after.length)
  let [start, tail] = [0, 0]
  while (start < most && before[start] === after[start]) start += 1
  while (start + tail < most && before.at(-1 - tail) === after.at(-1 - tail)) tail += 1
  return { start, end: before.length - tail, text: after.slice(start, after.length - tail) }
}
