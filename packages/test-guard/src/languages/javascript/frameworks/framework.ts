import type { Frameworks, Runtime } from '../../../evaluate/runtime.js'
import type { Term } from '../../../model/term.js'

/** The result of a call, or undefined to leave the call to others. */
export type CallHandler = (callee: Term, args: readonly Term[], runtime: Runtime) => Term | undefined

/** All that is particular to one framework. What several have in common is under `../styles`. */
export interface Framework extends Partial<Pick<Frameworks, 'member' | 'ownerOf' | 'restate' | 'settlesLate'>> {
  /** Specifiers of modules that export the usual words, such as `it`, `expect` and `assert`. */
  readonly exportsUsualWords?: RegExp
  /** What another name stands for. The specifier is undefined for a global. */
  word?(name: string, specifier: string | undefined): Term | undefined
  /** What a whole module stands for. */
  module?(specifier: string): Term | undefined
  /** Calls that it gives a meaning, by the callee's last name. */
  readonly calls?: readonly (readonly [RegExp, CallHandler])[]
  readonly config?: ConfigKeys
}

/** The name of a runner's config file, and the keys there that say which files it loads. */
export interface ConfigKeys {
  readonly name: RegExp
  /** Its name in a script, and its key in package.json. */
  readonly command?: string
  readonly include?: string
  readonly exclude?: string
  /** The key of a regular expression for test files. */
  readonly pattern?: string
  /** The key of the folder that it searches. */
  readonly root?: string
  /** The globs that hold where `include` is not set. */
  readonly defaults?: readonly string[]
  /** Its `projects` are settings in the same file, and not further configs. */
  readonly hasInlineProjects?: boolean
  readonly setUp?: readonly string[]
  /** The folder whose files it loads before each test file. */
  readonly setUpFolder?: string
}

/** `a` for `a.b`. */
export const ownerName = (callee: Term): string => (callee.kind === 'member' ? (callee.args[0]?.name ?? '') : '')
