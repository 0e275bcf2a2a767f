import type { Lowering } from '../tree-sitter/lowering.js'

export interface State {
  /** JUnit 4 takes a failure message first, and JUnit 5 last. */
  readonly isMessageFirst: boolean
  /** The class that each statically imported name comes from. */
  readonly imports: Map<string, string>
  /** For a method name that the current class overloads, its declarations' numbers of parameters. */
  overloads: ReadonlyMap<string, readonly number[]>
  /** In a test class, `this.x` is the variable `x`. */
  isInTests: boolean
}

export type Java = Lowering<State>

/** Overloads after the first go by their name and number of parameters. */
export function overloadOf(title: string, count: number, { overloads }: State): string {
  return (overloads.get(title)?.indexOf(count) ?? 0) > 0 ? `${title}/${count}` : title
}
