import { folderOf, memoize, nameOf, once, oncePer, type Snapshot, upwardFrom } from '@jidoka/core'
import { holdsTerm, list, type Term } from '../../model/term.js'
import { lineageOf, type Test } from '../../model/test.js'
import { drivesProgram, filesAt, importedBy } from '../../program/imports.js'
import { languageOf, type Layout } from '../../program/layout.js'
import { Callers } from './callers.js'
import type { Edit } from './edits.js'
import { type Token, tokensOf } from '../../model/tokens.js'

/** Past this many names, splitting a text into words is faster than searching it for each. */
const FEW_NAMES = 30

const SEES_LOGS = /console|log|stdout|stderr|output|caps/i

export const termsOf = ({ steps, checks }: Test): Term[] => [
  ...steps,
  ...checks.flatMap(({ subject, constraint }) => [subject, constraint]),
]

interface Closure {
  readonly files: ReadonlySet<string>
  /** The test's own file, and those that it uses directly. */
  readonly imported: readonly string[]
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

  readonly #targets = memoize((path) => [...importedBy(this.snapshot, path), ...this.#neighbours(path)])

  readonly #targetsOnTheWay = memoize((path) => {
    const reached = this.layout.isSource(path) ? languageOf(path)?.reachedBy?.(this.snapshot, path) : undefined
    return reached ? [...reached, ...this.#neighbours(path)] : this.#targets(path)
  })

  #neighbours(path: string): readonly string[] {
    return languageOf(path)?.neighbours?.(this.snapshot, path) ?? []
  }

  readonly closureOf = memoize((start): Closure => {
    const files = new Set([start])
    let isRemote = false
    for (let level = [start]; level.length > 0;) {
      this.snapshot.preload(level)
      level = level.flatMap((path) => {
        const paths = path === start ? this.#targets(path) : this.#targetsOnTheWay(path)
        isRemote ||= !this.layout.isSource(path) && drivesProgram(this.snapshot, path)
        return paths.filter((target) => !files.has(target) && files.add(target))
      })
    }
    const isUnknown = ![...files].some((path) => this.layout.isSource(path))
    return { files, imported: [start, ...this.#targets(start)], isRemote: isRemote || isUnknown }
  })

  /** The first `wanted` edit that the test leads to by imports and names. To follow an edit's name takes parsing its callers. */
  findEdit(test: Test, wanted: (edit: Edit) => boolean = () => true): Edit | undefined {
    const { candidates, isReached } = this.#reachOf(test)
    return candidates.find((edit) => wanted(edit) && isReached(edit))
  }

  readonly #reachOf = oncePer((test: Test): { candidates: Edit[]; isReached: (edit: Edit) => boolean } => {
    if (this.edits.length === 0) return { candidates: [], isReached: () => false }
    const { imported, named } = this.#nearEdits(test.path)
    const terms = lineageOf(test).flatMap(termsOf)
    const tokens = tokensOf(terms)
    const usesAll = holdsTerm(list(terms), (part) => this.#handsOverModule(part))
    const seesLogs = [...tokens].some((token) => SEES_LOGS.test(token))
    const isUsed = (edit: Edit): boolean => {
      if (edit.onlyLogs && !seesLogs) return false
      // Tests inside a source file are about that file, though helpers of theirs may hide how.
      return (
        usesAll || (edit.path === test.path && edit.owner !== undefined) || (this.leadsTo(edit, tokens, test) ?? true)
      )
    }
    const isNamed = new Set(named)
    return {
      candidates: [...imported, ...named],
      isReached: oncePer((edit: Edit) => isNamed.has(edit) || isUsed(edit)),
    }
  })

  /** Whether any of these names leads to an edit, among the files that a test imports. Undefined if nearly any does. */
  leadsTo(edit: Edit, names: ReadonlySet<Token>, { path }: Test): boolean | undefined {
    if (names.has(edit.name)) return true
    const users = this.#usersIn(path)(edit)
    return users && [...users].some((name) => names.has(name))
  }

  /** A call that gets one of the program's modules as a whole can use anything in it. */
  #handsOverModule({ kind, args: [callee, ...args] }: Term): boolean {
    const isOwn = ({ kind, origin }: Term): boolean =>
      kind === 'module' && origin !== undefined && filesAt(this.snapshot, origin).length > 0
    return kind === 'call' && callee?.name !== 'spyOn' && args.some(isOwn)
  }

  /** Edits that it may depend on in ways that imports do not show. */
  possibleEditsOf({ path }: Test): readonly Edit[] {
    return this.edits.length === 0 ? [] : this.#possibleEdits(path)
  }

  readonly #possibleEdits = memoize((start) => {
    const { files, isRemote } = this.closureOf(start)
    const folders = new Set([...new Set([...files].map(folderOf))].flatMap(upwardFrom))
    return this.edits.filter(({ kind, path }) => (kind === 'dependency' ? folders.has(folderOf(path)) : isRemote))
  })

  /** The edits of files that a test file imports, and of data files that those name. */
  readonly #nearEdits = memoize((start) => {
    const { files } = this.closureOf(start)
    const own = this.edits.filter(({ kind }) => kind !== 'dependency')
    const data = own.filter(({ kind, path }) => kind === 'data' && !files.has(path))
    const names = new Set(data.length > 0 ? [...files].flatMap(this.#dataNamedIn) : [])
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

  readonly #callers = once(() => new Callers(this.snapshot))

  readonly #usersIn = memoize((start) => {
    const files = [...this.closureOf(start).files].filter(
      (path) => languageOf(path) && (path !== start || this.layout.isSource(path)),
    )
    return oncePer(this.#callers().among(files))
  })
}
