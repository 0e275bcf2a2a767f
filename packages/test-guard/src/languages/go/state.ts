import type { Expression } from '../../program/form.js'
import type { Lowering } from '../tree-sitter/lowering.js'
import type { Syntax } from '../tree-sitter/parse.js'

export interface State {
  /** The path of each imported package, by its local name. */
  readonly imports: Map<string, string>
  /** The file's named types. */
  readonly types: Map<string, Syntax>
  /** The names that the file gives to a `*testing.T` or its like. */
  readonly handles: ReadonlySet<string>
  /** Variables whose address is taken, so that anything may change them. */
  readonly exposed: ReadonlySet<string>
  /** What was last put in each variable. */
  readonly values: Map<string, Expression>
  /** The file imports Ginkgo or Gomega. */
  readonly usesGinkgo: boolean
  /** The text of the test function that is being read. */
  test?: string
  /** The receiver, inside a method of a testify suite. */
  suite?: string
}

export type Go = Lowering<State>

/** `strings.Contains`, by the last part of the package's path; '' for what is not a package's member. */
export function qualified(value: Expression, { imports }: State): string {
  if (value.kind !== 'member' || value.of.kind !== 'name') return ''
  const path = imports.get(value.of.name)
  return path === undefined ? '' : `${packageName(path)}.${value.name}`
}

export const packageName = (path: string): string =>
  (
    path
      .replace(/[/.]v\d+$/, '')
      .split('/')
      .at(-1) ?? ''
  ).replace(/^go-|-go$/, '')
