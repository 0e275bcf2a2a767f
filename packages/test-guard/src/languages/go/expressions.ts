import type { Expression, FunctionExpression, Target } from '../../program/form.js'
import {
  alike,
  call,
  FALSE,
  index,
  lambda,
  literal,
  member,
  name,
  NOTHING,
  NULL,
  operation,
  TRUE,
} from '../../program/build.js'
import { numberFrom, unescape } from '../tree-sitter/literals.js'
import type { ExpressionTable } from '../tree-sitter/lowering.js'
import type { Syntax } from '../tree-sitter/parse.js'
import { frameworkCall } from './assertions.js'
import { composite, typeName } from './composites.js'
import { ginkgoCall } from './ginkgo.js'
import { binary, constantOf, plainCall } from './library.js'
import type { Go, State } from './state.js'

type Lower = ExpressionTable<State>[string]

export const EXPRESSIONS: ExpressionTable<State> = {
  ...alike<Lower>('identifier type_identifier field_identifier package_identifier iota', ({ text }) => name(text)),
  true: () => TRUE,
  false: () => FALSE,
  nil: () => NULL,
  ...alike<Lower>('int_literal float_literal', ({ text }) => numberFrom(text.replace(/^0(?=[0-7]+$)/, '0o'))),
  ...alike<Lower>('interpreted_string_literal rune_literal', ({ text }) => literal(unescape(text.slice(1, -1)))),
  raw_string_literal: ({ text }) => literal(text.slice(1, -1)),
  interface_type: (node, to) =>
    node.children.length > 0 ? operation('interface', ...to.values(node.children)) : name('any'),
  ...alike<Lower>('parenthesized_expression type_assertion_expression', (node, to) => to.value(node.children[0])),
  type_conversion_expression: (node, to) => to.field(node, 'operand'),
  expression_list: (node, to) => to.tuple(node.children),
  variadic_argument: (node, to) => operation('spread', to.value(node.children[0])),
  composite_literal: ({ children: [type, body] }, to) => composite(type, body, to),
  func_literal: functionOf,
  selector_expression: ({ children: [of, field] }, to) => {
    const value = member(to.value(of), field?.text ?? '')
    return constantOf(value, to.state) ?? value
  },
  index_expression: ({ children: [of, key] }, to) => index(to.value(of), to.value(key)),
  slice_expression: (node, to) =>
    operation('slice', ...['operand', 'start', 'end'].map((part) => to.field(node, part))),
  unary_expression: (node, to) => {
    const [operator, operand] = [node.textOf('operator'), to.field(node, 'operand')]
    return operator === '&' || operator === '*' ? operand : operation(operator, operand)
  },
  binary_expression: (node, to) => {
    const [left = NOTHING, right = NOTHING] = to.values(node.children)
    return binary(node.textOf('operator'), left, right, to.state)
  },
  call_expression: ({ children, at }, to) => {
    const [callee, given = []] = [to.value(children[0]), children.at(-1)?.children]
    const isAllocation = callee.kind === 'name' && (callee.name === 'new' || callee.name === 'make')
    if (isAllocation) return operation('new', name(typeName(given[0])), ...to.values(given.slice(1)))
    const plain = call(callee, to.values(given), at)
    const known =
      (to.state.usesGinkgo ? ginkgoCall(plain) : undefined) ??
      frameworkCall(plain, to.state) ??
      plainCall(plain, to.state)
    return known ?? { ...plain, callee: ownMethod(callee, to.state) }
  },
}

/** A suite's methods are plain functions. */
function ownMethod(value: Expression, { suite }: State): Expression {
  const isOwn = value.kind === 'member' && value.of.kind === 'name' && value.of.name === suite
  return isOwn ? name(value.name) : value
}

export function functionOf(node: Syntax, to: Go): FunctionExpression {
  const parameters = (node.field('parameters')?.children ?? []).flatMap((parameter): Target[] => {
    const names = to.values(parameter.fields('name'))
    if (names.length === 0) return [name('_')]
    return parameter.kind.startsWith('variadic') ? [operation('spread', ...names)] : names
  })
  return lambda(parameters, to.run(node.field('body')))
}
