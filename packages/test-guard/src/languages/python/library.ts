// Calls of the standard library and of pytest that have a plainer meaning.
import type { CallExpression, Expression } from '../../program/form.js'
import {
  alike,
  call,
  name,
  lastName,
  lengthOf,
  list,
  literal,
  lookup,
  member,
  NOTHING,
  operation,
  record,
  textIn,
} from '../../program/build.js'
import { matcher, meets } from '../tree-sitter/claims.js'
import { interpolate } from '../tree-sitter/literals.js'
import { keyword, positional, qualified, type State } from './state.js'

type Reading = (first: Expression, args: readonly Expression[], state: State) => Expression | undefined

const FUNCTIONS: Readonly<Record<string, Reading>> = {
  len: lengthOf,
  isinstance: (value, [, type = NOTHING]) =>
    type.kind === 'list'
      ? meets(value, 'anyOf', ...type.items.map((one) => matcher('type', one)))
      : operation('instanceof', value, type),
  enumerate: (items, args) => (args.length === 1 ? operation('entries', items) : undefined),
  range: (first, [, second, step]) =>
    step ? undefined : operation('range', ...(second ? [first, second] : [literal(0), first])),
  getattr: (of, [, key, fallback]) => key && orElse({ kind: 'index', of, key }, fallback),
  hasattr: (of, [, key]) => key && meets({ kind: 'index', of, key }, 'defined'),
  str: (value, _, { errors }) => (isError(value, errors) ? member(value, 'message') : undefined),
  dict: (_, args) =>
    args.every((arg) => arg.kind === 'named') ? record(args.map((arg) => [arg.name, arg.value])) : undefined,
  list: (_, args) => (args.length === 0 ? list([]) : undefined),
  zip: (_, args) => operation('zip', ...positional(args)),
  'math.isclose': (value, args) => isClose(value, args, 'rel_tol', 1e-9, 'abs_tol', 0),
  ...alike<Reading>('numpy.allclose numpy.isclose torch.allclose', (value, args) =>
    isClose(value, args, 'rtol', 1e-5, 'atol', 1e-8),
  ),
  'typing.cast': (_, [, value]) => value,
  're.compile': (source, args) => (args.length === 1 ? operation('regex', source) : undefined),
  're.escape': (text) => {
    const plain = textIn(text)?.replace(/[.*+?^${}()|[\]\\]/g, '\\$&')
    return plain === undefined ? undefined : literal(plain)
  },
  'mock.call': (_, args) => list(args),
  'pytest.approx': (value, args) => {
    const relative = keyword(args, 'rel') ?? positional(args)[1]
    const tolerance = keyword(args, 'abs') ?? operation('*', relative ?? literal(1e-6), sizeOf(value))
    return matcher('near', value, tolerance)
  },
  'pytest.param': (first, args, { rowMarks }) => {
    const [values, marks] = [positional(args), keyword(args, 'marks')]
    const row = values.length === 1 ? { ...first } : list(values)
    if (marks) rowMarks.set(row, marks)
    return row
  },
}

export function isClose(
  value: Expression,
  args: readonly Expression[],
  ...[relative, share, absolute, least]: readonly [key: string, usual: number, key: string, usual: number]
): Expression {
  const [, expected = NOTHING, given] = positional(args)
  const scaled = operation('*', keyword(args, relative) ?? given ?? literal(share), sizeOf(expected))
  return meets(value, 'near', expected, operation('+', scaled, keyword(args, absolute) ?? literal(least)))
}

const orElse = (value: Expression, fallback: Expression | undefined): Expression =>
  fallback && !(fallback.kind === 'literal' && fallback.value === null) ? operation('??', value, fallback) : value

/** What a relative tolerance is a share of. */
const sizeOf = (value: Expression): Expression =>
  value.kind === 'literal' && typeof value.value === 'number' ? literal(Math.abs(value.value) || 1e-6) : literal(1)

const isError = (value: Expression, errors: ReadonlySet<string>): boolean =>
  errors.has(lastName(value.kind === 'member' ? value.of : value))

export function plainCall({ callee, args, at }: CallExpression, state: State): Expression | undefined {
  const [first = NOTHING] = args
  const known = lookup(FUNCTIONS, qualified(callee, state))?.(first, args, state)
  if (known || callee.kind !== 'member') return known
  if (/^read_(text|bytes)$/.test(callee.name)) return call(member(call(name('open'), [callee.of], at), 'read'), [], at)
  if (callee.name === 'get' && args.length <= 2 && args[1]?.kind !== 'named' && /^[\w-]+$/.test(textIn(first) ?? '')) {
    return orElse({ kind: 'index', of: callee.of, key: first }, args[1])
  }
  const template = callee.name === 'format' ? textIn(callee.of) : undefined
  if (template === undefined) return undefined
  const left = positional(args)
  return interpolate(template, /\{([^{}]*)\}/, (key) => (key === '' ? left.shift() : keyword(args, key)))
}

/** A mock's attributes, in the terms of its assertions. */
export function attribute(of: Expression, key: string): Expression {
  const calls = member(member(of, 'mock'), 'calls')
  if (key === 'call_count' || key === 'await_count') return lengthOf(calls)
  if (key === 'called') return operation('>', lengthOf(calls), literal(0))
  if (key === 'call_args') return member(calls, '-1')
  return key === 'call_args_list' ? calls : member(of, key)
}
