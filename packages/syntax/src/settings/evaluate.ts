import { extensionOf, once } from '@jidoka/core'
import { parseScript } from '../javascript/index.js'
import type * as Oxc from 'oxc-parser'
import {
  callOnList,
  callUnknown,
  either,
  isCallable,
  memberOf,
  operate,
  setMember,
  spreadAll,
  without,
} from './builtins.js'
import { asLazy, sizeOf } from './size.js'
import { entriesOf, listOf, spell, type Table, tableOf, Unknown } from './value.js'

/** Values are worked out on first use, so that a config's unrelated imports are never read. */
type Scope = Map<string, () => unknown>

const MOST_STEPS = 50_000
/** Of all the values that are worked out, added up. */
const LARGEST_TOTAL = 5_000_000
const LONGEST_LIST = 5000
const DEEPEST = 150
const ENDLESS = new Unknown('an endless computation')

/** A module's exports, as far as its text tells them. Nothing is executed. */
export function evaluateModule(path: string, text: string, load: (specifier: string) => unknown): Table {
  const { program } = parseScript({ text, extension: extensionOf(path) })
  const evaluator = new Evaluator(text, load)
  const module = { exports: {} as unknown }
  const scope: Scope = new Map<string, () => unknown>([
    ['module', () => module],
    ['exports', () => module.exports],
    ['undefined', () => undefined],
  ])
  evaluator.run(program.body, scope)
  if (evaluator.exports.size === 0) {
    const exported = evaluator.bounded(module.exports)
    return asLazy({ ...tableOf(exported), default: exported, [COMMONJS]: true })
  }
  const getters = [...evaluator.exports].map(([name, get]) => [name, { get: once(get), enumerable: true }] as const)
  return asLazy(Object.defineProperties({}, Object.fromEntries(getters)))
}

const COMMONJS = ' commonjs'

class Evaluator {
  readonly exports: Scope = new Map()
  #steps = 0
  #depth = 0
  #total = 0

  constructor(
    readonly text: string,
    readonly load: (specifier: string) => unknown,
  ) {}

  /** The value, unless it or all of them together have grown too large to work with. */
  bounded(value: unknown): unknown {
    if (this.#total <= LARGEST_TOTAL) this.#total += sizeOf(value, LARGEST_TOTAL / 10)
    return this.#total > LARGEST_TOTAL ? ENDLESS : value
  }

  /** Follows statements up to the first `return`. */
  run(statements: readonly Oxc.Node[], scope: Scope): { returned: unknown } | undefined {
    if ((this.#steps += 1) > MOST_STEPS) return { returned: ENDLESS }
    for (const node of statements) if (node.type === 'FunctionDeclaration') this.#declare(node, scope)
    for (const [index, node] of statements.entries()) {
      if (node.type === 'ReturnStatement') return { returned: node.argument && this.#value(node.argument, scope) }
      if (node.type === 'ContinueStatement') return { returned: undefined }
      if (node.type === 'ExpressionStatement') this.#value(node.expression, scope)
      else if (node.type === 'ForOfStatement' || node.type === 'ForInStatement') this.#loop(node, scope)
      else if (node.type === 'TryStatement') this.run(node.block.body, new Map(scope))
      else if (node.type === 'IfStatement' || node.type === 'BlockStatement') {
        const outcome = this.#branch(node, statements.slice(index + 1), scope)
        if (outcome) return outcome
      } else this.#declare(node, scope)
    }
    return undefined
  }

  #branch(node: Oxc.IfStatement | Oxc.BlockStatement, rest: Oxc.Node[], scope: Scope): ReturnType<Evaluator['run']> {
    if (node.type === 'BlockStatement') return this.run(node.body, new Map(scope))
    const test = this.#value(node.test, scope)
    const otherwise = node.alternate ? [node.alternate] : []
    if (!(test instanceof Unknown)) return this.run(test ? [node.consequent] : otherwise, scope)
    const early = this.run([node.consequent], scope)
    if (!early) return this.run(otherwise, scope)
    return { returned: either(test, early.returned, this.run([...otherwise, ...rest], scope)?.returned) }
  }

  /** Follows a loop over known items, unless it may end early. */
  #loop({ type, left, right, body }: Oxc.ForOfStatement | Oxc.ForInStatement, scope: Scope): void {
    const pattern = left.type === 'VariableDeclaration' ? left.declarations[0]?.id : left
    if (pattern === undefined || /\b(?:break|return)\b/.test(this.text.slice(body.start, body.end))) return
    const source = this.#value(right, scope)
    const items =
      type === 'ForInStatement' ? entriesOf(source).map(([key]) => key) : Array.isArray(source) ? source : []
    for (const item of items.filter((each) => !(each instanceof Unknown))) {
      if (this.#steps > MOST_STEPS) return
      const inner = new Map(scope)
      this.#bind(pattern, () => item, inner)
      this.run([body], inner)
    }
  }

  #declare(node: Oxc.Node, scope: Scope): void {
    if (node.type === 'VariableDeclaration') {
      for (const { id, init } of node.declarations) this.#bind(id, () => init && this.#value(init, scope), scope)
    } else if (node.type === 'FunctionDeclaration' && node.id) scope.set(node.id.name, () => this.#value(node, scope))
    else if (node.type === 'ImportDeclaration') {
      const module = once(() => this.load(node.source.value))
      for (const item of node.specifiers) {
        const name = item.type === 'ImportSpecifier' ? nameIn(item.imported) : 'default'
        scope.set(item.local.name, item.type === 'ImportNamespaceSpecifier' ? module : () => memberOf(module(), name))
      }
    } else if (node.type === 'ExportDefaultDeclaration')
      this.exports.set('default', () => this.#value(node.declaration, scope))
    else if (node.type === 'TSExportAssignment') this.exports.set('default', () => this.#value(node.expression, scope))
    else if (node.type === 'ExportNamedDeclaration') {
      const earlier = new Set(scope.keys())
      if (node.declaration) this.#declare(node.declaration, scope)
      for (const [name, get] of scope) if (!earlier.has(name)) this.exports.set(name, get)
      for (const { local, exported } of node.specifiers) {
        this.exports.set(nameIn(exported), () =>
          node.source ? memberOf(this.load(node.source.value), nameIn(local)) : this.#value(local, scope),
        )
      }
    }
  }

  #bind(pattern: Oxc.Node, compute: () => unknown, scope: Scope): void {
    const get = once(compute)
    if (pattern.type === 'Identifier') scope.set(pattern.name, get)
    else if (pattern.type === 'AssignmentPattern')
      this.#bind(pattern.left, () => get() ?? this.#value(pattern.right, scope), scope)
    else if (pattern.type === 'ArrayPattern')
      pattern.elements.forEach((item, index) => item && this.#bind(item, () => memberOf(get(), String(index)), scope))
    else if (pattern.type === 'ObjectPattern') {
      const named = (): string[] =>
        pattern.properties.flatMap((item) =>
          item.type === 'Property' ? this.#key(item.key, item.computed, scope) : [],
        )
      for (const item of pattern.properties) {
        if (item.type === 'RestElement') this.#bind(item.argument, () => without(get(), named()), scope)
        else this.#bind(item.value, () => memberOf(get(), this.#key(item.key, item.computed, scope)), scope)
      }
    }
  }

  #key(node: Oxc.Node, computed: boolean, scope: Scope): string {
    return !computed && node.type === 'Identifier' ? node.name : spell(this.#value(node, scope))
  }

  #list(nodes: readonly (Oxc.Node | null)[], scope: Scope): unknown[] {
    const list = nodes.flatMap((node) =>
      node?.type === 'SpreadElement' ? listOf(this.#value(node.argument, scope)) : [node && this.#value(node, scope)],
    )
    return list.length > LONGEST_LIST || this.#steps > MOST_STEPS ? [ENDLESS] : list
  }

  #opaque({ start, end }: Oxc.Node): Unknown {
    return new Unknown(
      this.text
        .slice(start, end)
        .replace(/[\s;]+/g, '')
        .replaceAll('"', "'"),
    )
  }

  #value(node: Oxc.Node, scope: Scope): unknown {
    if ((this.#steps += 1) > MOST_STEPS || this.#depth > DEEPEST) return ENDLESS
    this.#depth += 1
    const value = this.#compute(node, scope)
    this.#depth -= 1
    return this.bounded(value)
  }

  #compute(node: Oxc.Node, scope: Scope): unknown {
    const value = (child: Oxc.Node): unknown => this.#value(child, scope)
    switch (node.type) {
      case 'Literal':
        return node.value
      case 'Identifier':
        return scope.has(node.name) ? scope.get(node.name)?.() : new Unknown(node.name)
      case 'TemplateLiteral': {
        const parts = node.expressions.map(value)
        const text = node.quasis.map(({ value, tail }, at) => value.cooked + (tail ? '' : spell(parts[at]))).join('')
        return parts.some((part) => part instanceof Unknown) ? new Unknown(text) : text
      }
      case 'ArrayExpression':
        return this.#list(node.elements, scope)
      case 'ObjectExpression':
        return spreadAll(
          node.properties.map((item) =>
            item.type === 'SpreadElement'
              ? value(item.argument)
              : { [this.#key(item.key, item.computed, scope)]: value(item.value) },
          ),
        )
      case 'MemberExpression':
        return memberOf(value(node.object), this.#key(node.property, node.computed, scope))
      case 'TSAsExpression':
      case 'TSSatisfiesExpression':
      case 'TSNonNullExpression':
      case 'ChainExpression':
        return value(node.expression)
      case 'AwaitExpression':
        return value(node.argument)
      case 'UnaryExpression': {
        if (node.operator === 'delete' && node.argument.type === 'MemberExpression') {
          const { object, property, computed } = node.argument
          return Reflect.deleteProperty(tableOf(value(object)), this.#key(property, computed, scope))
        }
        const operand = value(node.argument)
        if (operand instanceof Unknown) return new Unknown(node.operator + spell(operand))
        return node.operator === '!' ? !operand : node.operator === '-' ? -Number(spell(operand)) : this.#opaque(node)
      }
      case 'BinaryExpression':
        return operate(node.operator, value(node.left), value(node.right))
      case 'LogicalExpression': {
        const left = value(node.left)
        if (left instanceof Unknown) return either(left, value(node.right), undefined)
        if (node.operator === '??') return left ?? value(node.right)
        return Boolean(left) === (node.operator === '&&') ? value(node.right) : left
      }
      case 'ConditionalExpression': {
        const test = value(node.test)
        if (test instanceof Unknown) return either(test, value(node.consequent), value(node.alternate))
        return value(test ? node.consequent : node.alternate)
      }
      case 'AssignmentExpression':
        return this.#assign(node, scope)
      case 'ArrowFunctionExpression':
      case 'FunctionExpression':
      case 'FunctionDeclaration':
        return (...args: unknown[]) => {
          const inner = new Map(scope)
          node.params.forEach((param, index) => {
            if (param.type === 'RestElement') this.#bind(param.argument, () => args.slice(index), inner)
            else this.#bind(param, () => args[index], inner)
          })
          if (node.body?.type === 'BlockStatement') return this.run(node.body.body, inner)?.returned
          return node.body && this.#value(node.body, inner)
        }
      case 'CallExpression':
      case 'NewExpression':
        return this.#call(node, scope)
      default:
        return this.#opaque(node)
    }
  }

  #assign({ left, right }: Oxc.AssignmentExpression, scope: Scope): unknown {
    const value = this.#value(right, scope)
    if (left.type === 'Identifier') scope.set(left.name, () => value)
    if (left.type !== 'MemberExpression') return value
    setMember(this.#value(left.object, scope), this.#key(left.property, left.computed, scope), value)
    return value
  }

  #call(node: Oxc.CallExpression | Oxc.NewExpression, scope: Scope): unknown {
    const { callee } = node
    const args = this.#list(node.arguments, scope)
    if (callee.type === 'Identifier' && callee.name === 'require' && typeof args[0] === 'string') {
      const module = this.load(args[0])
      return tableOf(module)[COMMONJS] || args[0].endsWith('.json') ? memberOf(module, 'default') : module
    }
    let target: unknown
    if (callee.type === 'MemberExpression') {
      const [object, method] = [this.#value(callee.object, scope), this.#key(callee.property, callee.computed, scope)]
      if (Array.isArray(object)) return callOnList(object, method, args) ?? this.#opaque(node)
      if (object instanceof Unknown && /^(?:map|concat)$/.test(method)) return callOnList([object], method, args)
      if (object instanceof Unknown && /(?:^r|createR)equire$/.test(object.name) && method === 'resolve') return args[0]
      target = memberOf(object, method)
    } else target = this.#value(callee, scope)
    if (isCallable(target)) return target(...args)
    return target instanceof Unknown ? callUnknown(target, args) : this.#opaque(node)
  }
}

function nameIn(node: Oxc.ModuleExportName): string {
  return node.type === 'Literal' ? node.value : node.name
}
