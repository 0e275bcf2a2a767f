// Shorthands for the language-neutral form.
import type {
  Block,
  CallExpression,
  Expression,
  FunctionExpression,
  Primitive,
  Range,
  Statement,
  Target,
} from './form.js'
import { type Node, walk } from './walk.js'

export const NOTHING: Expression = { kind: 'literal' }
export const NULL: Expression = { kind: 'literal', value: null }
export const TRUE: Expression = { kind: 'literal', value: true }
export const FALSE: Expression = { kind: 'literal', value: false }

export const literal = (value: Primitive): Expression => ({ kind: 'literal', value })
export const name = (text: string): Expression => ({ kind: 'name', name: text })
export const member = (of: Expression, key: string): Expression => ({ kind: 'member', of, name: key })
export const index = (of: Expression, key: Expression): Expression => ({ kind: 'index', of, key })
export const list = (items: readonly Expression[]): Expression => ({ kind: 'list', items })
export const imported = (specifier: string): Expression => ({ kind: 'import', specifier })
export const assign = (target: Target, value: Expression): Expression => ({ kind: 'assign', target, value })
export const not = (value: Expression): Expression => operation('!', value)
export const lengthOf = (value: Expression): Expression => member(value, 'length')

export function operation(operator: string, ...operands: Expression[]): Expression {
  return { kind: 'operation', operator, operands }
}

export function record(fields: readonly (readonly [key: string, value: Expression])[]): Expression {
  return { kind: 'record', fields: fields.map(([key, value]) => ({ key: literal(key), value })) }
}

export function call(callee: Expression, args: readonly Expression[], at: Range): CallExpression {
  return { kind: 'call', callee, args, at }
}

export function lambda(parameters: readonly Target[], body: Block): FunctionExpression {
  return { kind: 'function', parameters, body }
}

export const allOf = ([first = TRUE, ...rest]: readonly Expression[]): Expression =>
  rest.reduce((left, right) => operation('&&', left, right), first)
export const anyOf = ([first = FALSE, ...rest]: readonly Expression[]): Expression =>
  rest.reduce((left, right) => operation('||', left, right), first)

export const declare = (target: Target, value: Expression | undefined, at: Range): Statement => ({
  kind: 'let',
  target,
  value,
  at,
})
export const scoped = (body: Block, at: Range): Statement => ({ kind: 'block', body, at })
export const returns = (value: Expression | undefined, at: Range): Statement => ({ kind: 'return', value, at })
export const asserts = (claim: Expression, at: Range): Statement => ({ kind: 'assert', claim, at })

export function each(target: Target, over: Expression, body: Block, at: Range): Statement {
  return { kind: 'each', target, over, body, at }
}

/** A failure under a condition is reported as the whole `if`, since the condition is the check. */
export function branch(condition: Expression, then: Block, otherwise: Block, at: Range): Statement {
  const placed = (block: Block): Block => block.map((one) => (one.kind === 'fail' ? { ...one, at } : one))
  return { kind: 'if', condition, then: placed(then), otherwise: placed(otherwise), at }
}

export type Arm = readonly [condition: Expression | undefined, body: Block, at: Range]

/** More arms than this are laid side by side, so that a generated switch does not nest without end. */
const MAX_NESTED_ARMS = 40

/** The arms of a switch as a chain of `if`s. The one without a condition is the default. */
export function chain(arms: readonly Arm[]): Block {
  const fallback = arms.find(([condition]) => condition === undefined)?.[1] ?? []
  if (arms.length > MAX_NESTED_ARMS) {
    return arms.map(([condition = name('default'), body, at]) => branch(condition, body, [], at))
  }
  return arms.reduceRight<Block>(
    (otherwise, [condition, body, at]) => (condition ? [branch(condition, body, otherwise, at)] : otherwise),
    fallback,
  )
}

/** Statements in the place of an expression. */
export function inPlace(body: Block, at: Range, result?: Expression): Expression {
  return call(lambda([], result ? [...body, returns(result, at)] : body), [], at)
}

/** The statements that `inPlace` wrapped, without their result. */
export function statementsIn(value: Expression): Block | undefined {
  if (value.kind !== 'call' || value.callee.kind !== 'function' || value.args.length > 0) return undefined
  const { body } = value.callee
  const effects = body.at(-1)?.kind === 'return' ? body.slice(0, -1) : body
  return holds(effects, (node) => node.kind === 'return', false) ? undefined : effects
}

/** A failure's text says nothing in a test, where printing is passed over, but in source it is behaviour. */
export function explained(message: Expression | undefined, at: Range): Block {
  const texts = (message?.kind === 'operation' ? message.operands : [message]).flatMap((part) => textIn(part) ?? [])
  return texts.length > 0 ? [{ kind: 'do', value: call(name('print'), texts.map(literal), at), at }] : []
}

/** An expression as a statement. */
export function perform(value: Expression, at: Range): Block {
  const body = statementsIn(value)
  if (body === undefined) return [{ kind: 'do', value, at }]
  return body.some(({ kind }) => kind === 'let') ? [scoped(body, at)] : body
}

/** Members count as source under their owner's name, which stays an opaque name for tests. */
export function classOf(
  title: string,
  members: readonly (readonly [string, Expression])[],
  bases: readonly Expression[],
  at: Range,
): Statement {
  return scoped([declare(name(title), operation('class', record(members), ...bases), at)], at)
}

/** What a block's `let`s declare, as the members of a class. */
export function membersOf(body: Block): (readonly [string, Expression])[] {
  return body.flatMap((one): (readonly [string, Expression])[] => {
    if (one.kind === 'block') return membersOf(one.body)
    if (one.kind === 'let' && one.target.kind === 'name') return [[one.target.name, one.value ?? NOTHING]]
    return [['constructor', lambda([], [one])]]
  })
}

export function holds(roots: readonly Node[], wanted: (node: Node) => boolean, entersFunctions = true): boolean {
  let found = false
  walk(roots, (node) => !(found ||= wanted(node)) && (entersFunctions || node.kind !== 'function'))
  return found
}

export const textIn = (value: Expression | undefined): string | undefined =>
  value?.kind === 'literal' && typeof value.value === 'string' ? value.value : undefined

/** `a.b.c`, or '' for anything but a name and its members. */
export function dottedName(value: Expression): string {
  if (value.kind === 'name') return value.name
  const owner = value.kind === 'member' ? dottedName(value.of) : ''
  return owner && value.kind === 'member' ? `${owner}.${value.name}` : ''
}

export const lastName = (value: Expression | undefined): string =>
  value?.kind === 'name' || value?.kind === 'member' ? value.name : ''

/** A table's own entry, so that a name like `constructor` finds nothing. */
export function lookup<Value>(table: Readonly<Record<string, Value>>, key: string): Value | undefined {
  return Object.hasOwn(table, key) ? table[key] : undefined
}

/** Table entries that share a value. `keys` are separated by white space. */
export function alike<Value>(keys: string, value: Value): Record<string, Value> {
  return Object.fromEntries(keys.split(/\s+/).map((key) => [key, value]))
}
