import type { Block, Expression, FunctionExpression } from '../../program/form.js'
import type { Lowering } from '../tree-sitter/lowering.js'

export interface State {
  /** The dotted path that each imported name stands for. */
  readonly imports: Map<string, string>
  /** The last value of each variable, to see through a mark or a table that has a name. */
  readonly values: Map<string, Expression>
  /** The marks of each `pytest.param` row. */
  readonly rowMarks: Map<Expression, Expression>
  /** The file's fixtures that have `params`. */
  readonly variedFixtures: Map<string, { readonly rows: Expression; readonly run: FunctionExpression }>
  /** The variables that hold a caught exception. */
  readonly errors: Set<string>
  /** The file's classes, for those that inherit from them. */
  readonly classes: Map<string, { readonly isCase: boolean; readonly body: Block }>
  /** The assertion methods that the file defines itself. */
  readonly overridden: ReadonlySet<string>
  /** What the current function declares `global` or `nonlocal`. */
  outer: Set<string>
  place: 'module' | 'class' | 'test class' | 'function' | 'test method'
}

export type Python = Lowering<State>

/** A name with its import spelled out: `pytest.mark.skip`, whatever its alias. */
export function qualified(value: Expression, { imports }: State): string {
  const owner = (part: Expression): string => {
    if (part.kind === 'name') return imports.get(part.name) ?? part.name
    return part.kind === 'member' ? `${owner(part.of)}.${part.name}` : '?'
  }
  return owner(value).replace(/^(unittest\.)?mock\.|^mocker\./, 'mock.')
}

export const positional = (args: readonly Expression[]): Expression[] => args.filter(({ kind }) => kind !== 'named')

export function keyword(args: readonly Expression[], name: string): Expression | undefined {
  return args.flatMap((arg) => (arg.kind === 'named' && arg.name === name ? arg.value : []))[0]
}
