import type { Block, Range } from '../../program/form.js'
import {
  alike,
  allOf,
  classOf,
  declare,
  each,
  imported,
  member,
  membersOf,
  name,
  returns,
  scoped,
  TRUE,
} from '../../program/build.js'
import type { StatementTable } from '../tree-sitter/lowering.js'
import type { Syntax } from '../tree-sitter/parse.js'
import { conditionOf, flow, functionOf, letDeclaration, RETURN, sequence } from './flow.js'
import { segmentsOf } from './library.js'
import { definition } from './macros.js'
import { targetOf } from './patterns.js'
import type { Rust, State } from './state.js'
import { opaque } from './tokens.js'

type Lower = StatementTable<State>[string]

export const STATEMENTS: StatementTable<State> = {
  ...alike<Lower>(
    'empty_statement extern_crate_declaration mod_item type_item associated_type function_signature_item shebang',
    () => [],
  ),
  ...alike<Lower>('if_expression match_expression', (node, to) => flow(node, to)),
  ...alike<Lower>('block unsafe_block', (node, to) => scoped(flow(node, to), node.at)),
  expression_statement: (node, to) => to.run(node.children[0]),
  let_declaration: letDeclaration,
  return_expression: ({ children: [value], at }, to) => (value ? flow(value, to, RETURN) : returns(undefined, at)),
  break_expression: ({ at }) => ({ kind: 'break', at }),
  continue_expression: ({ at }) => ({ kind: 'continue', at }),
  for_expression: (node, to) =>
    each(targetOf(node.field('pattern'), to), to.field(node, 'value'), flow(node.field('body'), to), node.at),
  loop_expression: (node, to) => ({ kind: 'while', condition: TRUE, body: flow(node.field('body'), to), at: node.at }),
  while_expression: (node, to) => {
    const { conditions, bindings } = conditionOf(node.field('condition'), to)
    return {
      kind: 'while',
      condition: allOf(conditions),
      body: [...bindings, ...flow(node.field('body'), to)],
      at: node.at,
    }
  },
  function_item: (node, to) => declare(name(node.textOf('name')), functionOf(node, to), node.at),
  ...alike<Lower>('const_item static_item', (node, to) =>
    declare(name(node.textOf('name')), to.field(node, 'value'), node.at),
  ),
  ...alike<Lower>('struct_item enum_item union_item', (node) =>
    classOf(node.textOf('name'), [], [opaque(node.textOf('body'))], node.at),
  ),
  ...alike<Lower>('impl_item trait_item', (node, to) => {
    const owner = segmentsOf(node.textOf('type') || node.textOf('name')).at(-1) ?? ''
    return classOf(owner, membersOf(sequence(node.field('body')?.children ?? [], to)), [], node.at)
  }),
  macro_definition: (node, to) => definition(node, to, (body) => sequence(body, to, RETURN)),
  use_declaration: (node, to) => used(node.field('argument'), [], node.at, to),
}

function used(node: Syntax | undefined, prefix: readonly string[], at: Range, to: Rust): Block {
  if (node === undefined) return []
  if (node.kind === 'use_list') return node.children.flatMap((item) => used(item, prefix, at, to))
  if (node.kind === 'scoped_use_list')
    return used(node.field('list'), [...prefix, ...segmentsOf(node.textOf('path'))], at, to)
  const written = segmentsOf(node.kind === 'use_as_clause' ? node.textOf('path') : node.text)
  const path = [...prefix, ...written].filter((segment, position) => segment !== 'self' || position === 0)
  const [modules, item = ''] = [path.slice(0, -1), path.at(-1)]
  if (item === '*') return [{ kind: 'include', specifier: modules.join('/'), at }]
  const local = node.textOf('alias') || item
  to.state.uses.set(local, path)
  if (modules.length === 0) return []
  return [declare(name(local), member(imported(modules.join('/')), item), at)]
}
