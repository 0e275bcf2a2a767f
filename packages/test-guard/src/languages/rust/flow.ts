// Blocks, `if` and `match`, which are expressions in Rust and statements in the neutral form.
import type { Block, Expression, FunctionExpression } from '../../program/form.js'
import {
  allOf,
  type Arm,
  assign,
  branch,
  call,
  chain,
  declare,
  inPlace,
  lambda,
  name,
  not,
  operation,
  perform,
  returns,
  scoped,
  statementsIn,
} from '../../program/build.js'
import { defer, type LateReader } from '../tree-sitter/defer.js'
import type { Syntax } from '../tree-sitter/parse.js'
import { attributed, isForTests, marksOf, UNDER_TEST } from './attributes.js'
import { pathOf } from './library.js'
import { type Match, matchOf, merged, targetOf } from './patterns.js'
import type { Rust, Sink } from './state.js'

export const RETURN: Sink = (value, at) => [returns(value, at)]
const IS_STATEMENT =
  /_(statement|declaration|item|definition)$|^(return|break|continue|for|while|loop|assignment)_expression$/
const HAS_BRANCHES = /^(block|unsafe_block|if_expression|match_expression)$/

/** Runs a node, and hands its value to `sink` if there is one. */
export function flow(node: Syntax | undefined, to: Rust, sink?: Sink): Block {
  if (node === undefined) return []
  switch (node.kind) {
    case 'block':
      return sequence(node.children, to, sink)
    case 'else_clause':
    case 'unsafe_block':
      return flow(node.children[0], to, sink)
    case 'if_expression': {
      const { conditions, bindings } = conditionOf(node.field('condition'), to)
      const then = [...bindings, ...flow(node.field('consequence'), to, sink)]
      return [branch(allOf(conditions), then, flow(node.field('alternative'), to, sink), node.at)]
    }
    case 'match_expression':
      return match(node, to, sink)
    case 'expression_statement':
      if (sink && !node.text.endsWith(';')) return flow(node.children[0], to, sink)
  }
  if (sink === undefined || IS_STATEMENT.test(node.kind)) return to.run(node)
  const value = to.value(node)
  const isEffect = node.kind === 'macro_invocation' && statementsIn(value) !== undefined
  return isEffect ? perform(value, node.at) : sink(value, node.at)
}

export function sequence(nodes: readonly Syntax[], to: Rust, sink?: Sink): Block {
  return attributed(nodes).flatMap(([node, attributes], position, all) => {
    const body = flow(node, to, position === all.length - 1 ? sink : undefined)
    const conditions = marksOf(attributes).flatMap(({ when }) => (when ? not(when) : []))
    if (attributes.some(isForTests)) conditions.push(UNDER_TEST)
    if (conditions.length > 0 && !/let_declaration|_item|use_/.test(node.kind))
      return branch(allOf(conditions), body, [], node.at)
    return node.kind === 'block' ? scoped(body, node.at) : body
  })
}

export function conditionOf(node: Syntax | undefined, to: Rust): Match {
  if (node?.kind === 'let_condition') return matchOf(to.field(node, 'value'), node.field('pattern'), to)
  if (node?.kind !== 'let_chain') return { conditions: [to.value(node)], bindings: [] }
  return merged(node.children.map((part) => conditionOf(part, to)))
}

function match(node: Syntax, to: Rust, sink: Sink | undefined): Block {
  const [start, subject] = held(to.field(node, 'value'), node)
  const arms = (node.field('body')?.children ?? []).map((arm, position, all): Arm => {
    const head = arm.field('pattern')
    const { conditions, bindings } = matchOf(subject, head?.tokens[0], to)
    const guard = head?.field('condition')
    const condition = allOf([...conditions, ...(guard ? [inPlace(bindings, arm.at, to.value(guard))] : [])])
    // A match is exhaustive, so its last arm takes what is left.
    const isLast = position === all.length - 1
    return [isLast ? undefined : condition, [...bindings, ...flow(arm.field('value'), to, sink)], arm.at]
  })
  return [scoped([...start, ...chain(arms)], node.at)]
}

/** Puts a value in a variable, so that patterns do not repeat it. */
function held(value: Expression, { at }: Syntax): readonly [start: Block, subject: Expression] {
  return value.kind === 'name' ? [[], value] : [[declare(name('it'), value, at)], name('it')]
}

export function letDeclaration(node: Syntax, to: Rust): Block {
  const [pattern, source, alternative] = [node.field('pattern'), node.field('value'), node.field('alternative')]
  const [target, { at }] = [targetOf(pattern, to), node]
  if (source === undefined) return [declare(target, undefined, at)]
  if (alternative) {
    const { conditions, bindings } = matchOf(to.value(source), pattern, to)
    return [branch(not(allOf(conditions)), flow(alternative, to), [], at), ...bindings]
  }
  // A way out of the function would not get past the function that stands for a block.
  if (HAS_BRANCHES.test(source.kind) && /\b(return|break|continue)\b/.test(source.text)) {
    const result = name('it ')
    const body = flow(source, to, (value, place) => perform(assign(result, value), place))
    return [declare(result, undefined, at), scoped(body, at), declare(target, result, at)]
  }
  const value = to.value(source)
  if (pattern?.kind === '_') return perform(value, at)
  const isCopy = value.kind === 'name' || (value.kind === 'literal' && source.text.endsWith('.into()'))
  if (isCopy && source.kind === 'call_expression' && !/^(Some|Ok)\(/.test(source.text)) {
    return [declare(target, operation('copy', value), at)]
  }
  const isBorrowable = node.child('mutable_specifier') !== undefined && value.kind === 'literal'
  return [declare(target, isBorrowable ? operation('mutable', value) : value, at)]
}

export function functionOf(node: Syntax, to: Rust): FunctionExpression {
  const given = node.field('parameters')
  const nodes =
    node.kind === 'closure_expression'
      ? given?.tokens.filter(({ kind }) => kind !== '|' && kind !== ',')
      : given?.children
  const parameters = (nodes ?? []).filter(({ kind }) => kind !== 'attribute_item').map((one) => targetOf(one, to))
  const deferred = node.kind === 'function_item' ? defer(node, { parameters }, readerOf(to)) : undefined
  return deferred ?? lambda(parameters, flow(node.field('body'), to, RETURN))
}

function readerOf(outer: Rust): LateReader {
  const state = { ...outer.state, uses: new Map(outer.state.uses), macros: new Map(outer.state.macros) }
  return {
    grammar: 'rust',
    context: [...state.uses.values(), ...state.macros.keys()].join(' '),
    separator: '::',
    importStatement: /(?:^|[;{}\]/])\s{0,200}use\b/m,
    mentionsOf(segments): Expression[] {
      // A macro is found by its last name, and each of its rules after the first by its number of arguments too.
      const title = segments.at(-1) ?? ''
      const rules = state.macros.get(title)?.counts.map((count) => name(`${title}/${count}`)) ?? []
      return [...(segments.length > 1 ? [pathOf(segments, state)] : []), name(title), ...rules]
    },
    lowerBody: (body) =>
      flow(body, outer.with({ ...state, uses: new Map(state.uses), macros: new Map(state.macros) }), RETURN),
  }
}

/** As a function that is called at once. */
export const blockValue = (node: Syntax, to: Rust): Expression => call(lambda([], flow(node, to, RETURN)), [], node.at)
