import type { Block, Handler } from '../../program/form.js'
import {
  alike,
  anyOf,
  type Arm,
  asserts,
  branch,
  chain,
  declare,
  each,
  imported,
  lastName,
  list,
  member,
  membersOf,
  name,
  operation,
  perform,
  record,
  returns,
  scoped,
  TRUE,
} from '../../program/build.js'
import { countedLoop } from '../tree-sitter/loops.js'
import type { StatementTable } from '../tree-sitter/lowering.js'
import type { Syntax } from '../tree-sitter/parse.js'
import { performed } from './assertions.js'
import { classDeclaration, constructorDeclaration, methodDeclaration } from './classes.js'
import { typeOf } from './expressions.js'
import type { Java, State } from './state.js'

type Lower = StatementTable<State>[string]

export const STATEMENTS: StatementTable<State> = {
  ...alike<Lower>('program block constructor_body static_initializer finally_clause', (node, to) =>
    to.runAll(node.children),
  ),
  ...alike<Lower>('package_declaration annotation_type_declaration', () => []),
  ...alike<Lower>('class_declaration interface_declaration enum_declaration record_declaration', classDeclaration),
  ...alike<Lower>('constructor_declaration compact_constructor_declaration', constructorDeclaration),
  ...alike<Lower>('labeled_statement synchronized_statement', (node, to) => to.run(node.children.at(-1))),
  method_declaration: (node, to) => methodDeclaration(node, to),
  import_declaration: importOf,
  enum_constant: (node, to) => {
    const overrides = record(membersOf(to.runAll(node.field('body')?.children)))
    const value = operation('constant', ...to.values(node.field('arguments')?.children), overrides)
    return scoped([declare(name(node.textOf('name')), value, node.at)], node.at)
  },
  ...alike<Lower>('local_variable_declaration field_declaration constant_declaration', (node, to) =>
    node.fields('declarator').map((one) => {
      const value = one.field('value')
      // A field that is injected has no initialiser, and stays a name.
      const start = value
        ? to.value(value)
        : node.kind === 'field_declaration'
          ? operation('field', name(one.textOf('name')))
          : undefined
      return declare(name(one.textOf('name')), start, node.at)
    }),
  ),
  resource: (node, to) =>
    node.field('value') ? declare(name(node.textOf('name')), to.field(node, 'value'), node.at) : [],
  expression_statement: ({ children: [value], at }, to) =>
    value?.kind === 'switch_expression' ? to.run(value) : performed(to.value(value), at, to.state),
  explicit_constructor_invocation: (node, to) =>
    perform(
      { kind: 'call', callee: name('constructor'), args: to.values(node.field('arguments')?.children), at: node.at },
      node.at,
    ),
  assert_statement: (node, to) => asserts(to.value(node.children[0]), node.at),
  ...alike<Lower>('return_statement yield_statement', ({ children: [value], at }, to) =>
    returns(value && to.value(value), at),
  ),
  break_statement: ({ at }) => ({ kind: 'break', at }),
  continue_statement: ({ at }) => ({ kind: 'continue', at }),
  throw_statement: ({ children, at }, to) => {
    const value = to.value(children[0])
    const type = value.kind === 'call' ? lastName(value.callee) : ''
    if (/^(TestAborted|AssumptionViolated|Skip)Exception$/.test(type)) return { kind: 'skip', at }
    return /^Assertion(Failed)?Error$/.test(type) ? { kind: 'fail', at } : { kind: 'throw', value, at }
  },
  if_statement: ({ children: [condition, then, otherwise], at }, to) =>
    branch(to.value(condition), to.run(then), to.run(otherwise), at),
  ...alike<Lower>('while_statement do_statement', (node, to) => ({
    kind: 'while',
    condition: to.field(node, 'condition'),
    body: to.run(node.field('body')),
    at: node.at,
  })),
  for_statement: (node, to) => {
    const [start, condition] = [
      to.runAll(node.fields('init')),
      node.field('condition') ? to.field(node, 'condition') : TRUE,
    ]
    return countedLoop(start, condition, to.runAll(node.fields('update')), to.run(node.field('body')), node.at)
  },
  enhanced_for_statement: (node, to) =>
    each(name(node.textOf('name')), to.field(node, 'value'), to.run(node.field('body')), node.at),
  ...alike<Lower>('try_statement try_with_resources_statement', (node, to) => {
    const body = [...to.runAll(node.field('resources')?.children), ...to.run(node.field('body'))]
    const handlers = node.children.filter(({ kind }) => kind === 'catch_clause').map((one) => handlerOf(one, to))
    return { kind: 'try', body, handlers, cleanup: to.run(node.child('finally_clause')), at: node.at }
  }),
  switch_expression: (node, to) => {
    const subject = to.field(node, 'condition')
    const arms = (node.field('body')?.children ?? []).map(({ children, at }): Arm => {
      const labels = children.filter(({ kind }) => kind === 'switch_label')
      const values = labels.flatMap((label) => to.values(label.children))
      const body = to.runAll(children.slice(labels.length)).filter(({ kind }) => kind !== 'break')
      return [values.length > 0 ? anyOf(values.map((value) => operation('==', subject, value))) : undefined, body, at]
    })
    return chain(arms)
  },
}

function importOf(node: Syntax, { state }: Java): Block {
  const parts = node.children[0]?.text.split('.') ?? []
  const [{ at }, isStatic, last] = [node, /^import\s+static\b/.test(node.text), parts.at(-1) ?? '']
  if (node.child('asterisk')) return isStatic ? [{ kind: 'include', specifier: parts.join('/'), at }] : []
  if (!isStatic) {
    state.imports.set(`class ${last}`, parts.join('/'))
    return [declare(name(last), member(imported(parts.join('/')), last), at)]
  }
  const owner = parts.at(-2) ?? ''
  state.imports.set(last, owner)
  // `Shop.total` and a statically imported `total` are the same.
  const value = member(member(imported(parts.slice(0, -1).join('/')), owner), last)
  return [declare(name(last), value, at)]
}

function handlerOf(node: Syntax, to: Java): Handler {
  const parameter = node.child('catch_formal_parameter')
  const types = (parameter?.child('catch_type')?.children ?? []).map(typeOf)
  return {
    target: name(parameter?.textOf('name') ?? ''),
    type: types.length > 1 ? list(types) : types[0],
    sparesFailures: !types.some((type) =>
      /^(Throwable|Error|Assertion\w*Error|ComparisonFailure)$/.test(lastName(type)),
    ),
    body: to.run(node.field('body')),
  }
}
