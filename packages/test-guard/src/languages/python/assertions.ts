// The assertions, skips and stubs of pytest, unittest and unittest.mock.
import type { Block, CallExpression, Expression, Range, Statement } from '../../program/form.js'
import {
  alike,
  asserts,
  branch,
  call,
  declare,
  dottedName,
  each,
  FALSE,
  inPlace,
  lambda,
  lastName,
  literal,
  lookup,
  member,
  name,
  not,
  NOTHING,
  operation,
  perform,
  record,
  textIn,
  TRUE,
} from '../../program/build.js'
import { claimOf, custom, type Meaning, meets } from '../tree-sitter/claims.js'
import { isClose } from './library.js'
import { keyword, positional, qualified, type State } from './state.js'

const isIn: Meaning = (item, [container = NOTHING]) => operation('in', item, container)

function isAlmost(subject: Expression, args: readonly Expression[]): Expression {
  const [expected = NOTHING, places] = positional(args)
  const delta = keyword(args, 'delta')
  if (delta) return meets(subject, 'near', expected, delta)
  return meets(subject, 'nearDigits', expected, keyword(args, 'places') ?? places ?? literal(7))
}

const UNITTEST: Readonly<Record<string, Meaning>> = {
  ...alike<Meaning>('Equal Equals Is ListEqual DictEqual TupleEqual SetEqual SequenceEqual MultiLineEqual', 'equal'),
  ...alike<Meaning>('NotEqual NotEquals IsNot', '!equal'),
  ...alike<Meaning>('True _', 'truthy'),
  ...alike<Meaning>('Regex RegexpMatches', 'matchesRegex'),
  ...alike<Meaning>('CountEqual ItemsEqual', 'sameItems'),
  ...alike<Meaning>('AlmostEqual AlmostEquals', isAlmost),
  False: '!truthy',
  IsNone: 'null',
  IsNotNone: '!null',
  In: isIn,
  NotIn: (item, args) => not(claimOf(isIn, item, args)),
  IsInstance: 'type',
  NotIsInstance: '!type',
  Greater: 'greater',
  GreaterEqual: 'atLeast',
  Less: 'less',
  LessEqual: 'atMost',
  NotRegex: '!matchesRegex',
  StartsWith: 'startsWith',
  EndsWith: 'endsWith',
  NotAlmostEqual: (subject, args) => not(isAlmost(subject, args)),
}

const MOCK: Readonly<Record<string, Meaning>> = {
  assert_called: 'called',
  assert_called_once: 'calledOnce',
  assert_called_with: 'lastCalledWith',
  assert_called_once_with: 'calledOnceWith',
  assert_any_call: 'calledWith',
  assert_not_called: (mock) => meets(mock, 'calledTimes', literal(0)),
  assert_has_calls: (mock, [calls = NOTHING]) => meets(member(member(mock, 'mock'), 'calls'), 'containsAll', calls),
}

const ARRAYS: Readonly<Record<string, Meaning>> = {
  ...alike<Meaning>('assert_equal assert_array_equal', 'equal'),
  ...alike<Meaning>('assert_allclose assert_close', (subject, args) =>
    isClose(subject, [subject, ...args], 'rtol', 1e-7, 'atol', 0),
  ),
  ...alike<Meaning>('assert_almost_equal assert_array_almost_equal', (subject, args) => {
    const [expected = NOTHING, decimal] = positional(args)
    return meets(subject, 'nearDigits', expected, keyword(args, 'decimal') ?? decimal ?? literal(6))
  }),
}

const RAISES = /^(pytest\.raises|self\.assertRaises(Regexp?)?)$/
const WARNS = /^(pytest\.(warns|deprecated_call)|self\.assert(Warns(Regex)?|Logs))$/

const ANCHORS: Readonly<Record<string, readonly [string, string]>> = {
  're.search': ['', ''],
  're.match': ['^', ''],
  're.fullmatch': ['^', '$'],
}

function patternClaim(claim: Expression): Expression | undefined {
  const anchors = claim.kind === 'call' && claim.args.length === 2 && lookup(ANCHORS, dottedName(claim.callee))
  if (!anchors) return undefined
  const [pattern = NOTHING, text = NOTHING] = claim.args
  const source = textIn(pattern)?.replace(/^\^?/, (written) => written || anchors[0])
  if (source === undefined) return meets(text, 'matchesRegex', pattern)
  return meets(text, 'matchesRegex', literal(source.endsWith('$') ? source : source + anchors[1]))
}

/** `assert all(...)` checks each item, and a tuple is true whatever is in it. */
export function assertion(written: Expression, at: Range): Statement {
  const claim = patternClaim(written) ?? written
  if (claim.kind === 'list' && claim.items.length > 0) return asserts(TRUE, at)
  const [items] = claim.kind === 'call' && lastName(claim.callee) === 'all' ? claim.args : []
  if (items?.kind !== 'call' || items.callee.kind !== 'member' || items.callee.name !== 'map') return asserts(claim, at)
  const [test] = items.args
  const [target, result] = test?.kind === 'function' ? [test.parameters[0], test.body[0]] : []
  if (target === undefined || result?.kind !== 'return') return asserts(claim, at)
  return each(target, items.callee.of, [asserts(result.value ?? NOTHING, at)], at)
}

/** What a call does to the test, if it is a framework's. */
export function frameworkCall(node: CallExpression, state: State): Expression | undefined {
  const { callee, args, at } = node
  const path = qualified(callee, state)
  const [first = NOTHING, ...rest] = args
  if (path === 'pytest.fail' || (path === 'self.fail' && !state.overridden.has('fail')))
    return inPlace([{ kind: 'fail', at }], at)
  if (/^(pytest\.(skip|xfail)|self\.skipTest)$/.test(path)) return inPlace([{ kind: 'skip', at }], at)
  if (path === 'pytest.importorskip') {
    const isMissing = operation('missing', first)
    return inPlace([branch(isMissing, [{ kind: 'skip', at }], [], at)], at, {
      kind: 'import',
      specifier: textIn(first) ?? '',
    })
  }
  if (RAISES.test(path)) return calledRaises(node, path)
  const onArrays = /^(numpy|torch)\.testing\./.test(path) ? lookup(ARRAYS, lastName(callee)) : undefined
  if (onArrays) return inPlace([asserts(claimOf(onArrays, first, rest), at)], at)
  const stub = stubOf(node, state)
  if (stub) return inPlace([stub], at, node)
  if (callee.kind !== 'member') return undefined

  const word = callee.name
  const onMock = lookup(
    MOCK,
    word.replace(/await(ed)?/, (_, past = '') => `call${past}`),
  )
  if (onMock) return inPlace([asserts(claimOf(onMock, callee.of, args), at)], at)
  if (word === 'match' && state.errors.has(lastName(callee.of))) {
    const claim = meets(member(member(callee.of, 'value'), 'message'), 'matchesRegex', first)
    return inPlace([asserts(claim, at)], at, TRUE)
  }
  const meaning = word.startsWith('assert') ? lookup(UNITTEST, word.slice('assert'.length)) : undefined
  return meaning && inPlace([assertion(claimOf(meaning, first, rest), at)], at)
}

function expectedError({ args }: CallExpression, path: string): Expression[] {
  const [type, second] = positional(args)
  const pattern = path.includes('Regex') ? second : keyword(args, 'match')
  const types = type?.kind === 'list' ? type.items : type ? [type] : []
  const choices = types.map((one): Expression => ({ kind: 'matcher', relation: 'type', args: [one] }))
  return [
    ...(choices.length > 1 ? [{ kind: 'matcher', relation: 'anyOf', args: choices } as const] : choices),
    ...(pattern ? [operation('regex', pattern)] : []),
  ]
}

/** `assertRaises(Error, action, ...arguments)` */
function calledRaises(node: CallExpression, path: string): Expression | undefined {
  const [action, ...args] = node.args.slice(path.includes('Regex') ? 2 : 1)
  if (action === undefined || action.kind === 'named') return undefined
  const body = perform(call(action, args, node.at), node.at)
  return inPlace([asserts(meets(lambda([], body), 'throws', ...expectedError(node, path)), node.at)], node.at)
}

export function stubOf({ callee, args, at }: CallExpression, state: State): Statement | undefined {
  if (!/^(mock\.patch(\.object)?|monkeypatch\.setattr)$/.test(qualified(callee, state))) return undefined
  if (keyword(args, 'wraps')) return undefined
  const [target = NOTHING, attribute] = args
  const path = textIn(target)?.split('.')
  if (path === undefined) return { kind: 'stub', callee: member(target, textIn(attribute) ?? ''), at }
  const [owner = '', last = ''] = path.slice(-2)
  const module: Expression = { kind: 'import', specifier: path.slice(0, -1).join('/') }
  return { kind: 'stub', callee: member(/^[A-Z]/.test(owner) ? name(owner) : module, last), at }
}

/** An exception of this type may be a failed assertion. */
export function catchesFailures(type: Expression | undefined): boolean {
  if (type?.kind === 'list') return type.items.some(catchesFailures)
  return type === undefined || /^(AssertionError|Exception|BaseException)$/.test(lastName(type))
}

/** One item of a `with` statement around its body. */
export function within(
  context: Expression,
  target: Expression | undefined,
  body: Block,
  at: Range,
  state: State,
): Block {
  const path = context.kind === 'call' ? qualified(context.callee, state) : ''
  const entry = target ? [declare(target, context, at)] : perform(context, at)
  if (context.kind !== 'call') return [...entry, ...body]
  if (path === 'self.subTest') return body
  if (path === 'contextlib.suppress') {
    const sparesFailures = !context.args.some(catchesFailures)
    return [{ kind: 'try', body, handlers: [{ body: [], sparesFailures }], cleanup: [], at }]
  }
  if (WARNS.test(path)) {
    const log = name(path.endsWith('Logs') ? 'logs' : 'warnings')
    const claim = path.endsWith('Logs')
      ? custom(log, 'logged', context.args)
      : meets(lambda([], perform(log, at)), 'throws', ...expectedError(context, path))
    return [...(target ? [declare(target, log, at)] : []), ...body, asserts(claim, at)]
  }
  if (!RAISES.test(path)) return [...entry, ...body]
  // An assertion after the last statement that can raise the error is never reached.
  const end = body.findLastIndex(({ kind }) => kind !== 'assert') + 1 || body.length
  const late = end < body.length ? [branch(FALSE, body.slice(end), [], at)] : []
  const action = lambda([], body.slice(0, end))
  const error = operation('thrown', action)
  const caught = record([
    ['value', error],
    ['exception', error],
  ])
  const check = asserts(meets(action, 'throws', ...expectedError(context, path)), at)
  return [check, ...(target ? [declare(target, caught, at)] : []), ...late]
}
