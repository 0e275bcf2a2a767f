import type { Change, ChangedFile, Snapshot, SourceFile } from '@jidoka/core'
import type { Language as Syntax, Role } from '@jidoka/syntax/languages'
import type { Frameworks } from '../evaluate/runtime.js'
import type { Condition } from '../model/test.js'
import type { Program } from './form.js'

export type { Role }

/** A condition on all the tests of a file, or on those with one title or label. */
export type Imposed = Condition & { readonly title?: string; readonly label?: string }

/** What decides, from outside a test file, whether the runner runs it. */
export interface Collection {
  /** What keeps a file's tests from running or failing. */
  conditionsOn(snapshot: Snapshot, path: string): Imposed[]
  /** Whether a change to this file can alter that for the test files in its folder and below. */
  governs(path: string, text: string): boolean
}

/** A front end. All else about a language is shared. */
export interface Language {
  /** Its imports, and where they lead. */
  readonly syntax: Syntax
  /** Raise it when `lower` gives another result for the same text. Without one, the form is not kept between runs. */
  readonly version?: number
  /** In lower case, with the dot. */
  readonly extensions: readonly string[]
  roleOf(path: string): Role
  /** The role of a changed file, where its text or the runner's config gives it another than its path does. */
  roleIn?(file: ChangedFile, change: Change): Role | undefined
  /** The files that the runner loads before a test file, and whose mocks hold in it. */
  setUpFiles?(snapshot: Snapshot, path: string): readonly string[]
  /** Lowers tests and source alike, without types and comments. Throws `Unreadable` for a syntax error. */
  lower(file: SourceFile): Program
  /** A specifier of the lowered form, where that is a path, as the language spells it. */
  spell?(specifier: string): string
  /** What stands in for the imports of a source file that a test reaches, where those would add little to its neighbours. */
  reachedBy?(snapshot: Snapshot, source: string): readonly string[]
  /** False spares resolving a specifier that cannot lead to a helper. */
  mayLeadToSupport?(specifier: string): boolean
  /** False spares reading the imports of a file that has the name of a helper file only as a word. */
  mayImport?(snapshot: Snapshot, from: string, helper: string): boolean
  /** The test or support file that declares a name which `from` uses without an import. */
  declaringFile?(snapshot: Snapshot, from: string, name: string): string | undefined
  /** Those of `files` that can use a helper file without importing it. */
  implicitUsers?(snapshot: Snapshot, helper: string, files: readonly string[]): readonly string[]
  /** The source files that `from` can use without an import, such as the rest of its package. */
  neighbours?(snapshot: Snapshot, from: string): readonly string[]
  /** The specifier of a module that is imported as a member of its package. */
  submoduleOf?(snapshot: Snapshot, from: string, specifier: string, name: string): string | undefined
  readonly collection?: Collection
  /** An empty list or text is false, so `x` says as much as that its length is not 0. */
  readonly isEmptyFalse?: boolean
  /** Whether a text may hold a test. False spares lowering a `mixed` file. */
  mayHoldTests?(text: string): boolean
  /** Names of libraries with which a test drives the program from outside: as a process, over HTTP or in a browser. */
  readonly drivers: RegExp
  /** Code that starts the program without importing a driver. */
  readonly launchers?: RegExp
  /** Names and strings by which source can tell that a test runner is running it. */
  readonly runnerSigns?: RegExp
  /** For frameworks that can be recognised only by evaluation. Others lower to `test` and `assert` statements. */
  readonly frameworks?: Frameworks
}
