// Calls and constants of the standard library that have a plainer meaning.
import type { CallExpression, Expression } from '../../program/form.js'
import {
  alike,
  call,
  lengthOf,
  list,
  literal,
  lookup,
  member,
  name,
  not,
  NOTHING,
  operation,
  textIn,
} from '../../program/build.js'
import { meets, typedBinary, typedEqual } from '../tree-sitter/claims.js'
import { printf } from '../tree-sitter/literals.js'
import { qualified, type State } from './state.js'

type Reading = (first: Expression, second: Expression, args: readonly Expression[]) => Expression | undefined

const BUILT_IN: Readonly<Record<string, Reading>> = {
  len: lengthOf,
  append: (items, _, args) => list([operation('spread', items), ...args.slice(1)]),
  recover: () => name('recover()'),
  ...alike<Reading>(
    'string any byte rune int int8 int16 int32 int64 uint uint8 uint16 uint32 uint64 float32 float64',
    (value) => value,
  ),
}

const PACKAGES: Readonly<Record<string, Reading>> = {
  ...alike<Reading>('reflect.DeepEqual bytes.Equal slices.Equal maps.Equal errors.Is', typedEqual),
  ...alike<Reading>('strings.Contains bytes.Contains slices.Contains', (whole, part) => operation('in', part, whole)),
  ...alike<Reading>('strings.HasPrefix bytes.HasPrefix', (text, edge) => meets(text, 'startsWith', edge)),
  ...alike<Reading>('strings.HasSuffix bytes.HasSuffix', (text, edge) => meets(text, 'endsWith', edge)),
  'errors.As': (error, target) => meets(error, 'type', target),
  'cmp.Equal': (one, other, args) => typedEqual(...compared(one, other, args)),
  'cmp.Diff': (one, other, args) => operation('diff', ...compared(other, one, args)),
  'regexp.MustCompile': (source) => operation('regex', source),
  'fmt.Sprintf': (template, _, args) => printf(textIn(template), args.slice(1)),
}

/** Options, such as fields to ignore, filter what is compared. */
function compared(subject: Expression, expected: Expression, args: readonly Expression[]): [Expression, Expression] {
  const filters = args.slice(2).filter((option) => /"Ignore(?!Unexported)|"EquateApprox/.test(JSON.stringify(option)))
  return [filters.reduce((inner, option) => call(name('omit'), [inner, option], [0, 0]), subject), expected]
}

export function plainCall({ callee, args }: CallExpression, state: State): Expression | undefined {
  const [first = NOTHING, second = NOTHING] = args
  if (callee.kind === 'member' && callee.name === 'Error' && args.length === 0) return member(callee.of, 'message')
  const reading = callee.kind === 'name' ? lookup(BUILT_IN, callee.name) : lookup(PACKAGES, qualified(callee, state))
  return reading?.(first, second, args)
}

/** The two sides of a `cmp.Diff`, also through the variable that holds it. */
export function diffIn(value: Expression, { values }: State): readonly Expression[] | undefined {
  const known = (value.kind === 'name' && values.get(value.name)) || value
  return known.kind === 'operation' && known.operator === 'diff' ? known.operands : undefined
}

export function binary(operator: string, left: Expression, right: Expression, state: State): Expression {
  const [one, other] = (textIn(right) === '' && diffIn(left, state)) || []
  if (one === undefined || other === undefined) return typedBinary(operator, left, right)
  return operator === '==' ? typedEqual(one, other) : not(typedEqual(one, other))
}

const STATUSES: readonly (readonly [first: number, names: string])[] = [
  [100, 'Continue SwitchingProtocols Processing EarlyHints'],
  [200, 'OK Created Accepted NonAuthoritativeInfo NoContent ResetContent PartialContent'],
  [300, 'MultipleChoices MovedPermanently Found SeeOther NotModified UseProxy _ TemporaryRedirect PermanentRedirect'],
  [400, 'BadRequest Unauthorized PaymentRequired Forbidden NotFound MethodNotAllowed NotAcceptable ProxyAuthRequired'],
  [408, 'RequestTimeout Conflict Gone LengthRequired PreconditionFailed RequestEntityTooLarge RequestURITooLong'],
  [415, 'UnsupportedMediaType RequestedRangeNotSatisfiable ExpectationFailed Teapot _ _ _ UnprocessableEntity'],
  [429, 'TooManyRequests'],
  [500, 'InternalServerError NotImplemented BadGateway ServiceUnavailable GatewayTimeout'],
]

/** Linters ask for `http.StatusOK` in place of 200, and for `http.MethodGet` in place of "GET". */
export function constantOf(value: Expression, state: State): Expression | undefined {
  const [, method, status] = /^http\.(?:Method(\w+)|Status(\w+))$/.exec(qualified(value, state)) ?? []
  if (method) return literal(method.toUpperCase())
  for (const [first, names] of status ? STATUSES : []) {
    const position = names.split(' ').indexOf(status ?? '')
    if (position >= 0) return literal(first + position)
  }
  return undefined
}

const STANDARD =
  /^(archive|bufio|bytes|compress|crypto|database|encoding|io|mime|net|os|path|strconv|syscall|time)(\/|$)/

const MAX_STEPS = 12

/** It is just allocated or comes from the standard library, so that checking it is no claim about the program. */
export function isSetUp(value: Expression, state: State, steps = MAX_STEPS): boolean {
  const inner =
    value.kind === 'call'
      ? value.callee
      : value.kind === 'member'
        ? value.of
        : value.kind === 'name'
          ? state.values.get(value.name)
          : undefined
  if (inner) return steps > 0 && isSetUp(inner, state, steps - 1)
  if (value.kind === 'operation') return value.operator === 'new' && steps >= MAX_STEPS - 1
  return value.kind === 'name' && STANDARD.test(state.imports.get(value.name) ?? '')
}
