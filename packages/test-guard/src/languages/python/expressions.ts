import type { Expression, Target } from '../../program/form.js'
import {
  alike,
  allOf,
  assign,
  call,
  FALSE,
  index,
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
  returns,
  textIn,
  TRUE,
} from '../../program/build.js'
import { equal, matcher } from '../tree-sitter/claims.js'
import { numberFrom, printf, unescape } from '../tree-sitter/literals.js'
import type { ExpressionTable } from '../tree-sitter/lowering.js'
import type { Syntax } from '../tree-sitter/parse.js'
import { frameworkCall } from './assertions.js'
import { attribute, plainCall } from './library.js'
import { type Python, qualified, type State } from './state.js'

type Lower = ExpressionTable<State>[string]

export const EXPRESSIONS: ExpressionTable<State> = {
  identifier: ({ text }, to) => orWildcard(name(text), to),
  true: () => TRUE,
  false: () => FALSE,
  none: () => NULL,
  ...alike<Lower>('integer float', ({ text }) => numberFrom(text)),
  string,
  concatenated_string: (node, to) => {
    const parts = to.values(node.children)
    const texts = parts.map(textIn)
    return texts.includes(undefined) ? operation('concat', ...parts) : literal(texts.join(''))
  },
  ...alike<Lower>('parenthesized_expression as_pattern_target', (node, to) => to.value(node.children[0])),
  ...alike<Lower>('list tuple set expression_list pattern_list tuple_pattern list_pattern', (node, to) =>
    list(to.values(node.children)),
  ),
  ...alike<Lower>('list_splat list_splat_pattern dictionary_splat dictionary_splat_pattern', (node, to) =>
    operation('spread', to.value(node.children[0])),
  ),
  dictionary: (node, to) => ({
    kind: 'record',
    fields: node.children.map(({ kind, children: [key, value] }) =>
      kind === 'pair' ? { key: to.value(key), value: to.value(value) } : { value: to.value(key) },
    ),
  }),
  attribute: ({ children: [object, key] }, to) => {
    const [of, word] = [to.value(object), key?.text ?? '']
    const isOwn = !isOfCase(word) || to.state.overridden.has(word)
    return to.state.place === 'test method' && of.kind === 'name' && /^(self|cls)$/.test(of.name) && isOwn
      ? name(`self.${word}`)
      : orWildcard(attribute(of, word), to)
  },
  subscript: ({ children: [object, ...keys] }, to) => {
    const [of, [key]] = [to.value(object), keys]
    return key?.kind === 'slice' ? slice(of, key, to) : index(of, to.tuple(keys))
  },
  call: ({ children: [target, given], at }, to) => {
    const args = given?.kind === 'argument_list' ? to.values(given.children) : [to.value(given)]
    const plain = call(to.value(target), args, at)
    // A set may be smaller than it is written, which is what such a check is about.
    if (target?.text === 'len' && given?.children[0]?.kind === 'set')
      return member(call(name('set'), args, at), 'length')
    return frameworkCall(plain, to.state) ?? plainCall(plain, to.state) ?? plain
  },
  keyword_argument: ({ children: [key, value] }, to) => ({
    kind: 'named',
    name: key?.text ?? '',
    value: to.value(value),
  }),
  not_operator: (node, to) => not(to.value(node.children[0])),
  unary_operator: (node, to) => operation(node.textOf('operator'), to.field(node, 'argument')),
  boolean_operator: (node, to) =>
    operation(node.textOf('operator') === 'and' ? '&&' : '||', ...to.values(node.children)),
  binary_operator: (node, to) => {
    const [operator, [left = NOTHING, right = NOTHING]] = [node.textOf('operator'), to.values(node.children)]
    const text = operator === '%' ? printf(textIn(left), right.kind === 'list' ? right.items : [right]) : undefined
    return text ?? operation(operator, left, right)
  },
  comparison_operator: (node, to) => {
    const operands = to.values(node.children)
    const operators = node.fields('operators').map(({ kind }) => kind)
    return allOf(operators.map((one, at) => compare(one, operands[at] ?? NOTHING, operands[at + 1] ?? NOTHING)))
  },
  conditional_expression: ({ children: [then, condition, otherwise] }, to) =>
    operation('?:', to.value(condition), to.value(then), to.value(otherwise)),
  named_expression: (node, to) => assign(to.field(node, 'name'), to.field(node, 'value')),
  lambda: (node, to) => lambda(parametersOf(node.field('parameters'), to), [returns(to.field(node, 'body'), node.at)]),
  await: (node, to) => operation('await', to.value(node.children[0])),
  yield: (node, to) => operation('yield', ...to.values(node.children)),
  ...alike<Lower>('list_comprehension generator_expression', comprehension),
  set_comprehension: (node, to) => call(name('set'), [comprehension(node, to)], node.at),
  dictionary_comprehension: (node, to) => call(name('dict'), [comprehension(node, to)], node.at),
}

/** A method that the test case gets from unittest. */
const isOfCase = (word: string): boolean =>
  /^(fail|skipTest|subTest|assert_|assert(Not)?(Almost|List|Dict|Tuple|Set|Sequence|MultiLine|Count|Items|Greater|Less)?Equals?|assert(True|False|Is(Not)?(None)?|(Not)?(In|IsInstance|Regex)|Greater|Less|(Raises|Warns)(Regexp?)?|RegexpMatches|Logs|(Starts|Ends)With))$/.test(
    word,
  )

const orWildcard = (value: Expression, { state }: Python): Expression =>
  lastName(value) === 'ANY' && qualified(value, state) === 'mock.ANY' ? matcher('anything') : value

function compare(operator: string, left: Expression, right: Expression): Expression {
  const isTypeOf = left.kind === 'call' && left.callee.kind === 'name' && left.callee.name === 'type'
  // Linters have `x == True` written as `x`. Who means the very value writes `is`.
  const isTruthTest = operator === '==' && right.kind === 'literal' && typeof right.value === 'boolean'
  if (isTruthTest) return right.value ? left : not(left)
  const same = isTypeOf ? operation('instanceof', left.args[0] ?? NOTHING, right) : equal(left, right)
  if (operator === '==' || operator === 'is') return same
  if (operator === '!=' || operator === 'is not') return not(same)
  return operator === 'not in' ? not(operation('in', left, right)) : operation(operator, left, right)
}

function string(node: Syntax, to: Python): Expression {
  const { text } = node
  const [opening = '', prefix = '', quote = ''] = /^(\w*)("""|'''|["'`])/.exec(text) ?? []
  const read = (part: string): string => (/r/i.test(prefix) ? part : unescape(part))
  if (!/[ft]/i.test(prefix)) return literal(read(text.slice(opening.length, -quote.length)))
  const parts = node.children.slice(1, -1).map((part) => {
    if (part.kind !== 'interpolation') return literal(read(part.text).replace(/([{}])\1/g, '$1'))
    const [value, ...format] = part.children
    return format.length > 0 ? operation('format', ...to.values(part.children)) : to.value(value)
  })
  return operation('concat', ...parts)
}

function slice(of: Expression, node: Syntax, to: Python): Expression {
  const bounds: Expression[] = [NOTHING]
  for (const token of node.tokens) {
    if (token.kind === ':') bounds.push(NOTHING)
    else bounds[bounds.length - 1] = to.value(token)
  }
  return operation(bounds.length > 2 ? 'stride' : 'slice', of, ...bounds)
}

/** As calls of `filter`, `map` and `flatMap`, which the evaluator unrolls over a known list. */
function comprehension({ children: [body, ...clauses], at }: Syntax, to: Python): Expression {
  const apply = (items: Expression, method: string, target: Target, result: Expression): Expression =>
    call(member(items, method), [lambda([target], [returns(result, at)])], at)
  const loops: { target: Target; items: Expression }[] = []
  for (const clause of clauses) {
    const loop = loops.at(-1)
    if (clause.kind === 'for_in_clause')
      loops.push({ target: to.field(clause, 'left'), items: to.field(clause, 'right') })
    else if (loop) loop.items = apply(loop.items, 'filter', loop.target, to.value(clause.children[0]))
  }
  return loops.reduceRight(
    (result, { target, items }, position) =>
      apply(items, position === loops.length - 1 ? 'map' : 'flatMap', target, result),
    body?.kind === 'pair' ? list(to.values(body.children)) : to.value(body),
  )
}

export function parametersOf(node: Syntax | undefined, to: Python): Target[] {
  return (node?.children ?? []).flatMap((parameter) => {
    if (parameter.kind.endsWith('separator')) return []
    if (parameter.kind === 'typed_parameter') return to.value(parameter.children[0])
    if (!parameter.kind.endsWith('default_parameter')) return to.value(parameter)
    return operation('default', to.field(parameter, 'name'), to.field(parameter, 'value'))
  })
}
