// What the evaluator offers to frameworks whose tests and assertions are ordinary calls.
import type { Snapshot } from '@jidoka/core'
import type { Claim } from '../model/claims.js'
import { type Origin, type Term, term, tagged } from '../model/term.js'
import type { Site } from '../model/test.js'
import type { FunctionExpression, Mark } from '../program/form.js'
import type { Recorder } from './recorder.js'
import type { Scope } from './scope.js'

export interface Closure {
  readonly node: FunctionExpression
  readonly scope: Scope
  /** It has been called or handed to something that may call it. */
  isUsed: boolean
}

/** A framework's object, such as `it` or the result of `expect(x)`. */
export interface Native {
  member?(name: string, runtime: Runtime): Term | undefined
  call?(args: readonly Term[], runtime: Runtime, types?: string): Term
  /** What it is to code that we cannot see, which may call any of its functions. */
  settle?(): Term
  set?(name: string, value: Term): void
  /** It is the value of a statement, so nothing further is done with it. */
  drop?(runtime: Runtime): void
}

export function native(name: string, behaviour: Native): Term {
  return tagged(term('native', name), { native: behaviour, holdsFunction: behaviour.settle !== undefined })
}

export interface AppliedMark {
  readonly kind: Mark['kind']
  readonly when: Term
  readonly site: Site
}

export interface Declaration {
  readonly kind: 'test' | 'suite'
  readonly title: string
  readonly marks: readonly AppliedMark[]
  readonly run: () => void
  /** The function that `run` calls, and what it passes to it. */
  readonly inputs: readonly Term[]
}

export interface Runtime {
  readonly snapshot: Snapshot
  readonly recorder: Recorder
  /** The fixtures and snapshots whose content has become part of a check. */
  readonly inlinedData: Set<string>
  /** Calls a value. */
  apply(callee: Term, args: readonly Term[]): Term
  /** Runs the functions inside a value, as whatever gets it may, and returns it with those normalised. */
  settle(value: Term): Term
  /** The last thing that a function does; any other value as it is. */
  actionOf(value: Term): Term
  /** Whether it is a function that asserts, or calls one that does. */
  mayAssert(value: Term): boolean
  declare(declaration: Declaration): void
  hook(when: 'before' | 'after', body: Term, run: () => void): void
}

export interface Frameworks {
  /** What a global or imported name stands for, if a framework owns it. */
  lookup(name: string, origin: Origin | undefined): Term | undefined
  /** What a whole module stands for. */
  module(specifier: string): Term | undefined
  /** What a member of an unknown value stands for. */
  member(of: Term, name: string, runtime: Runtime): Term | undefined
  /** The result of a call to an unknown function, if it is known after all. */
  call(callee: Term, args: readonly Term[], runtime: Runtime): Term | undefined
  /** The test file whose expected values a file stores. */
  ownerOf(path: string): string | undefined
  /** An old and a new claim, where an expectation that hides in a subject, such as a query of a page, is brought out. */
  restate(before: Claim, after: Claim): readonly [Claim, Claim] | undefined
  /** Whether a subject takes a while to get its value, so that waiting for it asks no less. */
  settlesLate(subject: Term): boolean
}
