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
  /** The name of its config file, with the keys there that list test files and set-up files. */
  readonly config?: { readonly name: RegExp; readonly include?: string; readonly setUp?: readonly string[] }
}

/** `a` for `a.b`. */
export const ownerName = (callee: Term): string => (callee.kind === 'member' ? (callee.args[0]?.name ?? '') : '')
