// Assertions that are chains of calls: AssertJ, Truth, Mockito's `verify` and Spring's `andExpect`.
import type { CallExpression, Expression } from '../../program/form.js'
import {
  alike,
  allOf,
  call,
  lambda,
  lastName,
  lengthOf,
  list,
  literal,
  lookup,
  member,
  not,
  NOTHING,
  operation,
  TRUE,
} from '../../program/build.js'
import { claimOf, custom, isEqual, isUnequal, matcher, type Meaning, meets } from '../tree-sitter/claims.js'
import { hamcrest } from './hamcrest.js'
import { matchesWhole } from './library.js'

const on =
  (key: string, meaning: Meaning): Meaning =>
  (subject, args) =>
    claimOf(meaning, member(subject, key), args)
const forEach =
  (meaning: Meaning): Meaning =>
  (subject, args) =>
    allOf(args.map((arg) => claimOf(meaning, subject, [arg])))
const against =
  (meaning: Meaning, value: number): Meaning =>
  (subject) =>
    claimOf(meaning, subject, [literal(value)])
const lastArgument = (value: Expression): Expression => (value.kind === 'call' ? (value.args[0] ?? value) : value)
const isPresent: Meaning = (subject) => call(member(subject, 'isPresent'), [], [0, 0])

const FLUENT: Readonly<Record<string, Meaning>> = {
  ...alike('isEqualTo isSameAs isSameInstanceAs isEqualByComparingTo containsExactlyElementsOf', isEqual),
  ...alike('isNotEqualTo isNotSameAs isNotSameInstanceAs', isUnequal),
  ...alike<Meaning>('isInstanceOf isExactlyInstanceOf', 'type'),
  ...alike<Meaning>('isGreaterThanOrEqualTo isAtLeast', 'atLeast'),
  ...alike<Meaning>('isLessThanOrEqualTo isAtMost', 'atMost'),
  ...alike('hasSize hasLength', on('length', 'equal')),
  ...alike('contains containsKey containsKeys containsAtLeast', forEach('contains')),
  ...alike('doesNotContain doesNotContainKey containsNoneOf', forEach('!contains')),
  ...alike<Meaning>('containsAll containsAtLeastElementsIn', 'containsAll'),
  ...alike<Meaning>('containsExactlyInAnyOrderElementsOf containsExactlyElementsIn hasSameElementsAs', 'sameItems'),
  ...alike<Meaning>('containsExactlyInAnyOrder containsOnly', (subject, args) =>
    meets(subject, 'sameItems', list(args)),
  ),
  ...alike<Meaning>('isIn isAnyOf', (subject, args) => meets(subject, 'oneOf', list(args))),
  ...alike<Meaning>('containsPattern containsMatch', 'matchesRegex'),
  ...alike('hasMessage withMessage', on('message', 'equal')),
  ...alike('hasMessageContaining withMessageContaining', on('message', 'contains')),
  ...alike('hasMessageStartingWith withMessageStartingWith', on('message', 'startsWith')),
  ...alike<Meaning>('isNull doesNotThrowAnyException', 'null'),
  isNotNull: '!null',
  isTrue: 'truthy',
  isFalse: '!truthy',
  isEmpty: 'empty',
  isNotEmpty: '!empty',
  isPresent,
  hasValue: (subject, args) =>
    allOf([claimOf(isPresent, subject, []), claimOf(isEqual, call(member(subject, 'get'), [], [0, 0]), args)]),
  isZero: against('equal', 0),
  isOne: against('equal', 1),
  isPositive: against('greater', 0),
  isNegative: against('less', 0),
  isNotNegative: against('atLeast', 0),
  isGreaterThan: 'greater',
  isLessThan: 'less',
  isBetween: 'between',
  hasSizeGreaterThan: on('length', 'greater'),
  hasSizeGreaterThanOrEqualTo: on('length', 'atLeast'),
  isNotInstanceOf: '!type',
  startsWith: 'startsWith',
  endsWith: 'endsWith',
  matches: (subject, [pattern = NOTHING]) => matchesWhole(subject, pattern),
  containsExactly: (subject, args) => claimOf(isEqual, subject, [list(args)]),
  containsEntry: (of, [key = NOTHING, value = NOTHING]) => claimOf(isEqual, { kind: 'index', of, key }, [value]),
  hasToString: (subject, args) => claimOf(isEqual, call(member(subject, 'toString'), [], [0, 0]), args),
  isCloseTo: (subject, [value = NOTHING, offset = NOTHING]) => meets(subject, 'near', value, lastArgument(offset)),
}

const LABELS =
  /^(as|describedAs|withFailMessage|overridingErrorMessage|usingRecursiveComparison|inOrder|asString|asList)$/
const NAVIGATES = /^(extracting|filteredOn\w*|ignoring\w+|using\w+|cause|rootCause|hasCauseThat|get|last|isWithin)$/
const PARTS = { hasMessageThat: 'message', message: 'message', size: 'length', first: '0' }
const ENTRIES = /^(assertThat|then|that)$/

interface Step {
  readonly word: string
  readonly args: readonly Expression[]
}

/** `a().b().c()` as its steps. A step without a call in front is the first. */
function stepsOf({ callee, args }: CallExpression): Step[] {
  const earlier = callee.kind === 'member' && callee.of.kind === 'call' ? stepsOf(callee.of) : []
  return [...earlier, { word: lastName(callee), args }]
}

/** The claims of a whole chain of calls, if it is an assertion. */
export function fluentClaims(chain: CallExpression, isTruth: boolean): Expression[] | undefined {
  const written = stepsOf(chain)
  if (written.some(({ word }) => word.startsWith('andExpect'))) return responseClaims(chain)
  const steps = isTruth ? written.map(inAssertJ) : written
  const [first, second] = steps[0]?.word === 'assertWithMessage' ? steps.slice(1) : steps
  if (first === undefined || !/^(assert|then$|that$|verify$)/.test(first.word)) return undefined
  const rest = steps.slice(steps.indexOf(first) + 1)
  const [subject = NOTHING] = first.args
  if (first.word === 'verify') return second && [verified(subject, first.args[1], second)]
  if (first.word === 'assertThat' && first.args.length > 1) {
    const [actual = NOTHING, expected = NOTHING] = first.args.slice(-2)
    return [operation('==', actual, hamcrest(expected))]
  }
  // An `assertThat` that is asked nothing cannot fail.
  if (ENTRIES.test(first.word))
    return first.word === 'then' && !rest.every(({ word }) => lookup(FLUENT, word))
      ? undefined
      : orTrue(claimsOn(subject, rest))
  if (first.word === 'assertThatCode') return claimsOn(operation('thrown', subject), rest)
  if (first.word === 'assertThatThrownBy')
    return [meets(subject, 'throws'), ...claimsOn(operation('thrown', subject), rest)]
  const action = second?.word === 'isThrownBy' ? (second.args[0] ?? lambda([], [])) : undefined
  if (action === undefined) return undefined
  if (first.word === 'assertThatNoException') return [not(meets(action, 'throws'))]
  const type = first.args[0] ?? literal(first.word.replace('assertThat', ''))
  return [meets(action, 'throws', matcher('type', type)), ...claimsOn(operation('thrown', action), rest.slice(1))]
}

/** Truth ignores the order unless it is told otherwise. */
function inAssertJ(step: Step, at: number, steps: readonly Step[]): Step {
  const isOrdered = steps[at + 1]?.word === 'inOrder'
  if (step.word === 'containsExactly' && !isOrdered && step.args.length > 1)
    return { ...step, word: 'containsExactlyInAnyOrder' }
  return step.word === 'containsExactlyElementsIn' && isOrdered ? { ...step, word: 'containsExactlyElementsOf' } : step
}

/** Spring's `perform(request).andExpect(part(…).is(…))`. */
function responseClaims(chain: CallExpression): Expression[] {
  const expectations: Expression[] = []
  let response: Expression = chain
  for (
    ;
    response.kind === 'call' && response.callee.kind === 'member' && /^and[A-Z]/.test(response.callee.name);
    response = response.callee.of
  )
    if (response.callee.name.startsWith('andExpect')) expectations.unshift(...response.args)
  return expectations.map((expectation) => {
    const [part, test] = expectation.kind === 'call' ? stepsOf(expectation) : []
    if (part === undefined) return custom(response, 'andExpect', [expectation])
    const subject = call(member(response, part.word), test ? part.args : part.args.slice(0, -1), [0, 0])
    const expected = (test ?? part).args.at(-1)
    if (test && /^(exists|isNotEmpty)$/.test(test.word)) return meets(subject, 'present')
    return operation('==', subject, expected ? hamcrest(expected) : literal((test ?? part).word))
  })
}

const orTrue = (claims: Expression[]): Expression[] => (claims.length > 0 ? claims : [TRUE])

function claimsOn(start: Expression, steps: readonly Step[]): Expression[] {
  let subject = start
  return steps.flatMap(({ word, args }, position) => {
    const [meaning, part, previous] = [lookup(FLUENT, word), lookup(PARTS, word), steps[position - 1]]
    if (word === 'of' && previous?.word === 'isWithin') return meets(start, 'near', ...args, ...previous.args)
    if (meaning) return claimOf(meaning, subject, args)
    if (LABELS.test(word)) return []
    if (part === undefined && !NAVIGATES.test(word)) return custom(subject, word, args)
    const step = word.startsWith('ignoring') ? 'filter' : word
    subject = part === undefined ? call(member(subject, step), args, [0, 0]) : member(subject, part)
    return []
  })
}

function verified(mock: Expression, mode: Expression | undefined, { word, args }: Step): Expression {
  const method = member(mock, word)
  const [how, count] = mode?.kind === 'call' ? [lastName(mode.callee), mode.args[0]] : ['times', literal(1)]
  const wasCalled = meets(method, 'calledWith', ...args.map(hamcrest))
  if (how === 'never') return not(wasCalled)
  const calls = lengthOf(operation('calls', method, ...args))
  return how === 'times' && count && !(count.kind === 'literal' && count.value === 1)
    ? allOf([wasCalled, operation('==', calls, count)])
    : wasCalled
}
