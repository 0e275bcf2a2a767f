import { folderOf, isWithin, memoize, nameOf, once, oncePer, type Snapshot, upwardFrom } from '@jidoka/core'
import { file } from '../model/knowledge.js'
import { holdsTerm, list, type Term } from '../model/term.js'
import { lineageOf, type Test } from '../model/test.js'
import { importsOf, languageOf, type Layout, programOf } from '../program/layout.js'
import { type Declaration, declarationsOf } from './declarations.js'
import type { Edit } from './edits.js'
import { termsOf, wordsOf } from './words.js'

/** Past this many names, splitting a text into words is faster than searching it for each. */
const FEW_NAMES = 30
const LAUNCHERS =
  /child_process|execa|playwright|puppeteer|cypress|webdriver|node-pty|worker_threads|^subprocess|os\/exec|std::process|assert_cmd/
const CALLED_FROM_OUTSIDE = /^(|default|main|init)$/

const SEES_LOGS = /console|log|stdout|stderr|output|caps/i

interface Closure {
  /** Each file's distance from the test, in imports. */
  readonly files: ReadonlyMap<string, number>
  /** The test runs the program from outside, so its imports do not show what it reaches. */
  readonly isRemote: boolean
}

/** Which edits of the source a test of the base can have run. */
export class Reach {
  constructor(
    private readonly snapshot: Snapshot,
    private readonly layout: Layout,
    private readonly edits: readonly Edit[],
  ) {}

  readonly #targets = memoize((path) => {
    const language = languageOf(path)
    const specifiers = importsOf(this.snapshot, path)
    const imported = specifiers.flatMap((specifier) => language?.resolve(this.snapshot, path, specifier) ?? [])
    return { specifiers, paths: [...imported, ...(language?.neighbours?.(this.snapshot, path) ?? [])] }
  })

  readonly closureOf = memoize((start): Closure => {
    const files = new Map([[start, 0]])
    let isRemote = false
    for (let level = [start], distance = 1; level.length > 0; distance += 1) {
      this.snapshot.preload(level)
      level = level.flatMap((path) => {
        const { specifiers, paths } = this.#targets(path)
        isRemote ||= !this.layout.isSource(path) && specifiers.some((specifier) => LAUNCHERS.test(specifier))
        return paths.filter((target) => !files.has(target) && files.set(target, distance))
      })
    }
    const isUnknown = ![...files.keys()].some((path) => this.layout.isSource(path))
    return { files, isRemote: isRemote || isUnknown }
  })

  /** Edits that the test leads to by imports and names. */
  readonly editsOf = oncePer((test: Test): readonly Edit[] => {
    if (this.edits.length === 0) return []
    const { imported, named } = this.#nearEdits(test.path)
    const terms = lineageOf(test).flatMap(termsOf)
    const words = wordsOf(terms)
    const usesAll = holdsTerm(list(terms), (part) => this.#handsOverModule(part))
    const seesLogs = [...words].some((word) => SEES_LOGS.test(word))
    const isUsed = (edit: Edit): boolean => {
      if (edit.onlyLogs && !seesLogs) return false
      // Tests inside a source file are about that file, though helpers of theirs may hide how.
      if (usesAll || words.has(edit.name) || (edit.path === test.path && edit.owner !== undefined)) return true
      const users = this.#usersIn(test.path)(edit)
      return users === undefined || [...users].some((name) => words.has(name))
    }
    return [...imported.filter(isUsed), ...named]
  })

  /** A call that gets one of the program's modules as a whole can use anything in it. */
  #handsOverModule({ kind, args: [callee, ...args] }: Term): boolean {
    const isOwn = ({ kind, origin }: Term): boolean =>
      kind === 'module' &&
      origin !== undefined &&
      (languageOf(origin.from)?.resolve(this.snapshot, origin.from, origin.specifier).length ?? 0) > 0
    return kind === 'call' && callee?.name !== 'spyOn' && args.some(isOwn)
  }

  /** Edits that it may depend on in ways that imports do not show. */
  hiddenEditsOf({ path }: Test): readonly Edit[] {
    return this.edits.length === 0 ? [] : this.#hiddenEdits(path)
  }

  readonly #hiddenEdits = memoize((start) => {
    const { files, isRemote } = this.closureOf(start)
    const folders = new Set([...new Set([...files.keys()].map(folderOf))].flatMap(upwardFrom))
    return this.edits.filter((edit) => {
      const { kind, path } = edit
      if (kind === 'dependency') return folders.has(folderOf(path))
      if (this.#isInlined(edit, files)) return false
      return isRemote || (kind === 'data' && !this.layout.isSource(path) && isWithin(folderOf(start), path))
    })
  })

  /** A fixture that a test file imports is part of its tests, as a table written there would be. */
  #isInlined({ path }: Edit, files: Closure['files']): boolean {
    return files.get(path) === 1 && path.endsWith('.json') && !this.layout.isSource(path)
  }

  /** The edits of files that a test file imports, and of data files that those name. */
  readonly #nearEdits = memoize((start) => {
    const { files } = this.closureOf(start)
    const own = this.edits.filter((edit) => edit.kind !== 'dependency' && !this.#isInlined(edit, files))
    const data = own.filter(({ kind, path }) => kind === 'data' && !files.has(path))
    const names = new Set(data.length > 0 ? [...files.keys()].flatMap(this.#dataNamedIn) : [])
    return {
      imported: own.filter(({ path }) => files.has(path)),
      named: data.filter(({ path }) => names.has(nameOf(path))),
    }
  })

  readonly #dataNames = once(() => [
    ...new Set(this.edits.flatMap(({ kind, path }) => (kind === 'data' ? nameOf(path) : []))),
  ])

  readonly #dataNamedIn = memoize((path) => {
    const text = this.snapshot.peek(path) ?? ''
    const written = this.#dataNames().length > FEW_NAMES ? new Set(text.split(/[\s'"`/()]+/)) : undefined
    return this.#dataNames().filter((name) => (written ? written.has(name) : text.includes(name)))
  })

  /** The declarations that have a token, among the files that have been parsed for some name. */
  readonly #byToken = new Map<string, { path: string; declaration: Declaration }[]>()
  readonly #indexed = new Set<string>()

  #index(path: string): void {
    this.#indexed.add(path)
    const program = programOf(this.snapshot, path)
    for (const declaration of program ? declarationsOf(program) : [])
      for (const token of new Set(declaration.tokens)) file(this.#byToken, token, { path, declaration })
  }

  /** The names that lead to an edit, found by going from callee to callers; undefined if that is nearly any name. */
  readonly #usersIn = memoize((start) => {
    const files = new Set(
      [...this.closureOf(start).files.keys()].filter(
        (path) => languageOf(path) && (path !== start || this.layout.isSource(path)),
      ),
    )
    const callersOf = memoize((name) => {
      const unread = [...files].filter((path) => !this.#indexed.has(path))
      for (const path of this.snapshot.mentioning([name], unread)) this.#index(path)
      return (this.#byToken.get(name) ?? []).flatMap(({ path, declaration }) => (files.has(path) ? declaration : []))
    })
    const isCalledFromOutside = ({ name, owner }: Pick<Edit, 'name' | 'owner'>): boolean =>
      CALLED_FROM_OUTSIDE.test(name) && !owner
    return oncePer((edit: Edit): Set<string> | undefined => {
      const users = new Set<string>()
      for (let pending: Pick<Edit, 'name' | 'owner'>[] = [edit], next; (next = pending.pop());) {
        const { name, owner } = next
        if (users.has(name)) continue
        users.add(name)
        if (isCalledFromOutside(next)) return undefined
        const callers = callersOf(name)
        if (callers.some(isCalledFromOutside)) return undefined
        pending.push(...callers)
        const isImplied =
          /^(constructor|new|__\w+__)$/.test(name) || (callers.length === 0 && !(next === edit && edit.isGone))
        if (owner && isImplied) pending.push({ name: owner })
      }
      return users
    })
  })
}
