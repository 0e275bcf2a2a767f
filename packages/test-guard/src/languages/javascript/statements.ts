import type { SourceFile } from '@jidoka/core'
import { parseScript } from '@jidoka/syntax/javascript'
import type * as Oxc from 'oxc-parser'
import { anyOf, chain, literal, name, operation } from '../../program/build.js'
import type { Expression, Program, Range, Statement } from '../../program/form.js'
import { lowerExpression, type Lowering, MAX_DEPTH, verbatim } from './expressions.js'
import { expectedTypeErrors } from './type-errors.js'

export function lower(file: SourceFile): Program {
  const parsed = parseScript(file)
  const typeErrorsIn = expectedTypeErrors(file.text, () => parsed.comments)
  const context: Lowering = {
    text: file.text,
    depth: 0,
    block(nodes) {
      context.depth += 1
      const statements = nodes.flatMap((node) => [...lowerStatement(node, context), ...typeErrorsIn(node)])
      context.depth -= 1
      return statements
    },
  }
  const { body } = parsed.program
  const isImport = (node: Oxc.Node): boolean => node.type === 'ImportDeclaration'
  return { body: context.block([...body.filter(isImport), ...body.filter((node) => !isImport(node))]) }
}

function lowerStatement(node: Oxc.Node, context: Lowering): Statement[] {
  const at: Range = [node.start, node.end]
  if (context.depth > MAX_DEPTH) return [{ kind: 'assert', claim: verbatim(node, context), at }]
  const value = (child: Oxc.Node | null | undefined): Expression => lowerExpression(child, context)
  const block = (child: Oxc.Node | null | undefined): Statement[] =>
    context.block(child?.type === 'BlockStatement' ? child.body : child ? [child] : [])
  switch (node.type) {
    case 'ExpressionStatement':
      return node.directive
        ? []
        : [commonJsExport(node.expression, context) ?? { kind: 'do', value: value(node.expression), at }]
    case 'VariableDeclaration':
      return node.declarations.map(({ id, init }) => ({
        kind: 'let',
        target: value(id),
        value: withoutAwait(value(init)),
        at,
      }))
    case 'FunctionDeclaration':
    case 'ClassDeclaration':
      return [{ kind: 'let', target: name(node.id?.name ?? 'default'), value: value(node), at }]
    case 'TSEnumDeclaration': {
      const fields = node.body.members.map(({ id, initializer }, position) => ({
        key: 'name' in id ? literal(id.name) : value(id),
        value: initializer ? value(initializer) : literal(position),
      }))
      return [{ kind: 'let', target: name(node.id.name), value: { kind: 'record', fields }, at }]
    }
    case 'BlockStatement':
      return [{ kind: 'block', body: block(node), at }]
    case 'TSModuleDeclaration':
      return node.body && !node.declare ? [{ kind: 'block', body: context.block(node.body.body), at }] : []
    case 'LabeledStatement':
      return block(node.body)
    case 'IfStatement':
      if (context.text.slice(node.test.start, node.test.end) === 'import.meta.vitest')
        return [{ kind: 'suite', title: '', marks: [], body: block(node.consequent), at }]
      return [
        { kind: 'if', condition: value(node.test), then: block(node.consequent), otherwise: block(node.alternate), at },
      ]
    case 'SwitchStatement':
      return lowerSwitch(node, context)
    case 'ForOfStatement':
    case 'ForInStatement': {
      const target = value(node.left.type === 'VariableDeclaration' ? node.left.declarations[0]?.id : node.left)
      const [over, body] = [value(node.right), block(node.body)]
      if (node.type === 'ForOfStatement') return [{ kind: 'each', target, over, body, at }]
      return [{ kind: 'each', target: { kind: 'list', items: [target] }, over: operation('entries', over), body, at }]
    }
    case 'ForStatement':
      return [lowerFor(node, block(node.body), context)]
    case 'WhileStatement':
      return [{ kind: 'while', condition: value(node.test), body: block(node.body), at }]
    case 'DoWhileStatement':
      return [{ kind: 'while', condition: operation('again', value(node.test)), body: block(node.body), at }]
    case 'TryStatement': {
      const handlers = node.handler ? [{ target: value(node.handler.param), body: block(node.handler.body) }] : []
      return [{ kind: 'try', body: block(node.block), handlers, cleanup: block(node.finalizer), at }]
    }
    case 'ReturnStatement':
      return [{ kind: 'return', value: value(node.argument), at }]
    case 'ThrowStatement':
      return [{ kind: 'throw', value: value(node.argument), at }]
    case 'BreakStatement':
      return [{ kind: 'break', at }]
    case 'ContinueStatement':
      return [{ kind: 'continue', at }]
    default:
      return lowerModuleStatement(node, context)
  }
}

function withoutAwait(value: Expression): Expression {
  const [operand] = value.kind === 'operation' && value.operator === 'await' ? value.operands : []
  return operand?.kind === 'import' ? operand : value
}

const nameIn = (node: Oxc.ModuleExportName): string => ('name' in node ? node.name : node.value)

function lowerModuleStatement(node: Oxc.Node, context: Lowering): Statement[] {
  const at: Range = [node.start, node.end]
  const bind = (local: string, value: Expression): Statement => ({ kind: 'let', target: name(local), value, at })
  const from = (specifier: string, exported?: string): Expression =>
    exported === undefined ? { kind: 'import', specifier } : { kind: 'member', of: from(specifier), name: exported }
  switch (node.type) {
    case 'ImportDeclaration':
      if (node.specifiers.length === 0) return [{ kind: 'do', value: from(node.source.value), at }]
      return node.specifiers
        .filter((one) => node.importKind !== 'type' && (one.type !== 'ImportSpecifier' || one.importKind !== 'type'))
        .map((one) => {
          const exported =
            one.type === 'ImportSpecifier'
              ? nameIn(one.imported)
              : one.type === 'ImportDefaultSpecifier'
                ? 'default'
                : undefined
          return bind(one.local.name, from(node.source.value, exported))
        })
    case 'TSImportEqualsDeclaration':
      return node.moduleReference.type === 'TSExternalModuleReference'
        ? [bind(node.id.name, from(node.moduleReference.expression.value))]
        : []
    case 'ExportNamedDeclaration':
      if (node.declaration) return context.block([node.declaration])
      return node.specifiers.flatMap(({ local, exported, exportKind }) => {
        if (node.exportKind === 'type' || exportKind === 'type') return []
        if (node.source) return bind(nameIn(exported), from(node.source.value, nameIn(local)))
        return nameIn(local) === nameIn(exported) ? [] : bind(nameIn(exported), name(nameIn(local)))
      })
    case 'ExportAllDeclaration':
      return [
        node.exported
          ? bind(nameIn(node.exported), from(node.source.value))
          : { kind: 'include', specifier: node.source.value, at },
      ]
    case 'ExportDefaultDeclaration': {
      const { declaration } = node
      if (!('id' in declaration) || !declaration.id) return [bind('default', lowerExpression(declaration, context))]
      return [...context.block([declaration]), bind('default', name(declaration.id.name))]
    }
    default:
      return []
  }
}

function commonJsExport(node: Oxc.Node, context: Lowering): Statement | undefined {
  if (node.type !== 'AssignmentExpression' || node.left.type !== 'MemberExpression') return undefined
  const match = /^(?:module\.exports|(?:module\.)?exports\.(\w+))$/.exec(
    context.text.slice(node.left.start, node.left.end),
  )
  if (!match) return undefined
  return {
    kind: 'let',
    target: name(match[1] ?? 'default'),
    value: lowerExpression(node.right, context),
    at: [node.start, node.end],
  }
}

function lowerSwitch(node: Oxc.SwitchStatement, context: Lowering): Statement[] {
  const subject = lowerExpression(node.discriminant, context)
  const arms: { tests: (Oxc.Expression | null)[]; body: Oxc.Node[]; at: Range }[] = []
  for (const { test, consequent, start, end } of node.cases) {
    const tests = arms.at(-1)?.body.length === 0 ? (arms.pop()?.tests ?? []) : []
    const body = consequent.flatMap<Oxc.Node>((part) => (part.type === 'BlockStatement' ? part.body : part))
    arms.push({ tests: [...tests, test], body, at: [start, end] })
  }
  const bodyOf = (body: Oxc.Node[]): Statement[] => context.block(body.filter(({ type }) => type !== 'BreakStatement'))
  const conditionOf = (tests: readonly (Oxc.Expression | null)[]): Expression | undefined =>
    tests.includes(null)
      ? undefined
      : anyOf(tests.map((test) => operation('==', subject, lowerExpression(test, context))))
  const branches = chain(arms.map(({ tests, body, at }) => [conditionOf(tests), bodyOf(body), at]))
  // A `break` further inside leaves the switch as it would a loop that runs once.
  return [
    {
      kind: 'each',
      target: literal(null),
      over: { kind: 'list', items: [literal(null)] },
      body: branches,
      at: [node.start, node.end],
    },
  ]
}

/** A counting loop goes over a range, so that it can be unrolled. */
function lowerFor(node: Oxc.ForStatement, body: Statement[], context: Lowering): Statement {
  const { init, test, update } = node
  const at: Range = [node.start, node.end]
  const [counter] = init?.type === 'VariableDeclaration' && init.declarations.length === 1 ? init.declarations : []
  const isStepOne =
    update !== null && /^(\+\+\w+|\w+\+\+|\w+ ?\+= ?1)$/.test(context.text.slice(update.start, update.end))
  if (
    counter &&
    isStepOne &&
    test?.type === 'BinaryExpression' &&
    test.left.type === 'Identifier' &&
    /^<=?$/.test(test.operator)
  ) {
    const limit = lowerExpression(test.right, context)
    const over = operation(
      'range',
      lowerExpression(counter.init, context),
      test.operator === '<' ? limit : operation('+', limit, literal(1)),
    )
    return { kind: 'each', target: lowerExpression(counter.id, context), over, body, at }
  }
  const perform = (part: Oxc.Node | null): Statement[] =>
    part ? [{ kind: 'do', value: lowerExpression(part, context), at }] : []
  const condition = test ? lowerExpression(test, context) : literal(true)
  const start = init?.type === 'VariableDeclaration' ? context.block([init]) : perform(init)
  return { kind: 'block', body: [...start, { kind: 'while', condition, body: [...body, ...perform(update)], at }], at }
}
