// The language-neutral form of a file. Every front end lowers to it. Without deferred bodies it is plain JSON.
import type { Relation } from '../model/relations.js'

/** Offsets into the file's text. */
export type Range = readonly [start: number, end: number]

export type Primitive = string | number | boolean | null | undefined

export interface Program {
  readonly body: readonly Statement[]
}

export type Expression =
  /** `null` is also None and nil. A missing value is JavaScript's undefined. */
  | { readonly kind: 'literal'; readonly value?: Primitive }
  | { readonly kind: 'regex'; readonly source: string; readonly flags: string }
  | { readonly kind: 'name'; readonly name: string }
  /** The size of anything is its member `length`. */
  | { readonly kind: 'member'; readonly of: Expression; readonly name: string }
  | { readonly kind: 'index'; readonly of: Expression; readonly key: Expression }
  | CallExpression
  /** A keyword argument, among a call's `args`. */
  | { readonly kind: 'named'; readonly name: string; readonly value: Expression }
  /** An array, slice, tuple or set. */
  | { readonly kind: 'list'; readonly items: readonly Expression[] }
  /** An object, map or struct. A field without a key is spread. */
  | { readonly kind: 'record'; readonly fields: readonly Field[] }
  | { readonly kind: 'operation'; readonly operator: Operator; readonly operands: readonly Expression[] }
  | FunctionExpression
  /** A constraint as a value. `x == matcher` claims that x meets it, and it may stand inside an expected value. */
  | { readonly kind: 'matcher'; readonly relation: Relation; readonly args: readonly Expression[] }
  /** A module. Its members are its top-level names, so that `shop.total` and an imported `total` are the same. */
  | { readonly kind: 'import'; readonly specifier: string }
  /** Changes the nearest variable of that name, or a member. */
  | { readonly kind: 'assign'; readonly target: Target; readonly value: Expression }

export interface CallExpression {
  readonly kind: 'call'
  readonly callee: Expression
  readonly args: readonly Expression[]
  /** Type arguments, without white space. Only type tests read them. */
  readonly types?: string
  readonly at: Range
}

export interface Field {
  readonly key?: Expression
  readonly value: Expression
}

export interface FunctionExpression {
  readonly kind: 'function'
  readonly parameters: readonly Target[]
  readonly body: readonly Statement[]
  readonly isAsync?: boolean
  /** Set where the body is lowered only when it is first read. */
  readonly deferred?: Deferred
}

/** What is known of a function's body without lowering it. */
export interface Deferred {
  readonly text: string
  /** One text means the same in two places if they agree in this, or else in their mentions. */
  readonly context: number
  /** It may import names for itself, and its mentions do not show where those lead. */
  readonly mayHoldImport: boolean
  /** What the body takes from outside its text, such as from decorators. */
  readonly around: readonly Expression[]
  /** Each name that the body reads, with its members, among other words of the text. */
  mentions(): readonly Expression[]
}

/** A `name`, a `list` or `record` of targets, or the operation `default` (target, value) or `spread` (target). */
export type Target = Expression

/**
 * The evaluator understands `==` `!=` `<` `<=` `>` `>=` `&&` `||` `!` `??` `?:` `+` `-` (also unary) `*` `/` `%`,
 * `in` (item, container), `instanceof` (value, type), `typeof`, `concat` (an interpolated string's parts), `spread`,
 * `await`, `slice` (of, from, to), `range` (from, to), `entries` (pairs of key or index and value), `zip`, `regex` (a string
 * as a pattern), `thrown` (what calling a function throws), `outcome` (what calling it returns),
 * `detached` (a call whose checks nothing waits for), `unwrap` (the value in a result, failing if there is none), and `class` (a record
 * of its members, then its bases). Any other operator is opaque, and equal to itself.
 */
export type Operator = string

export type Statement = { readonly at: Range } &
  /** Declares in the enclosing block. Functions are hoisted. An import is a `let` whose value is an `import`. */
  (
    | {
        readonly kind: 'let'
        readonly target: Target
        readonly value?: Expression
        /** The value must have just this many items, or the statement fails. */
        readonly length?: number
      }
    /** Makes all of a module's names visible here and to importers: a wildcard import or export. */
    | { readonly kind: 'include'; readonly specifier: string }
    | { readonly kind: 'do'; readonly value: Expression }
    | { readonly kind: 'block'; readonly body: Block }
    | { readonly kind: 'if'; readonly condition: Expression; readonly then: Block; readonly otherwise: Block }
    /** Unrolled when `over` is a known list. */
    | { readonly kind: 'each'; readonly target: Target; readonly over: Expression; readonly body: Block }
    | { readonly kind: 'while'; readonly condition: Expression; readonly body: Block }
    | { readonly kind: 'try'; readonly body: Block; readonly handlers: readonly Handler[]; readonly cleanup: Block }
    | { readonly kind: 'return'; readonly value?: Expression }
    | { readonly kind: 'break' | 'continue' }
    /** Fails a test when the test itself runs it. In a callback it is taken for a fixture's behaviour. */
    | { readonly kind: 'throw'; readonly value?: Expression }
    /** Fails the test wherever it is. Under `if (c)` it is the check that c does not hold. */
    | { readonly kind: 'fail' }
    /** An assertion: any boolean expression, often `subject == matcher`. An implicit one may go unreported. */
    | {
        readonly kind: 'assert'
        readonly claim: Expression
        readonly isImplicit?: boolean
        readonly isRetried?: boolean
        /** The compiler makes it. */
        readonly isStatic?: boolean
        readonly isPrinted?: boolean
      }
    /** Skips the rest of the test, or outside one the whole suite. */
    | { readonly kind: 'skip' }
    /** Replaces what a callee does for the rest of the test. */
    | { readonly kind: 'stub'; readonly callee: Expression }
    | { readonly kind: 'hook'; readonly when: 'before' | 'after'; readonly run: Expression }
    | SuiteStatement
    | TestStatement
  )

export type Block = readonly Statement[]

export interface Handler {
  readonly target?: Target
  /** What it catches; anything if missing. */
  readonly type?: Expression
  /** It cannot catch a failed assertion, as with `except ValueError`. */
  readonly sparesFailures?: boolean
  readonly body: Block
}

export interface Mark {
  /**
   * `fails` is an expected failure. `only` turns the file's other tests off. `retry` lets a failed test run again.
   * `label` has its name as `when`, and counts only if the runner is set to leave such tests out.
   */
  readonly kind: 'skip' | 'fails' | 'only' | 'retry' | 'label'
  /** When it applies; always if missing. */
  readonly when?: Expression
  readonly at: Range
}

/** A test class or module. Its body has its own scope, and its hooks and marks apply to every test inside. */
export interface SuiteStatement {
  readonly kind: 'suite'
  readonly title: string
  readonly marks: readonly Mark[]
  readonly body: Block
}

/** A test. Inside another it is a subtest, and runs at once. For a table, put it inside an `each`. */
export interface TestStatement {
  readonly kind: 'test'
  readonly title: Expression
  readonly marks: readonly Mark[]
  /** A function. Its parameters are opaque, unless `injects` is set. */
  readonly run: Expression
  /** Each parameter gets the variable of its name, or the result of the function of that name (a fixture). */
  readonly injects?: boolean
}
