// `expect` in its Jest and Chai styles.
import { native, type Runtime } from '../../../evaluate/runtime.js'
import { member } from '../../../model/fold.js'
import { constraintOf, negate, PRESENT } from '../../../model/relations.js'
import {
  argOf,
  calleeName,
  fieldOf,
  isMatcher,
  list,
  literal,
  matcher,
  NULL,
  numberOf,
  operation,
  accessChainOf,
  type Term,
  textOf,
  thrown,
  UNDEFINED,
} from '../../../model/term.js'
import { snapshotOf } from './snapshots.js'
import {
  CHAI_METHODS,
  CHAI_PROPERTIES,
  constraintFor,
  MATCHERS,
  type Meaning,
  PROPERTY_MATCHERS,
  WILDCARDS,
} from './tables.js'

interface Chain {
  readonly subject: Term
  readonly isNegated?: boolean
  readonly isAsync?: boolean
  /** It is retried until it holds. */
  readonly isPolled?: boolean
  /** It has asserted something. */
  readonly isDone?: boolean
  /** The word before. */
  readonly word?: string
  readonly hasInclude?: boolean
  readonly hasAny?: boolean
}

const wildcards = (isNegated: boolean) => (name: string) =>
  native(`expect.${name}`, {
    call(args, runtime) {
      const meaning = WILDCARDS.get(name)
      const given = args.map((arg) => runtime.settle(arg))
      const constraint = meaning ? constraintFor(meaning, given) : constraintOf('custom', [literal(name), ...given])
      return isNegated ? negate(constraint) : constraint
    },
  })

export const action = (name: string, act: (runtime: Runtime, args: readonly Term[]) => void): Term =>
  native(name, {
    call(args, runtime) {
      act(runtime, args)
      return UNDEFINED
    },
  })

export const FAIL = action('fail', ({ recorder }) => recorder.fail())
export const PLAN = action('plan', ({ recorder }) => (recorder.test.isCounted = true))

export const EXPECT: Term = native('expect', {
  call: ([subject = UNDEFINED]) => chain({ subject }),
  member(name) {
    if (name === 'soft') return EXPECT
    if (name === 'configure') return native(name, { call: () => EXPECT })
    if (name === 'extend') return native(name, { call: extend })
    if (name === 'assertions' || name === 'hasAssertions') return PLAN
    if (name === 'fail' || name === 'unreachable') return FAIL
    if (name === 'not') return native('expect.not', { member: wildcards(true) })
    if (name !== 'poll' && name !== 'element') return wildcards(false)(name)
    return native('expect.poll', {
      call: ([probe = UNDEFINED], runtime) =>
        chain({ subject: runtime.actionOf(probe), isAsync: true, isPolled: true }),
    })
  },
})

/** A matcher that takes the place of a built-in one can make any assertion pass. */
function extend([matchers]: readonly Term[], { recorder }: Runtime): Term {
  if (matchers?.args.some(({ kind, name }) => kind === 'field' && /^to(Be|(Strict)?Equal|Throw)$/.test(name)))
    recorder.stubs.push({ site: recorder.site, replaces: () => true })
  return EXPECT
}

/** Chai's `value.should`. */
export const should = (subject: Term): Term => chain({ subject })

function chain(state: Chain): Term {
  return native('assertion', {
    member: (word, runtime) => follow(state, word, runtime),
    call: (args, runtime) => finish(state, args, runtime),
    drop({ recorder }) {
      if (state.isDone) return
      recorder.check(state.subject, matcher('unfinished', literal(state.word ?? '')), { vacuity: 'unfinished' })
    },
  })
}

function follow(state: Chain, word: string, runtime: Runtime): Term | undefined {
  const next = { ...state, word, hasInclude: state.hasInclude || CHAI_METHODS.get(state.word ?? '') === 'contains' }
  if (word === 'then' || word === 'catch' || word === 'finally') return undefined
  if (word === 'any') return chain({ ...next, hasAny: true })
  if (word === 'not') return chain({ ...next, isNegated: !state.isNegated })
  if (word === 'resolves' || word === 'eventually') {
    return chain({ ...next, subject: runtime.actionOf(state.subject), isAsync: true })
  }
  if (word === 'rejects') return chain({ ...next, subject: thrown(runtime.actionOf(state.subject)), isAsync: true })
  const subject = CHAI_METHODS.get(state.word ?? '') === 'length' ? member(state.subject, 'length') : state.subject
  const meaning = CHAI_PROPERTIES.get(word)
  if (meaning) assert({ ...next, subject }, constraintFor(meaning, []), runtime)
  return chain({ ...next, subject, isDone: state.isDone || meaning !== undefined })
}

function finish(state: Chain, given: readonly Term[], runtime: Runtime): Term {
  const { word = '', subject } = state
  const done = { ...state, word: undefined, isDone: true }
  if (CHAI_PROPERTIES.has(word)) return chain(done)
  if (word === 'toPass') runtime.settle(subject)
  if (word === 'toPass' || word === 'withContext') return chain(done)
  const args = given.map((arg) => runtime.settle(arg))
  const [first = UNDEFINED] = args
  const reading = PROPERTY_MATCHERS.get(word)
  if (word.includes('Snapshot')) {
    const { constraint, store } = snapshotOf(word, args, runtime)
    assert(state, word.startsWith('toThrow') ? constraintOf('throws', [constraint]) : constraint, runtime, store)
  } else if (reading) assertOnElement(state, reading, args, runtime)
  else if (word === 'toBeDefined' && !state.isNegated && isNullWhenMissing(subject, runtime))
    runtime.recorder.check(subject, constraintOf('defined'), { vacuity: 'always' })
  else assert(state, constraintNamed(state, word, args), runtime)
  if (CHAI_METHODS.get(word) === 'property') return chain({ ...done, subject: member(subject, textOf(first) ?? '') })
  return chain(CHAI_METHODS.get(word) === 'throws' ? { ...done, subject: thrown(runtime.actionOf(subject)) } : done)
}

function assertOnElement(
  state: Chain,
  [property, meaning]: readonly [string, Meaning],
  args: readonly Term[],
  runtime: Runtime,
): void {
  const [first = UNDEFINED] = args
  const isAsync =
    state.isAsync || accessChainOf(state.subject).some(({ name }) => name === 'page' || name === 'locator')
  const next = { ...state, subject: member(state.subject, property), isAsync }
  if (meaning === 'true' || meaning === 'false')
    return assert({ ...next, isNegated: false }, literal((meaning === 'true') !== Boolean(state.isNegated)), runtime)
  if (meaning === 'contains' && args.length > 1)
    return assert(next, constraintOf('containsAll', [list(args.filter(({ kind }) => kind !== 'record'))]), runtime)
  assert(next, constraintFor(first.kind === 'regex' ? 'matches' : meaning, [first]), runtime)
}

/** The result of a `queryBy`, which unlike the other queries makes no check of its own. */
function isNullWhenMissing(subject: Term, { recorder }: Runtime): boolean {
  return (
    /^getBy[A-Z]/.test(calleeName(subject) ?? '') &&
    !recorder.test.checks.some((check) => check.subject.id === subject.id)
  )
}

/** Its options can only allow for more difference. */
function screenshotLike(args: readonly Term[]): Term {
  const allowances = ['maxDiffPixels', 'maxDiffPixelRatio', 'threshold'].map((name) => fieldOf(args.at(-1), name))
  const image = operation('screenshot', ...args.filter(({ kind }) => kind !== 'record'))
  return matcher('near', image, literal(allowances.reduce((sum, one) => sum + (numberOf(one) ?? 0), 0)))
}

function constraintNamed({ hasInclude, hasAny, isNegated }: Chain, word: string, args: readonly Term[]): Term {
  const [first = UNDEFINED] = args
  if (word === 'toBeInTheDocument' || word === 'toBeAttached') return isNegated ? negate(NULL) : PRESENT
  if (word === 'toHaveScreenshot') return screenshotLike(args)
  if (word === 'keys' && hasAny)
    return matcher('anyOf', constraintOf('custom', [literal(word), ...args]), matcher('custom some keys'))
  const chai = CHAI_METHODS.get(word)
  if (chai === 'contains' && first.kind === 'record') return constraintOf('fields', args)
  if (chai === 'sameItems' && hasInclude) return constraintOf('containsAll', args)
  const meaning = MATCHERS.get(word) ?? chai
  return meaning ? constraintFor(meaning, args) : constraintOf('custom', [literal(word), ...args])
}

function assert(state: Chain, constraint: Term, runtime: Runtime, store?: string): void {
  const { recorder } = runtime
  const { subject, isNegated, isAsync, isPolled, word = '' } = state
  const isRejection = subject.name === 'thrown' && isMatcher(constraint, 'throws')
  const earlier = recorder.test.checks.length
  const target = isMatcher(constraint, 'throws') ? runtime.actionOf(subject) : runtime.settle(subject)
  // A function that is expected to throw does so when an assertion inside it fails.
  const inside = isMatcher(constraint, 'throws') && !isNegated ? recorder.test.checks.slice(earlier) : []
  recorder.burden(
    inside.filter(({ isNested }) => !isNested),
    recorder.condition('caught'),
  )
  const wanted = isRejection ? argOf(constraint) : constraint
  const checks = recorder.test.checks.length
  // They differ in an object's class and its undefined fields.
  const hasKinds = /^to(Strict)?Equal$/.test(word) && !isNegated && constraint.kind !== 'literal'
  const equality = hasKinds ? { family: 'expect', isStrict: word === 'toStrictEqual' } : undefined
  recorder.check(target, isNegated ? negate(wanted) : wanted, { isAsync, store, equality })
  if (isPolled)
    recorder.burden(recorder.test.checks.slice(checks), recorder.condition('retried', operation('eventually')))
}
