// The standard library in the model's terms. `Some(x)` and `Ok(x)` are x, `None` is null, and `Err(e)` has a member `err`.
import type { CallExpression, Expression } from '../../program/form.js'
import {
  alike,
  allOf,
  dottedName,
  imported,
  lengthOf,
  list,
  literal,
  lookup,
  member,
  name,
  not,
  NOTHING,
  NULL,
  operation,
  record,
} from '../../program/build.js'
import { typedEqual } from '../tree-sitter/claims.js'
import type { State } from './state.js'

export const errorOf = (result: Expression): Expression => member(result, 'err')
export const isNull = (value: Expression): Expression => operation('==', value, NULL)

const same = (value: Expression): Expression => value

const METHODS: Readonly<Record<string, (receiver: Expression) => Expression>> = {
  ...alike(
    `to_string to_owned to_vec into clone cloned copied collect iter into_iter as_str as_ref as_mut as_slice as_bytes
    as_deref as_path to_path_buf into_owned`,
    same,
  ),
  unwrap: (value) => operation('unwrap', value),
  ...alike('unwrap_err expect_err', (value: Expression) => operation('unwrap', errorOf(value))),
  len: lengthOf,
  is_empty: (value) => operation('==', lengthOf(value), literal(0)),
  is_none: isNull,
  is_some: (value) => not(isNull(value)),
  is_ok: (value) => isNull(errorOf(value)),
  is_err: (value) => not(isNull(errorOf(value))),
  err: errorOf,
  enumerate: (items) => operation('entries', items),
}

const FUNCTIONS: Readonly<Record<string, (first: Expression) => Expression>> = {
  ...alike('Some String.from Vec.from Box.new Box.pin PathBuf.from Path.new', same),
  Err: (error) => record([['err', error]]),
  'Vec.new': () => list([]),
  'String.new': () => literal(''),
}

export function plainCall({ callee, args }: CallExpression, isMethod: boolean, state: State): Expression | undefined {
  const [first = NOTHING] = args
  if (isMethod && callee.kind === 'member') {
    if (callee.name === 'expect' && args.length === 1) return operation('unwrap', callee.of, first)
    // What a struct turns into is up to the program.
    const isPlain = (args.length === 0 && callee.of.kind !== 'record') || callee.name === 'expect_err'
    return isPlain ? lookup(METHODS, callee.name)?.(callee.of) : undefined
  }
  if (dottedName(callee) !== 'Ok') return lookup(FUNCTIONS, dottedName(callee))?.(first)
  const value = { ...first }
  state.successes.add(value)
  return value
}

/** Equality, which with `Ok(...)` or `Err(...)` on one side also says whether there is an error. */
export function equalIn(one: Expression, other: Expression, state: State): Expression {
  const errorIn = (value: Expression): Expression | undefined => {
    const [only] = value.kind === 'record' && value.fields.length === 1 ? value.fields : []
    return only?.key?.kind === 'literal' && only.key.value === 'err' ? only.value : undefined
  }
  const [subject, expected] = state.successes.has(one) || errorIn(one) ? [other, one] : [one, other]
  const error = errorIn(expected)
  if (error) return typedEqual(errorOf(subject), error)
  if (!state.successes.has(expected)) return typedEqual(subject, expected)
  return allOf([
    isNull(errorOf(subject)),
    ...(expected.kind === 'literal' && expected.value === undefined ? [] : [typedEqual(subject, expected)]),
  ])
}

/** A path's modules are an import, so that `shop::total` and an imported `total` are the same. */
export function pathOf(written: readonly string[], { uses }: State): Expression {
  const isModule = (segment: string, at: number): boolean => at < written.length - 1 && /^[a-z_$]/.test(segment)
  const count = written.findIndex((segment, at) => !isModule(segment, at))
  const [[root, ...inner], [item = '', ...members]] = [written.slice(0, count), written.slice(count)]
  const modules = root === undefined ? [] : [...(uses.get(root) ?? [root]), ...inner]
  const isLocal = modules.every((segment) => segment === 'super' || segment === 'self')
  return members.reduce(
    member,
    isLocal ? name(item) : member(imported(modules.join('/').replace('$crate', 'crate')), item),
  )
}

/** Without generic arguments. */
export function segmentsOf(text: string): string[] {
  let depth = 0
  const plain = text.replace(/->|[<>]|[^<>-]+|-/g, (part) => {
    depth += part === '<' ? 1 : part === '>' ? -1 : 0
    return depth > 0 || part === '>' ? '' : part
  })
  return plain.split('::').flatMap((segment) => segment.trim() || [])
}
