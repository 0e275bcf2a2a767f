import type { Block, Expression, Range } from '../../program/form.js'
import type { Lowering } from '../tree-sitter/lowering.js'

export interface Macro {
  /** The numbers of arguments of the rules that can be read as functions. */
  readonly counts: readonly number[]
  readonly makesTests: boolean
}

export interface State {
  /** The path that each imported name stands for. */
  readonly uses: Map<string, readonly string[]>
  readonly macros: Map<string, Macro>
  /** The values that were written inside `Ok(...)`. */
  readonly successes: Set<Expression>
}

export type Rust = Lowering<State>

/** Where the value of a block, `if` or `match` goes. */
export type Sink = (value: Expression, at: Range) => Block
