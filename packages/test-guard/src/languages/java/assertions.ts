// The assertions and assumptions of JUnit 4 and 5.
import type { Block, CallExpression, Expression, Range } from '../../program/form.js'
import {
  alike,
  asserts,
  branch,
  call,
  dottedName,
  inPlace,
  lastName,
  lookup,
  member,
  not,
  NOTHING,
  operation,
  perform,
  textIn,
} from '../../program/build.js'
import { claimOf, isEqual, isUnequal, matcher, type Meaning, meets } from '../tree-sitter/claims.js'
import { fluentClaims } from './fluent.js'
import type { State } from './state.js'

/** Each with how many arguments it takes besides a message. The last of them is the subject. */
const JUNIT: Readonly<Record<string, readonly [Meaning, count: number]>> = {
  ...alike('assertEquals assertSame assertArrayEquals assertIterableEquals assertLinesMatch', [isEqual, 2] as const),
  ...alike('assertNotEquals assertNotSame', [isUnequal, 2] as const),
  ...alike('assertTrue assumeTrue', ['truthy', 1] as const),
  ...alike('assertFalse assumeFalse', ['!truthy', 1] as const),
  ...alike('assertNotNull assumeNotNull', ['!null', 1] as const),
  ...alike('assertThrows assertThrowsExactly expectThrows', [
    (action, [type = NOTHING]) => meets(action, 'throws', matcher('type', type)),
    2,
  ] as readonly [Meaning, number]),
  assertNull: ['null', 1],
  assertInstanceOf: ['type', 2],
  assertDoesNotThrow: [(action) => not(meets(action, 'throws')), 1],
}

function isText(value: Expression | undefined): boolean {
  return (
    textIn(value) !== undefined ||
    (value?.kind === 'operation' && /^(\+|concat)$/.test(value.operator) && value.operands.some(isText))
  )
}

const isTolerance = (value: Expression | undefined): boolean =>
  (value?.kind === 'literal' && typeof value.value === 'number') || /delta|eps|toleran|precision/i.test(lastName(value))

/** What a call does to the test, if it is a framework's. */
export function frameworkCall(node: CallExpression, state: State): Expression | undefined {
  const { callee, args, at } = node
  const word = lastName(callee)
  if (!/^(assert|assum|expectThrows$|fail$|abort$|catchThrowable)/.test(word) || state.overloads.has(word))
    return undefined
  const owner = callee.kind === 'member' ? lastName(callee.of) : (state.imports.get(word) ?? '')
  if (callee.kind === 'member' && !/^(Assert(ions)?|Assum\w+|TestCase|Fail)$/.test(owner)) return undefined
  const [first = NOTHING, second = NOTHING] = args
  const run = (action: Expression): Block => perform(call(action, [], at), at)
  if (word === 'fail' || word === 'abort') return inPlace([{ kind: word === 'fail' ? 'fail' : 'skip', at }], at)
  if (word === 'assertAll') return inPlace(args.filter((arg) => !isText(arg)).flatMap(run), at)
  if (word.startsWith('assertTimeout')) return call(second, [], at)
  if (word === 'assumingThat') return inPlace([branch(first, run(second), [], at)], at)
  if (word.startsWith('catchThrowable')) return operation('thrown', first)

  const [meaning, count = 0] = lookup(JUNIT, word) ?? []
  if (meaning === undefined) return undefined
  const isMessageFirst = owner === '' ? state.isMessageFirst : /^(Assert|Assume|TestCase)$/.test(owner)
  const hasTolerance = meaning === isEqual && args.length === 3 && !isText(first) && isTolerance(args[2])
  const given = args.length > count && isMessageFirst && !hasTolerance ? args.slice(1) : args
  const [subject = NOTHING, extra] = given.slice(count - 1)
  const [expected = NOTHING] = given
  const isNear = meaning === isEqual && extra !== undefined && isTolerance(extra)
  const claim = isNear ? meets(subject, 'near', expected, extra) : claimOf(meaning, subject, [expected])
  if (word.startsWith('assume')) return inPlace([branch(not(claim), [{ kind: 'skip', at }], [], at)], at)
  const result =
    word === 'assertDoesNotThrow'
      ? operation('outcome', subject)
      : /Throws/.test(word)
        ? operation('thrown', subject)
        : subject
  return inPlace([asserts(claim, at)], at, /Throw|InstanceOf/.test(word) ? result : undefined)
}

/** A statement's expression. Chains are read only here, where they are whole. */
export function performed(value: Expression, at: Range, { imports }: State): Block {
  if (value.kind !== 'call') return perform(value, at)
  const claims = fluentClaims(value, imports.get('assertThat') === 'Truth')
  if (claims) return claims.map((claim) => asserts(claim, at))
  const stubbed = stubbedIn(value)
  return [...perform(value, at), ...(stubbed ? [{ kind: 'stub', callee: stubbed, at } as const] : [])]
}

/** `when(mock.call()).thenReturn(...)`, or `doReturn(...).when(mock).call()`. */
function stubbedIn({ callee }: CallExpression): Expression | undefined {
  if (callee.kind !== 'member' || callee.of.kind !== 'call') return undefined
  const [target] = callee.of.args
  if (target === undefined || !/^(when|given)$/.test(lastName(callee.of.callee))) return undefined
  if (dottedName(callee.of.callee) === '') return member(target, callee.name)
  return target.kind === 'call' ? target.callee : undefined
}
