import type { Block, Expression, Handler, Range, Statement } from '../../program/form.js'
import { namesIn } from '../../program/walk.js'
import {
  alike,
  allOf,
  type Arm,
  assign,
  branch,
  chain,
  declare,
  each,
  explained,
  holds,
  imported,
  lastName,
  member,
  name,
  NOTHING,
  operation,
  perform,
  returns,
} from '../../program/build.js'
import type { StatementTable } from '../tree-sitter/lowering.js'
import type { Syntax } from '../tree-sitter/parse.js'
import { assertion, catchesFailures, within } from './assertions.js'
import { classDefinition, functionOf, specifierOf } from './definitions.js'
import type { Python, State } from './state.js'

type Lower = StatementTable<State>[string]

export const STATEMENTS: StatementTable<State> = {
  ...alike<Lower>('module block', (node, to) => to.runAll(node.children)),
  ...alike<Lower>('else_clause finally_clause', (node, to) => to.run(node.children[0])),
  ...alike<Lower>('pass_statement future_import_statement type_alias_statement string ellipsis', () => []),
  expression_statement: (node, to) => to.runAll(node.children),
  assignment,
  augmented_assignment: (node, to) => {
    const target = to.field(node, 'left')
    const value = operation(node.textOf('operator').slice(0, -1), target, to.field(node, 'right'))
    return perform(assign(target, value), node.at)
  },
  ...alike<Lower>('global_statement nonlocal_statement', (node, to) => {
    for (const { text } of node.children) to.state.outer.add(text)
    return []
  }),
  assert_statement: ({ children: [claim, message], at }, to) => [
    assertion(to.value(claim), at),
    ...explained(to.value(message), at),
  ],
  return_statement: (node, to) => returns(node.children[0] && to.value(node.children[0]), node.at),
  break_statement: ({ at }) => ({ kind: 'break', at }),
  continue_statement: ({ at }) => ({ kind: 'continue', at }),
  raise_statement: ({ children: [raised], at }, to) => {
    const value = raised && to.value(raised)
    const type = lastName(value?.kind === 'call' ? value.callee : value)
    return type === 'AssertionError'
      ? { kind: 'fail', at }
      : type === 'SkipTest'
        ? { kind: 'skip', at }
        : { kind: 'throw', value, at }
  },
  if_statement: (node, to) =>
    chain(
      [node, ...node.fields('alternative')].map((arm): Arm => {
        if (arm.kind === 'else_clause') return [undefined, to.run(arm), arm.at]
        return [to.field(arm, 'condition'), to.run(arm.field('consequence')), arm.at]
      }),
    ),
  for_statement: (node, to) => {
    const loop = each(to.field(node, 'left'), to.field(node, 'right'), to.run(node.field('body')), node.at)
    return [loop, ...afterLoop(node, to)]
  },
  while_statement: (node, to) => [
    { kind: 'while', condition: to.field(node, 'condition'), body: to.run(node.field('body')), at: node.at },
    ...afterLoop(node, to),
  ],
  match_statement: (node, to) => {
    const subject = to.tuple(node.fields('subject'))
    const arms = (node.field('body')?.children ?? []).map((arm): Arm => {
      const tests = arm.children.slice(0, -1).map((part) => operation('case', subject, to.value(part)))
      return [/^case\s+_\s*:/.test(arm.text) ? undefined : allOf(tests), to.run(arm.field('consequence')), arm.at]
    })
    return chain(arms)
  },
  try_statement: (node, to) => {
    const body = [...to.run(node.field('body')), ...to.run(node.child('else_clause'))]
    const handlers = node.children.filter(({ kind }) => kind.startsWith('except')).map((one) => handlerOf(one, to))
    const attempt = withoutLateFailure(body, node.child('else_clause')?.at, handlers)
    return { kind: 'try', ...attempt, cleanup: to.run(node.child('finally_clause')), at: node.at }
  },
  with_statement: (node, to) => {
    const items = (node.child('with_clause')?.children ?? []).map((item) => aliased(item.children[0], to))
    for (const [context, target] of items) {
      if (context.kind === 'call' && /raises/i.test(lastName(context.callee))) to.state.errors.add(lastName(target))
    }
    const body = to.run(node.field('body'))
    return items.reduceRight((inner, [context, target]) => within(context, target, inner, node.at, to.state), body)
  },
  function_definition: (node, to) => functionOf(node, [], to),
  class_definition: (node, to) => classDefinition(node, [], to),
  decorated_definition: ({ children }, to) => {
    const decorators = children.slice(0, -1).map((one) => ({ value: to.value(one.children[0]), at: one.at }))
    const definition = children.at(-1)
    if (definition === undefined) return []
    return (definition.kind === 'class_definition' ? classDefinition : functionOf)(definition, decorators, to)
  },
  import_statement: (node, to) =>
    node.children.map((item) => {
      const path = item.kind === 'aliased_import' ? item.textOf('name') : (item.text.split('.')[0] ?? '')
      return bindImport(item.textOf('alias') || path, path, imported(specifierOf(path)), node.at, to)
    }),
  import_from_statement: ({ children: [source, ...items], at }, to) => {
    const module = source?.text ?? ''
    return items.map((item): Statement => {
      if (item.kind === 'wildcard_import') return { kind: 'include', specifier: specifierOf(module), at }
      const key = item.kind === 'aliased_import' ? item.textOf('name') : item.text
      const path = module.endsWith('.') ? module + key : `${module}.${key}`
      return bindImport(item.textOf('alias') || key, path, member(imported(specifierOf(module)), key), at, to)
    })
  },
}

function bindImport(local: string, path: string, value: Expression, at: Range, { state }: Python): Statement {
  state.imports.set(local, path)
  return declare(name(local), value, at)
}

function assignment(node: Syntax, to: Python): Block {
  const { state } = to
  const [left, right] = [to.field(node, 'left'), node.field('right')]
  if (right === undefined) return state.place === 'class' ? [declare(left, undefined, node.at)] : []
  const [earlier, value] =
    right.kind === 'assignment' ? [to.run(right), to.field(right, 'left')] : [[], to.value(right)]
  const isShared = (variable: string): boolean => state.outer.has(variable) || variable.startsWith('self.')
  const isPlace = holds([left], ({ kind }) => kind === 'member' || kind === 'index') || namesIn(left).some(isShared)
  if (isPlace) return [...earlier, ...perform(assign(left, value), node.at)]
  if (left.kind === 'name' && (state.place === 'module' || state.place === 'test class'))
    state.values.set(left.name, value)
  const attribute =
    left.kind === 'name' && state.place === 'test class' ? [declare(name(`self.${left.name}`), left, node.at)] : []
  const isExact = left.kind === 'list' && left.items.every(({ kind }) => kind !== 'operation')
  return [
    ...earlier,
    { kind: 'let', target: left, value, length: isExact ? left.items.length : undefined, at: node.at },
    ...(/^(pytestmark|__test__)$/.test(lastName(left)) ? [] : attribute),
  ]
}

/** A loop's `else` runs unless it breaks. */
function afterLoop(node: Syntax, to: Python): Block {
  const body = to.run(node.field('alternative'))
  const isExhausted = operation('exhausted', to.value(node.field('right') ?? node.field('condition')))
  return body.length > 0 ? [branch(isExhausted, body, [], node.at)] : []
}

function aliased(node: Syntax | undefined, to: Python): readonly [value: Expression, target?: Expression] {
  if (node?.kind !== 'as_pattern') return [node ? to.value(node) : NOTHING]
  return [to.value(node.children[0]), to.value(node.children[1])]
}

function handlerOf({ children }: Syntax, to: Python): Handler {
  const [caught, alias] = children.slice(0, -1)
  const [type, target = alias && to.value(alias)] = caught ? aliased(caught, to) : []
  if (target) to.state.errors.add(lastName(target))
  return { target, type, sparesFailures: !catchesFailures(type), body: to.run(children.at(-1)) }
}

/** Handlers do not catch what fails in the `else` block. */
function withoutLateFailure(
  body: Block,
  late: Range | undefined,
  handlers: readonly Handler[],
): { body: Block; handlers: readonly Handler[] } {
  const isCheck = (one: Statement): boolean => holds([one], ({ kind }) => kind === 'assert' || kind === 'fail')
  const areAllLate = late !== undefined && body.filter(isCheck).every(({ at }) => at[0] >= late[0])
  return { body, handlers: areAllLate ? handlers.map((handler) => ({ ...handler, sparesFailures: true })) : handlers }
}
