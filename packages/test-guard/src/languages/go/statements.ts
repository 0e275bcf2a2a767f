import type { Block, Expression, Range, Statement } from '../../program/form.js'
import { namesIn } from '../../program/walk.js'
import {
  alike,
  anyOf,
  type Arm,
  assign,
  branch,
  call,
  chain,
  declare,
  each,
  lambda,
  list,
  literal,
  name,
  NOTHING,
  operation,
  perform,
  returns,
  scoped,
  TRUE,
} from '../../program/build.js'
import { typedEqual } from '../tree-sitter/claims.js'
import type { StatementTable } from '../tree-sitter/lowering.js'
import { countedLoop } from '../tree-sitter/loops.js'
import type { Syntax } from '../tree-sitter/parse.js'
import { setUpCheck } from './assertions.js'
import { zeroOf } from './composites.js'
import type { Go, State } from './state.js'

type Lower = StatementTable<State>[string]

/** Signs that a test waits for its goroutines. */
const WAITS = /<-|Wait\w*\(|Eventually|Sleep\(|\brange \w*(?:[cC]h|[dD]one|[rR]esults|[eE]rr)/

export const STATEMENTS: StatementTable<State> = {
  ...alike<Lower>(
    'block var_declaration var_spec_list const_declaration type_declaration expression_statement',
    (node, to) => to.runAll(node.children),
  ),
  ...alike<Lower>('empty_statement fallthrough_statement', () => []),
  statement_list: (node, to) => sequence(node.children, to),
  labeled_statement: (node, to) => to.run(node.children[1]),
  ...alike<Lower>('type_spec type_alias', (node, { state }) => {
    const type = node.field('type')
    if (type) state.types.set(node.textOf('name'), type)
    return []
  }),
  ...alike<Lower>('var_spec const_spec', (node, to) => {
    const [names, value] = [node.fields('name').filter(({ kind }) => kind === 'identifier'), node.field('value')]
    if (value) return declared(to.tuple(names), to.value(value), node.at, to)
    return names.map((one) => declared(name(one.text), zeroOf(node.field('type')), node.at, to))
  }),
  short_var_declaration: ({ children: [left, right], at }, to) => declared(to.value(left), to.value(right), at, to),
  assignment_statement: (node, to) => {
    const [[target = NOTHING, value = NOTHING], operator] = [to.values(node.children), node.textOf('operator')]
    if (target.kind === 'name' && target.name === '_') return perform(value, node.at)
    note(target, value, to)
    return perform(assign(target, operator === '=' ? value : operation(operator.slice(0, -1), target, value)), node.at)
  },
  ...alike<Lower>('inc_statement dec_statement', ({ kind, children, at }, to) => {
    const target = to.value(children[0])
    return perform(assign(target, operation(kind === 'inc_statement' ? '+' : '-', target, literal(1))), at)
  }),
  return_statement: ({ children: [value], at }, to) => returns(value && to.value(value), at),
  break_statement: ({ at }) => ({ kind: 'break', at }),
  continue_statement: ({ at }) => ({ kind: 'continue', at }),
  defer_statement: ({ children, at }, to) => ({
    kind: 'hook',
    when: 'after',
    run: lambda([], to.runAll(children)),
    at,
  }),
  go_statement: ({ children, at, text }, to) => {
    const started = call(name('go'), [lambda([], to.runAll(children))], at)
    const rest = to.state.test?.replace(text, '')
    return perform(rest === undefined || WAITS.test(rest) ? started : operation('detached', started), at)
  },
  if_statement: (node, to) =>
    initialized(node, to, () => {
      const [condition, then] = [to.field(node, 'condition'), to.run(node.field('consequence'))]
      const setUp = setUpCheck(condition, then, node.at, to.state)
      const otherwise = to.run(node.field('alternative'))
      return setUp ? [...setUp, ...otherwise] : [branch(condition, then, otherwise, node.at)]
    }),
  for_statement: loop,
  expression_switch_statement: (node, to) =>
    initialized(node, to, () => {
      const subject = node.field('value') ? to.field(node, 'value') : TRUE
      return cases(node, to, (arm) =>
        anyOf(to.values(arm.field('value')?.children).map((one) => typedEqual(subject, one))),
      )
    }),
  type_switch_statement: (node, to) =>
    initialized(node, to, () => {
      const [subject, alias] = [to.field(node, 'value'), node.field('alias')]
      const arms = cases(node, to, (arm) => operation('instanceof', subject, to.tuple(arm.fields('type'))))
      return alias ? [scoped([declare(to.value(alias), subject, node.at), ...arms], node.at)] : arms
    }),
  select_statement: (node, to) =>
    cases(node, to, (arm) => {
      const event = arm.field('communication')
      // How long a test waits is no part of what it checks.
      if (/time\.After|imeout|imer\.C|eadline/.test(event?.text ?? '')) return operation('timeout')
      return operation('ready', to.value(event?.field('right') ?? event))
    }),
}

function note(target: Expression, value: Expression, { state }: Go): void {
  for (const variable of namesIn(target)) state.values.set(variable, value)
}

function declared(target: Expression, value: Expression, at: Range, to: Go): Statement {
  note(target, value, to)
  const isExposed = target.kind === 'name' && value.kind === 'literal' && to.state.exposed.has(target.name)
  return declare(target, isExposed ? operation('addressed', value) : value, at)
}

/** A deferred `recover` sees what the rest of its function panics with. */
function sequence(nodes: readonly Syntax[], to: Go): Block {
  const position = nodes.findIndex((node) => node.kind === 'defer_statement' && node.text.includes('recover()'))
  const deferred = nodes[position]
  if (deferred === undefined) return to.runAll(nodes)
  const [earlier, rest] = [to.runAll(nodes.slice(0, position)), to.runAll(nodes.slice(position + 1))]
  const recovered = declare(name('recover()'), operation('thrown', lambda([], rest)), deferred.at)
  return [...earlier, recovered, ...to.runAll(deferred.children)]
}

function initialized(node: Syntax, to: Go, read: () => Block): Block {
  const start = to.run(node.field('initializer'))
  return start.length > 0 ? [scoped([...start, ...read()], node.at)] : read()
}

function cases(node: Syntax, to: Go, conditionOf: (arm: Syntax) => Expression): Block {
  const arms = node.children.filter(({ kind }) => kind.endsWith('_case'))
  return chain(
    arms.map((arm): Arm => {
      const received = arm.child('receive_statement')
      const binding = received?.field('left')
        ? [declare(to.field(received, 'left'), to.field(received, 'right'), arm.at)]
        : []
      const body = to.run(arm.child('statement_list')).filter(({ kind }) => kind !== 'break')
      return [arm.kind === 'default_case' ? undefined : conditionOf(arm), [...binding, ...body], arm.at]
    }),
  )
}

function loop({ children, at }: Syntax, to: Go): Block {
  const clause = children.length > 1 ? children[0] : undefined
  const body = (): Block => to.run(children.at(-1))
  if (clause?.kind === 'for_clause') {
    const condition = clause.field('condition') ? to.field(clause, 'condition') : TRUE
    return countedLoop(to.run(clause.field('initializer')), condition, to.run(clause.field('update')), body(), at)
  }
  if (clause?.kind !== 'range_clause')
    return [{ kind: 'while', condition: clause ? to.value(clause) : TRUE, body: body(), at }]
  const [[key = name('_'), value = name('_')], over] = [
    to.values(clause.field('left')?.children),
    to.field(clause, 'right'),
  ]
  if (over.kind === 'literal' && typeof over.value === 'number')
    return [each(key, operation('range', literal(0), over), body(), at)]
  return [each(list([key, value]), operation('entries', over), body(), at)]
}
