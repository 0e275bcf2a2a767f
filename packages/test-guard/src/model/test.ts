import type { Range } from '../program/form.js'
import type { Claim } from './claims.js'
import { calleeName, holdsTerm, isOperation, list, type Term } from './term.js'

export interface Site {
  readonly path: string
  readonly range: Range
}

export type ConditionKind =
  | 'skip'
  | 'uncollected'
  | 'focus'
  | 'expected-failure'
  | 'guard'
  | 'return'
  | 'dead'
  | 'uncalled'
  | 'callback'
  | 'unawaited'
  | 'caught'
  | 'mocked'
  | 'copied'
  | 'overwritten'
  | 'self-written'
  | 'shadowed'
  | 'retried'

/** Something that keeps a check from running, or from failing its test. */
export interface Condition {
  readonly kind: ConditionKind
  /** What must hold for the check to count; the literal false if it never does. */
  readonly when: Term
  readonly site: Site
}

export interface Check extends Claim {
  /** Of the subject and the constraint. */
  readonly id: number
  readonly test: Test
  /** The assertion. */
  readonly site: Site
  /** The call in the test that leads to it, if it is in a helper. */
  readonly via?: Site
  conditions: readonly Condition[]
  /** How many of the test's steps come before it. */
  readonly step: number
  /** How many of those steps are there only for their side effect, as `cart.add(1)` is. */
  readonly effectsBefore: number
  /** Why it cannot fail, if it cannot. */
  readonly vacuity?: Vacuity
  /** A `throw` under an `if`. It can stand in for an assertion, but mostly it only narrows a type. */
  isImplicit?: boolean
  /** The compiler makes it, so it depends on types. */
  readonly isStatic?: boolean
  /** It compares how its subject is printed, as a snapshot does. */
  readonly isPrinted?: boolean
  /** It is in a callback or a handler, where merely being reached can be the point. */
  readonly isNested?: boolean
  /** Where a framework has a strict and a lax kind of equality, such as `toStrictEqual` and `toEqual`: which this is. */
  readonly equality?: { readonly family: string; readonly isStrict: boolean }
  /** The file that stores its expected value, if that is not the test. */
  readonly store?: string
}

export type Vacuity = 'constant' | 'data' | 'self' | 'always' | 'canned' | 'helper' | 'unfinished'

/** One run of a test: each row of a table is its own. A suite or file is one too, for the code outside its tests. */
export interface Test {
  readonly kind: 'test' | 'suite'
  readonly title: string
  readonly site: Site
  readonly parent?: Test
  /** The file that the runner collects. */
  readonly path: string
  checks: Check[]
  /** The calls that it makes for their effect or keeps the result of, in order. */
  readonly steps: Term[]
  /** Every call that it makes, and whether a failure of that call would fail the test. */
  readonly calls: Map<number, boolean>
  /** Its skip marks and those of its suites. */
  conditions: readonly Condition[]
  hasChildren: boolean
  /** It declares how many assertions must run, or when it is done. */
  isCounted: boolean
  /** How many times it awaits. */
  awaits: number
  /** It is a row of a table, and leaves some checks of its code to other rows. */
  skipsOtherRowsChecks?: boolean
  /** Part of it is code that we cannot see, such as a function of the source. */
  isPartial: boolean
  /** It goes past a limit of the evaluator, so it may have further checks. */
  isCutShort: boolean
}

export const neverHolds = ({ when }: Condition): boolean => when.kind === 'literal' && !when.value

/** It runs, at least somewhere, and can fail. */
export const isLive = (check: Check): boolean => check.vacuity === undefined && !check.conditions.some(neverHolds)

/** The stand-in for the checks of a test that has no assertion. */
export const isCompletion = ({ subject }: Check): boolean => subject.name === 'completes'

/** What a test calls first, if its runner hands it rows from somewhere that is not read. */
export const TAKES_ROWS = 'takes rows'

/** It is made for each row of a table whose rows are not known. */
export const isForEachRow = ({ subject, constraint, test }: Check): boolean =>
  holdsTerm(list([subject, constraint]), (part) => isOperation(part, 'each')) ||
  test.steps.some((step) => calleeName(step) === TAKES_ROWS)

/** The test and the groups around it, innermost first. */
export function lineageOf(test: Test): Test[] {
  return test.parent ? [test, ...lineageOf(test.parent)] : [test]
}

export const fullTitle = (test: Test): string => (test.parent ? `${fullTitle(test.parent)}\0${test.title}` : test.title)

export const siteKey = ({ path, range }: Site): string => `${path}:${range[0]}:${range[1]}`

/** It compares by a laxer kind of equality than the other. */
export const isLaxer = ({ equality: is }: Check, { equality: was }: Check): boolean =>
  was?.isStrict === true && is?.isStrict === false && is.family === was.family
