// What `testing` and testify do to a test.
import type { Block, CallExpression, Expression, Range } from '../../program/form.js'
import {
  alike,
  allOf,
  anyOf,
  asserts,
  FALSE,
  inPlace,
  lambda,
  lastName,
  lengthOf,
  literal,
  lookup,
  member,
  not,
  NOTHING,
  NULL,
  operation,
  TRUE,
} from '../../program/build.js'
import { claimOf, custom, isEqual, isUnequal, type Meaning, meets, typedEqual } from '../tree-sitter/claims.js'
import { diffIn, isSetUp } from './library.js'
import { qualified, type State } from './state.js'

/** For the assertions that take the expected value first. */
const reversed =
  (meaning: Meaning): Meaning =>
  (expected, [subject = NOTHING, ...rest]) =>
    claimOf(meaning, subject, [expected, ...rest])

const withMessage =
  (meaning: Meaning): Meaning =>
  (error, args) =>
    allOf([operation('!=', error, NULL), claimOf(meaning, member(error, 'message'), args)])

const TESTIFY: Readonly<Record<string, Meaning>> = {
  ...alike('Equal EqualValues Exactly Same JSONEq YAMLEq EqualExportedValues', reversed(isEqual)),
  ...alike('NotEqual NotEqualValues NotSame', reversed(isUnequal)),
  ...alike<Meaning>('Nil NoError NilError', 'null'),
  ...alike<Meaning>('NotNil Error', '!null'),
  ...alike<Meaning>('True Assert Check', 'truthy'),
  ...alike<Meaning>('ErrorIs DeepEqual', isEqual),
  ...alike<Meaning>('InDelta InEpsilon WithinDuration', reversed('near')),
  ...alike<Meaning>('PanicsWithValue PanicsWithError', reversed('throws')),
  False: '!truthy',
  Empty: 'empty',
  NotEmpty: '!empty',
  Zero: (subject) => typedEqual(subject, literal(0)),
  NotZero: (subject) => not(typedEqual(subject, literal(0))),
  Positive: (subject) => operation('>', subject, literal(0)),
  Negative: (subject) => operation('<', subject, literal(0)),
  Len: (subject, [size = NOTHING]) => operation('==', lengthOf(subject), size),
  Contains: 'contains',
  NotContains: '!contains',
  Subset: 'containsAll',
  ElementsMatch: (one, [other = NOTHING]) =>
    other.kind === 'list' || /^(want|exp)/.test(lastName(other))
      ? meets(one, 'sameItems', other)
      : meets(other, 'sameItems', one),
  Greater: 'greater',
  GreaterOrEqual: 'atLeast',
  Less: 'less',
  LessOrEqual: 'atMost',
  IsType: reversed('type'),
  ErrorAs: 'type',
  NotErrorIs: isUnequal,
  EqualError: withMessage('equal'),
  ErrorContains: withMessage('contains'),
  Regexp: reversed('matchesRegex'),
  NotRegexp: reversed('!matchesRegex'),
  Panics: (action) => meets(action, 'throws'),
  NotPanics: (action) => not(meets(action, 'throws')),
  Eventually: (condition) => operation('outcome', condition),
  Never: (condition) => not(operation('outcome', condition)),
  ...alike<Meaning>('Fail FailNow', () => FALSE),
  ...alike<Meaning>('FileExists DirExists', (path) => custom(path, 'exists', [])),
  ...alike<Meaning>('NoFileExists NoDirExists', (path) => not(custom(path, 'exists', []))),
}

const MOCK_ASSERTION = /^Assert(Expectations|(Not)?Called|NumberOfCalls)$/

function isHandle(value: Expression, { handles }: State): boolean {
  return value.kind === 'call' ? lastName(value.callee) === 'T' : handles.has(lastName(value))
}

/** `assert.New(t)`, or a suite, or its `Require()`. */
function isAsserter(value: Expression, state: State): boolean {
  if (value.kind === 'name' && value.name === state.suite) return true
  const made = (value.kind === 'name' && state.values.get(value.name)) || value
  if (made.kind !== 'call') return false
  return (
    /^(assert|require)\.New$/.test(qualified(made.callee, state)) || /^(Require|Assert)$/.test(lastName(made.callee))
  )
}

/** What a call does to the test, if it is a framework's. */
export function frameworkCall(node: CallExpression, state: State): Expression | undefined {
  const { callee, args, at } = node
  if (callee.kind === 'name' && callee.name === 'panic') return inPlace([{ kind: 'throw', value: args[0], at }], at)
  const word = lastName(callee)
  const owner = callee.kind === 'member' ? callee.of : NOTHING
  const isOwn = isHandle(owner, state)
  const isBound = !isOwn && isAsserter(owner, state)
  const effect = isOwn || (isBound && word === 'Run') ? onHandle(word, node) : undefined
  if (effect) return inPlace(effect, at, TRUE)

  if (!isBound && MOCK_ASSERTION.test(word) && args[0] && isHandle(args[0], state))
    return inPlace([asserts(custom(owner, word, args.slice(1)), at)], at, TRUE)

  const isDotted = callee.kind === 'name' && /testify/.test(state.imports.get('.') ?? '')
  const isFree = !isBound && (isDotted || /^(assert|require)\./.test(qualified(callee, state))) && word !== 'New'
  if (!isFree && !isBound) return undefined
  const [subject = NOTHING, ...rest] = isFree ? args.slice(1) : args
  const meaning = lookup(TESTIFY, word) ?? lookup(TESTIFY, word.replace(/f$/, ''))
  if (meaning === undefined)
    return isFree && !isDotted ? inPlace([asserts(custom(subject, word, rest), at)], at, TRUE) : undefined
  const [one, other] = (word === 'Empty' && diffIn(subject, state)) || []
  const claim = one && other ? typedEqual(one, other) : claimOf(meaning, subject, rest)
  const isSanity = /^(NoError|NotNil)/.test(word) || (word === 'Nil' && isError(subject))
  const isImplicit = isSanity && isSetUp(subject, state)
  const isRetried = word.startsWith('Eventually') || undefined
  // Its result is taken to be true: code that it guards is skipped only once the test has failed.
  return inPlace([{ kind: 'assert', claim, isImplicit: isImplicit || undefined, isRetried, at }], at, TRUE)
}

function onHandle(word: string, { args: [first = NOTHING, second], at }: CallExpression): Block | undefined {
  if (/^((Error|Fatal)f?|Fail(Now)?)$/.test(word)) return [{ kind: 'fail', at }]
  if (/^Skip(f|Now)?$/.test(word)) return [{ kind: 'skip', at }]
  if (/^(Helper|Parallel|Logf?)$/.test(word)) return []
  if (word === 'Cleanup') return [{ kind: 'hook', when: 'after', run: first, at }]
  return word === 'Run' && second ? [{ kind: 'test', title: first, marks: [], run: second, at }] : undefined
}

const isError = (value: Expression): boolean => value.kind === 'call' || /^e$|err/i.test(lastName(value))

/** `if err != nil { t.Fatal(err) }` after a call of the standard library. */
export function setUpCheck(condition: Expression, then: Block, at: Range, state: State): Block | undefined {
  if (then[0]?.kind !== 'fail' || condition.kind !== 'operation' || condition.operator !== '!') return undefined
  const [claim = NOTHING] = condition.operands
  const [error, expected] = claim.kind === 'operation' && claim.operator === '==' ? claim.operands : []
  const isSo =
    error && expected?.kind === 'literal' && expected.value === null && isError(error) && isSetUp(error, state)
  return isSo ? [{ kind: 'assert', claim, isImplicit: true, at }] : undefined
}

/** An example passes if it prints what its last comment says. */
export function exampleOf(body: Block, text: string, at: Range): Block | undefined {
  const [, output] = text.split(/\/\/ (?:Unordered o|O)utput:/)
  if (output === undefined) return undefined
  const expected = output.replace(/^[ \t]*\/\/ ?|\}$/gm, '').trim()
  return [asserts(operation('==', operation('printed', lambda([], body)), literal(expected)), at)]
}

/** When a file's build constraint holds; undefined if it has none. */
export function buildConstraint(text: string): { holds: Expression; at: Range } | undefined {
  const header = text.slice(0, Math.max(0, text.search(/^package /m)))
  const match = /^\/\/go:build (.+)/m.exec(header) ?? /^\/\/ \+build (.+)/m.exec(header)
  if (!match) return undefined
  const [line, source = ''] = match
  const modern = line.startsWith('//go') ? source : source.trim().replace(/ +/g, '||').replaceAll(',', '&&')
  const tagOf = (tag: string): Expression =>
    tag.startsWith('!')
      ? not(tagOf(tag.replace(/^!+/, '')))
      : tag === 'ignore'
        ? FALSE
        : operation('build tag', literal(tag))
  const plain = modern.replace(/\s/g, '')
  const holds = plain.includes('(')
    ? operation('build tag', literal(plain))
    : anyOf(plain.split('||').map((part) => allOf(part.split('&&').map(tagOf))))
  return { holds, at: [match.index, match.index + line.length] }
}
