import type { Expression, Field } from '../../program/form.js'
import {
  alike,
  assign,
  call,
  index,
  inPlace,
  lambda,
  lastName,
  list,
  literal,
  member,
  name,
  not,
  NOTHING,
  NULL,
  operation,
  TRUE,
} from '../../program/build.js'
import { numberFrom, unescape } from '../tree-sitter/literals.js'
import type { ExpressionTable } from '../tree-sitter/lowering.js'
import type { Syntax } from '../tree-sitter/parse.js'
import { blockValue, flow, functionOf, RETURN } from './flow.js'
import { equalIn, pathOf, plainCall, segmentsOf } from './library.js'
import { invocation } from './macros.js'
import type { Rust, State } from './state.js'
import { opaque } from './tokens.js'

type Lower = ExpressionTable<State>[string]

export const EXPRESSIONS: ExpressionTable<State> = {
  ...alike<Lower>('identifier type_identifier metavariable self', ({ text }) => (text === 'None' ? NULL : name(text))),
  ...alike<Lower>('scoped_identifier scoped_type_identifier generic_type generic_type_with_turbofish', ({ text }, to) =>
    pathOf(segmentsOf(text), to.state),
  ),
  boolean_literal: ({ text }) => literal(text === 'true'),
  ...alike<Lower>('integer_literal float_literal negative_literal', ({ text }) => numberFrom(text)),
  ...alike<Lower>('string_literal char_literal', ({ text }) =>
    literal(
      unescape(
        text.replace(/^[bc]?["']|["']$/g, '').replace(/\\(\n\s*|[^])/g, (whole) => (whole[1] === '\n' ? '' : whole)),
      ),
    ),
  ),
  raw_string_literal: ({ text }) => literal(text.slice(text.indexOf('"') + 1, text.lastIndexOf('"'))),
  unit_expression: () => NOTHING,
  token_tree: ({ text }) => opaque(text),
  ...alike<Lower>('parenthesized_expression type_cast_expression generic_function', (node, to) =>
    to.value(node.children[0]),
  ),
  reference_expression: (node, to) => to.field(node, 'value'),
  tuple_expression: (node, to) => list(to.values(node.children)),
  array_expression: (node, to) =>
    node.field('length') ? operation('repeat', ...to.values(node.children)) : list(to.values(node.children)),
  struct_expression: structOf,
  field_expression: ({ children: [of, field] }, to) => member(to.value(of), field?.text ?? ''),
  index_expression: ({ children: [of, key] }, to) => {
    const [owner, position] = [to.value(of), to.value(key)]
    const isRange = position.kind === 'operation' && position.operator === 'range'
    if (!isRange) return index(owner, position)
    return key?.text === '..' ? owner : operation('slice', owner, ...position.operands)
  },
  range_expression: (node, to) => {
    const { tokens } = node
    const dots = tokens.findIndex(({ kind }) => kind.startsWith('..'))
    const [from, end] = [dots > 0 ? to.value(tokens[0]) : literal(0), to.value(tokens[dots + 1])]
    return operation('range', from, tokens[dots]?.kind === '..' ? end : operation('+', end, literal(1)))
  },
  call_expression: ({ children: [target, given], at }, to) => {
    const plain = call(to.value(target), to.values(given?.children), at)
    const isMethod = (target?.kind === 'generic_function' ? target.children[0] : target)?.kind === 'field_expression'
    return plainCall(plain, isMethod, to.state) ?? plain
  },
  macro_invocation: invocation,
  closure_expression: functionOf,
  async_block: (node, to) => lambda([], flow(node.children.at(-1), to, RETURN)),
  ...alike<Lower>('block unsafe_block if_expression match_expression', blockValue),
  ...alike<Lower>('loop_expression for_expression while_expression return_expression', (node, to) =>
    inPlace(to.run(node), node.at),
  ),
  try_expression: (node, to) => operation('unwrap', to.value(node.children[0]), TRUE),
  await_expression: (node, to) => operation('await', to.value(node.children[0])),
  unary_expression: (node, to) => {
    const [operator, operand] = [node.tokens[0]?.kind ?? '', to.value(node.children[0])]
    return operator === '*' ? operand : operation(operator, operand)
  },
  binary_expression: (node, to) => {
    const [[left = NOTHING, right = NOTHING], operator] = [to.values(node.children), node.textOf('operator')]
    if (operator !== '==' && operator !== '!=') return operation(operator, left, right)
    return operator === '==' ? equalIn(left, right, to.state) : not(equalIn(left, right, to.state))
  },
  assignment_expression: ({ children: [target, value] }, to) => assign(to.value(target), to.value(value)),
  compound_assignment_expr: (node, to) => {
    const [target = NOTHING, value = NOTHING] = to.values(node.children)
    return assign(target, operation(node.textOf('operator').slice(0, -1), target, value))
  },
}

/** The type is a field, so that it counts as a name that the test uses. */
function structOf({ children: [type, body] }: Syntax, to: Rust): Expression {
  const fields = (body?.children ?? []).map(({ kind, children }): Field => {
    const [key, value = key] = children.filter((part) => part.kind !== 'attribute_item')
    return kind === 'base_field_initializer'
      ? { value: to.value(key) }
      : { key: literal(key?.text), value: to.value(value) }
  })
  return { kind: 'record', fields: [{ key: literal(lastName(to.value(type))), value: TRUE }, ...fields] }
}
