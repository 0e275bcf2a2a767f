import { existsSync, realpathSync } from 'node:fs'
import { childOf, printable } from '@jidoka/core'
import {
  type CheckResult,
  CONFIG_NAME,
  isRefusal,
  loadConfig,
  messageOf,
  setupOf,
  Workspace,
} from '@jidoka/core/engine'
import { plugins } from '@jidoka/preset'
import { cacheKeyFor } from '../open-repository.js'
import { untune } from '../tune.js'
import { DiskWatch } from './disk-watch.js'
import type { Editor } from './editor.js'
import type { Place } from './places.js'

/** An editor that git has started inherits these, and they would tie every folder to that one repository. */
const WITHOUT_GIT_LOCATION = { GIT_DIR: undefined, GIT_WORK_TREE: undefined, GIT_INDEX_FILE: undefined }

/** What the last check came to. Both are undefined where it could not judge, for a cause outside the config. */
export interface Outcome {
  result?: CheckResult
  configFault?: { path: string; message: string }
}

/** Keeps the findings of one project in step with the editor's texts and with the disk. */
export class Project {
  readonly disk: DiskWatch
  /** Undefined from an edit until the end of its check. */
  outcome: Outcome | undefined
  readonly #workspace: Workspace
  /** Why there is no change to judge, if git cannot be used. */
  readonly #gitFault: string | undefined
  /** The open files, and whether the disk had the same text when the editor last sent it. */
  readonly #isSaved = new Map<string, boolean>()
  readonly #firstLook: Promise<void>
  #controller = new AbortController()
  #running = Promise.resolve()
  #hasToldOfFallback = false
  #hasToldOfFault = false
  #logged = ''

  constructor(
    readonly place: Place,
    private readonly editor: Editor,
    private readonly onOutcome: () => void,
  ) {
    const options = {
      env: { ...process.env, ...WITHOUT_GIT_LOCATION },
      cacheKey: cacheKeyFor(true),
      threads: { script: realpathSync(process.argv[1] ?? ''), beforeStart: untune },
    }
    try {
      this.#workspace = new Workspace(place.root, options)
      if (!this.#workspace.repository.location) this.#gitFault = `${place.root} is not in a git repository.`
    } catch (error) {
      if (!isRefusal(error)) throw error
      this.#workspace = new Workspace(place.root, { ...options, withoutGit: true })
      this.#gitFault = error.message
    }
    this.disk = new DiskWatch(this.#workspace.repository, () => this.#rereadDisk())
    this.#firstLook = this.disk.look()
  }

  /** The folder on disk that the paths of findings are relative to. */
  get top(): string {
    return this.#workspace.repository.top ?? this.place.top
  }

  edit(path: string, text: string, isSaved: boolean): void {
    this.#isSaved.set(path, isSaved)
    this.#workspace.update(path, text)
    this.#checkAnew()
  }

  closeFile(path: string): void {
    this.#isSaved.delete(path)
    this.#workspace.update(path, undefined)
    this.#rereadDisk()
  }

  /** Resolves when no check is running. */
  async settled(): Promise<void> {
    for (let awaited; awaited !== this.#running;) await (awaited = this.#running)
  }

  close(): void {
    this.disk.close()
    this.#controller.abort()
    const { repository } = this.#workspace
    // Saving would bring back the git directory of a repository that was deleted or moved.
    if (repository.location && existsSync(repository.location.gitDir)) repository.saveCache()
  }

  #rereadDisk(): void {
    // A buffer with no edit must not bring back a file that was deleted, or the text of another branch.
    for (const [path, isSaved] of this.#isSaved) if (isSaved) this.#workspace.update(path, undefined)
    this.#workspace.invalidate()
    this.#checkAnew()
  }

  #checkAnew(): void {
    this.outcome = undefined
    this.#controller.abort()
    this.#controller = new AbortController()
    this.#running = this.#check(this.#controller.signal)
  }

  async #check(signal: AbortSignal): Promise<void> {
    await this.#firstLook
    await this.editor.caughtUp()
    const ending = await this.#judge(signal).then(
      (result) => ({ result }),
      (error: unknown) => ({ error }),
    )
    await this.editor.caughtUp()
    if (signal.aborted) return
    this.outcome = 'result' in ending ? this.#accept(ending.result) : this.#refuse(ending.error)
    this.onOutcome()
  }

  async #judge(signal: AbortSignal): Promise<CheckResult> {
    signal.throwIfAborted()
    const noBase = this.#gitFault ?? this.#workspace.branchPoint({}).fault
    if (noBase === undefined) return this.#workspace.check({ plugins, signal })
    if (!this.#hasToldOfFallback)
      this.editor.show(
        'info',
        `With no base to compare with, all findings are shown, old ones too. ${printable(noBase)}`,
      )
    this.#hasToldOfFallback = true
    // Only a base's config may have code run, or opening a folder would be enough.
    return this.#workspace.check({ plugins, signal, all: true, mayLoad: () => false })
  }

  #accept(result: CheckResult): Outcome {
    this.#hasToldOfFault = false
    this.#log([...result.notes, ...result.skipped.map(({ file, reason }) => `Skipped ${file}: ${reason}.`)].join('\n'))
    return { result }
  }

  #refuse(error: unknown): Outcome {
    const message = printable(messageOf(error))
    const path = childOf(this.#workspace.repository.folder, CONFIG_NAME)
    const configFault = this.#isConfigBroken(path) ? { path, message } : undefined
    // A config is broken at most keystrokes, and the person who types them sees the diagnostic.
    const isBeingTyped = configFault !== undefined && this.#isSaved.get(path) === false
    if (!this.#hasToldOfFault && !isBeingTyped) this.editor.show('error', `Cannot judge ${this.place.root}. ${message}`)
    this.#hasToldOfFault ||= !isBeingTyped
    this.#log(isRefusal(error) || !(error instanceof Error) ? message : (error.stack ?? message))
    return { configFault }
  }

  #isConfigBroken(path: string): boolean {
    let hasConfig = false
    try {
      const head = this.#workspace.workingTree()
      hasConfig = head.entries.has(path)
      loadConfig(head, setupOf(this.#workspace.repository, plugins), () => false)
      return false
    } catch (error) {
      return hasConfig && isRefusal(error)
    }
  }

  #log(text: string): void {
    if (text !== '' && text !== this.#logged) this.editor.connection.console.info(text)
    this.#logged = text
  }
}
