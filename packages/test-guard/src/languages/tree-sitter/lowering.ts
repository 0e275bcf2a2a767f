import type { Block, Expression, Statement } from '../../program/form.js'
import { list, literal, lookup, NOTHING, operation, perform } from '../../program/build.js'
import type { Syntax } from './parse.js'

export type ExpressionTable<State> = Readonly<Record<string, (node: Syntax, to: Lowering<State>) => Expression>>
export type StatementTable<State> = Readonly<Record<string, (node: Syntax, to: Lowering<State>) => Statement | Block>>

/** Lowers one file by its language's tables, which are keyed by kind of node. `state` is what they note on the way. */
export class Lowering<State> {
  constructor(
    private readonly expressions: ExpressionTable<State>,
    private readonly statements: StatementTable<State>,
    readonly state: State,
  ) {}

  with(state: State): Lowering<State> {
    return new Lowering(this.expressions, this.statements, state)
  }

  value(node: Syntax | undefined): Expression {
    if (node === undefined) return NOTHING
    const lower = lookup(this.expressions, node.kind)
    if (lower) return lower(node, this)
    const { kind, children } = node
    return operation(kind, ...(children.length > 0 ? this.values(children) : [literal(node.text)]))
  }

  field(node: Syntax, name: string): Expression {
    return this.value(node.field(name))
  }

  values(nodes: readonly Syntax[] = []): Expression[] {
    return nodes.map((node) => this.value(node))
  }

  /** One value as itself, several as a list. */
  tuple(nodes: readonly Syntax[] = []): Expression {
    return nodes.length > 1 ? list(this.values(nodes)) : this.value(nodes[0])
  }

  run(node: Syntax | undefined): Block {
    if (node === undefined) return []
    const lower = lookup(this.statements, node.kind)
    return lower ? [lower(node, this)].flat() : perform(this.value(node), node.at)
  }

  runAll(nodes: readonly Syntax[] = []): Block {
    return nodes.flatMap((node) => this.run(node))
  }
}
