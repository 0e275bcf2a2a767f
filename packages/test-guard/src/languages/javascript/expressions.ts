import type * as Oxc from 'oxc-parser'
import { literal, name, NOTHING, operation } from '../../program/build.js'
import type { Expression, Field, FunctionExpression, Statement } from '../../program/form.js'

export interface Lowering {
  readonly text: string
  /** How many expressions and blocks are open. */
  depth: number
  block(nodes: readonly Oxc.Node[]): Statement[]
}

/** Code below this depth is equal only to the same text, so that whatever reads a program may recurse. */
export const MAX_DEPTH = 300

export const verbatim = ({ start, end }: Oxc.Span, { text }: Lowering): Expression =>
  operation('deep', literal(text.slice(start, end)))

/** Lowers an expression or a binding pattern. */
export function lowerExpression(node: Oxc.Node | null | undefined, context: Lowering): Expression {
  if (!node) return NOTHING
  if (context.depth > MAX_DEPTH) return verbatim(node, context)
  context.depth += 1
  const lowered = lowerByType(node, context)
  context.depth -= 1
  return lowered
}

function lowerByType(node: Oxc.Node, context: Lowering): Expression {
  const lower = (child: Oxc.Node | null | undefined): Expression => lowerExpression(child, context)
  const specifier = loadedBy(node)
  if (specifier !== undefined) return { kind: 'import', specifier }
  switch (node.type) {
    case 'Identifier':
      return node.name === 'undefined' ? NOTHING : name(node.name)
    case 'Literal':
      if ('regex' in node) return { kind: 'regex', source: node.regex.pattern, flags: node.regex.flags }
      if ('bigint' in node || node.value === Infinity) return operation('number', literal(node.raw))
      return literal(node.value)
    case 'TemplateLiteral':
      if (node.expressions.length === 0) return literal(node.quasis[0]?.value.cooked ?? '')
      return operation('concat', ...templateParts(node, context))
    case 'TaggedTemplateExpression': {
      const strings: Expression = {
        kind: 'list',
        items: node.quasi.quasis.map(({ value }) => literal(value.cooked ?? value.raw)),
      }
      const args = [operation('strings', strings), ...node.quasi.expressions.map(lower)]
      return { kind: 'call', callee: lower(node.tag), args, at: [node.start, node.end] }
    }
    case 'MemberExpression':
      if (node.computed) return { kind: 'index', of: lower(node.object), key: lower(node.property) }
      return { kind: 'member', of: lower(node.object), name: node.property.name }
    case 'CallExpression':
    case 'NewExpression': {
      const { typeArguments: types, start, end } = node
      const call = {
        kind: 'call',
        callee: lower(node.callee),
        args: node.arguments.map(lower),
        at: [start, end],
      } as const
      return types ? { ...call, types: typeText(context.text.slice(types.start + 1, types.end - 1)) } : call
    }
    case 'ArrayExpression':
    case 'ArrayPattern':
      return { kind: 'list', items: node.elements.map(lower) }
    case 'ObjectExpression':
    case 'ObjectPattern':
      return { kind: 'record', fields: node.properties.map((property) => lowerField(property, context)) }
    case 'SpreadElement':
    case 'RestElement':
      return operation('spread', lower(node.argument))
    case 'AssignmentPattern':
      return operation('default', lower(node.left), lower(node.right))
    case 'BinaryExpression':
    case 'LogicalExpression':
      if (node.operator === 'in')
        return operation('!=', { kind: 'index', of: lower(node.right), key: lower(node.left) }, NOTHING)
      return operation(node.operator.replace(/^([=!])==$/, '$1='), lower(node.left), lower(node.right))
    case 'UnaryExpression':
      return node.operator === 'void' && node.argument.type !== 'Literal'
        ? lower(node.argument)
        : operation(node.operator, lower(node.argument))
    case 'UpdateExpression':
      return {
        kind: 'assign',
        target: lower(node.argument),
        value: operation(node.operator.slice(1), lower(node.argument), literal(1)),
      }
    case 'AssignmentExpression': {
      const value =
        node.operator === '='
          ? lower(node.right)
          : operation(node.operator.slice(0, -1), lower(node.left), lower(node.right))
      return { kind: 'assign', target: lower(node.left), value }
    }
    case 'ConditionalExpression':
      return operation('?:', lower(node.test), lower(node.consequent), lower(node.alternate))
    case 'AwaitExpression':
      return operation('await', lower(node.argument))
    case 'YieldExpression':
      return operation('yield', lower(node.argument))
    case 'SequenceExpression':
      return operation(',', ...node.expressions.map(lower))
    case 'ImportExpression':
      return operation('import', lower(node.source))
    case 'ArrowFunctionExpression':
    case 'FunctionExpression':
    case 'FunctionDeclaration':
      return lowerFunction(node, context)
    case 'ClassExpression':
    case 'ClassDeclaration':
      return lowerClass(node, context)
    case 'ChainExpression':
    case 'ParenthesizedExpression':
    case 'TSAsExpression':
    case 'TSSatisfiesExpression':
    case 'TSNonNullExpression':
    case 'TSTypeAssertion':
    case 'TSInstantiationExpression':
    case 'JSXExpressionContainer':
      return lower(node.expression)
    case 'TSParameterProperty':
      return lower(node.parameter)
    case 'ThisExpression':
      return name('this')
    case 'MetaProperty':
      return name(`${node.meta.name}.${node.property.name}`)
    default:
      return lowerMarkup(node, context)
  }
}

/** Type arguments without layout, separators or a choice of quotes. */
function typeText(text: string): string {
  return text
    .replace(/[\s;,]+/g, '')
    .replaceAll('"', "'")
    .replace(/(^|[:<(])\|/g, '$1')
}

function templateParts(node: Oxc.TemplateLiteral, context: Lowering): Expression[] {
  return node.quasis.flatMap(({ value, tail }, position) =>
    tail
      ? literal(value.cooked ?? '')
      : [literal(value.cooked ?? ''), lowerExpression(node.expressions[position], context)],
  )
}

function lowerField(node: Oxc.Node, context: Lowering): Field {
  if (node.type === 'SpreadElement' || node.type === 'RestElement' || node.type === 'JSXSpreadAttribute') {
    return { value: lowerExpression(node.argument, context) }
  }
  if (node.type === 'JSXAttribute') {
    const key = literal(context.text.slice(node.name.start, node.name.end))
    return { key, value: node.value ? lowerExpression(node.value, context) : literal(true) }
  }
  if (node.type === 'StaticBlock')
    return { key: literal('static'), value: { kind: 'function', parameters: [], body: context.block(node.body) } }
  if (!('key' in node && 'value' in node)) return { value: NOTHING }
  const key = lowerKey(node.key, 'computed' in node && node.computed, context)
  const value = lowerExpression(node.value, context)
  return { key, value: 'kind' in node && node.kind === 'get' ? operation('getter', value) : value }
}

function lowerKey(key: Oxc.Node, isComputed: boolean, context: Lowering): Expression {
  const isName = key.type === 'PrivateIdentifier' || (key.type === 'Identifier' && !isComputed)
  return isName ? literal(key.name) : lowerExpression(key, context)
}

function lowerFunction(node: Oxc.Function | Oxc.ArrowFunctionExpression, context: Lowering): FunctionExpression {
  const parameters = node.params
    .filter((parameter) => parameter.type !== 'Identifier' || parameter.name !== 'this')
    .map((parameter) => lowerExpression(parameter, context))
  const { body } = node
  const statements: Statement[] =
    body?.type === 'BlockStatement'
      ? context.block(body.body)
      : [{ kind: 'return', value: lowerExpression(body, context), at: [body?.start ?? node.start, node.end] }]
  const lowered = { kind: 'function', parameters, body: statements } as const
  return node.async ? { ...lowered, isAsync: true } : lowered
}

function lowerClass(node: Oxc.Class, context: Lowering): Expression {
  const members: Expression = { kind: 'record', fields: node.body.body.map((part) => lowerField(part, context)) }
  return operation('class', members, ...(node.superClass ? [lowerExpression(node.superClass, context)] : []))
}

function lowerMarkup(node: Oxc.Node, context: Lowering): Expression {
  if (node.type === 'JSXText') return literal(node.value.replace(/\s+/g, ' ').trim())
  if (node.type !== 'JSXElement' && node.type !== 'JSXFragment') return operation(node.type)
  const children = node.children
    .map((child) => lowerExpression(child, context))
    .filter((child) =>
      child.kind === 'literal'
        ? child.value !== ''
        : child.kind !== 'operation' || child.operator !== 'JSXEmptyExpression',
    )
  if (node.type === 'JSXFragment') return operation('element', ...children)
  const { name: tag, attributes } = node.openingElement
  const text = context.text.slice(tag.start, tag.end)
  const fields = attributes.map((attribute) => lowerField(attribute, context))
  return operation('element', /^[a-z]/.test(text) ? literal(text) : name(text), { kind: 'record', fields }, ...children)
}

/** The specifier of `require('x')` or `import('x')`. */
function loadedBy(node: Oxc.Node): string | undefined {
  const isRequire =
    node.type === 'CallExpression' && node.callee.type === 'Identifier' && node.callee.name === 'require'
  const source = isRequire ? node.arguments[0] : node.type === 'ImportExpression' ? node.source : undefined
  return source?.type === 'Literal' && typeof source.value === 'string' ? source.value : undefined
}
