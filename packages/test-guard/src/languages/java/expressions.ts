import type { Expression, Target } from '../../program/form.js'
import {
  alike,
  assign,
  call,
  FALSE,
  index,
  lambda,
  list,
  literal,
  member,
  name,
  NOTHING,
  NULL,
  operation,
  record,
  membersOf,
  returns,
  TRUE,
} from '../../program/build.js'
import { typedBinary } from '../tree-sitter/claims.js'
import { numberFrom, unescape } from '../tree-sitter/literals.js'
import type { ExpressionTable } from '../tree-sitter/lowering.js'
import type { Syntax } from '../tree-sitter/parse.js'
import { frameworkCall, performed } from './assertions.js'
import { plainCall } from './library.js'
import { type Java, overloadOf, type State } from './state.js'

type Lower = ExpressionTable<State>[string]

/** A type by its simple name, without its arguments. */
export const typeOf = (node: Syntax | undefined): Expression => name(node?.text.split('<')[0]?.split('.').at(-1) ?? '')

export const EXPRESSIONS: ExpressionTable<State> = {
  ...alike<Lower>('identifier this super', ({ text }) => name(text)),
  ...alike<Lower>('type_identifier scoped_type_identifier generic_type', typeOf),
  true: () => TRUE,
  false: () => FALSE,
  null_literal: () => NULL,
  ...alike<Lower>(
    'decimal_integer_literal hex_integer_literal binary_integer_literal decimal_floating_point_literal',
    ({ text }) => numberFrom(text),
  ),
  ...alike<Lower>('string_literal character_literal', ({ text }) =>
    literal(unescape(text.startsWith('"""') ? textBlock(text) : text.slice(1, -1))),
  ),
  ...alike<Lower>('parenthesized_expression class_literal', (node, to) => to.value(node.children[0])),
  ...alike<Lower>('array_initializer element_value_array_initializer', (node, to) => list(to.values(node.children))),
  cast_expression: (node, to) => to.field(node, 'value'),
  array_creation_expression: (node, to) =>
    node.field('value') ? to.field(node, 'value') : operation('new', ...to.values(node.children)),
  array_access: ({ children: [of, key] }, to) => index(to.value(of), to.value(key)),
  element_value_pair: (node, to) => ({ kind: 'named', name: node.textOf('key'), value: to.field(node, 'value') }),
  field_access: ({ children }, to) => memberOf(children[0], children.at(-1)?.text ?? '', to),
  method_invocation: ({ children, at }, to) => {
    const parts = children.filter(({ kind }) => kind !== 'type_arguments')
    const [args, word] = [to.values(parts.at(-1)?.children), parts.at(-2)?.text ?? '']
    const callee = parts.length > 2 ? memberOf(parts[0], word, to) : name(overloadOf(word, args.length, to.state))
    const plain = call(callee, args, at)
    return frameworkCall(plain, to.state) ?? plainCall(plain) ?? plain
  },
  method_reference: ({ children: [of, method], at }, to) =>
    lambda([], [returns(call(method ? memberOf(of, method.text, to) : typeOf(of), [], at), at)]),
  object_creation_expression: (node, to) => {
    const body = node.child('class_body')
    const overrides = body ? [record(membersOf(to.runAll(body.children)))] : []
    return call(typeOf(node.field('type')), [...to.values(node.field('arguments')?.children), ...overrides], node.at)
  },
  lambda_expression: (node, to) => {
    const [given, body] = node.children
    const parameters = given?.kind === 'identifier' ? [name(given.text)] : parametersOf(given)
    if (body?.kind === 'block') return lambda(parameters, to.run(body))
    const value = to.value(body)
    const effects = performed(value, body?.at ?? node.at, to.state)
    return lambda(parameters, effects[0]?.kind === 'do' ? [returns(value, node.at)] : effects)
  },
  unary_expression: (node, to) => operation(node.textOf('operator'), to.field(node, 'operand')),
  binary_expression: (node, to) => {
    const [left = NOTHING, right = NOTHING] = to.values(node.children)
    return typedBinary(node.textOf('operator'), left, right)
  },
  ternary_expression: (node, to) => operation('?:', ...to.values(node.children)),
  instanceof_expression: ({ children: [value, type] }, to) => operation('instanceof', to.value(value), typeOf(type)),
  assignment_expression: (node, to) => {
    const [[target = NOTHING, value = NOTHING], operator] = [to.values(node.children), node.textOf('operator')]
    return assign(target, operator === '=' ? value : operation(operator.slice(0, -1), target, value))
  },
  update_expression: (node, to) => {
    const target = to.value(node.children[0])
    return assign(target, operation(node.text.includes('++') ? '+' : '-', target, literal(1)))
  },
  switch_expression: (node, to) => call(lambda([], to.run(node)), [], node.at),
}

function memberOf(owner: Syntax | undefined, key: string, to: Java): Expression {
  return owner?.kind === 'this' && to.state.isInTests ? name(key) : member(to.value(owner), key)
}

export function parametersOf(node: Syntax | undefined): Target[] {
  return (node?.children ?? []).map((parameter) => {
    if (parameter.kind === 'spread_parameter') return operation('spread', name(parameter.children.at(-1)?.text ?? ''))
    return name(parameter.kind === 'identifier' ? parameter.text : parameter.textOf('name'))
  })
}

/** Without its quotes and the indentation that its lines share. */
function textBlock(text: string): string {
  const lines = text.slice(3, -3).split('\n').slice(1)
  const counted = lines.filter((line, at) => line.trim() !== '' || at === lines.length - 1)
  const indent = counted.reduce((least, line) => Math.min(least, line.length - line.trimStart().length), Infinity)
  return lines.map((line) => line.slice(indent).trimEnd()).join('\n')
}
