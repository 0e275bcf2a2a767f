// What each framework's words mean. A leading `!` negates the relation.
import { constraintOf, negate, type Relation } from '../../../model/relations.js'
import type { Term } from '../../../model/term.js'

export type Meaning = Relation | `!${Relation}`

/** Each meaning's words, with spaces between them. */
function table(words: Partial<Record<Meaning, string>>): ReadonlyMap<string, Meaning> {
  const entries = Object.entries(words) as [Meaning, string][]
  return new Map(entries.flatMap(([meaning, names]) => names.split(' ').map((name) => [name, meaning] as const)))
}

export function constraintFor(meaning: Meaning, args: readonly Term[]): Term {
  const constraint = constraintOf(meaning.replace('!', '') as Relation, args)
  return meaning.startsWith('!') ? negate(constraint) : constraint
}

/** `expect(subject).word(...)` in Vitest, Jest, Jasmine, Bun, Playwright and Deno. */
export const MATCHERS = table({
  equal: 'toBe toEqual toStrictEqual',
  subset: 'toMatchObject',
  truthy: 'toBeTruthy',
  falsy: 'toBeFalsy',
  true: 'toBeTrue',
  false: 'toBeFalse',
  null: 'toBeNull',
  undefined: 'toBeUndefined',
  defined: 'toBeDefined',
  absent: 'toBeNil toBeNullable',
  type: 'toBeInstanceOf toBeTypeOf',
  greater: 'toBeGreaterThan',
  atLeast: 'toBeGreaterThanOrEqual',
  less: 'toBeLessThan',
  atMost: 'toBeLessThanOrEqual',
  nearDigits: 'toBeCloseTo',
  contains: 'toContain toContainEqual toInclude',
  containsAll: 'toIncludeAllMembers',
  sameItems: 'toIncludeSameMembers',
  startsWith: 'toStartWith',
  endsWith: 'toEndWith',
  matches: 'toMatch',
  oneOf: 'toBeOneOf',
  length: 'toHaveLength toHaveSize toBeArrayOfSize',
  property: 'toHaveProperty',
  throws: 'toThrow toThrowError',
  called: 'toHaveBeenCalled toBeCalled',
  calledOnce: 'toHaveBeenCalledOnce',
  calledTimes: 'toHaveBeenCalledTimes toBeCalledTimes',
  calledWith: 'toHaveBeenCalledWith toBeCalledWith',
  calledOnceWith: 'toHaveBeenCalledExactlyOnceWith',
  lastCalledWith: 'toHaveBeenLastCalledWith lastCalledWith',
  nthCalledWith: 'toHaveBeenNthCalledWith nthCalledWith',
})

/** Playwright's and jest-dom's matchers, which read one property of a page or an element. */
export const PROPERTY_MATCHERS = new Map<string, readonly [property: string, meaning: Meaning]>([
  ['toHaveText', ['textContent', 'equal']],
  ['toContainText', ['textContent', 'matches']],
  ['toHaveTextContent', ['textContent', 'matches']],
  ['toHaveTitle', ['title', 'equal']],
  ['toHaveURL', ['url', 'equal']],
  ['toHaveValue', ['value', 'equal']],
  ['toHaveClass', ['classList', 'contains']],
  ['toHaveCount', ['length', 'equal']],
  ['toBeVisible', ['visible', 'true']],
  ['toBeHidden', ['visible', 'false']],
  ['toBeDisabled', ['disabled', 'true']],
  ['toBeEnabled', ['disabled', 'false']],
  ['toBeChecked', ['checked', 'true']],
])

/** `expect.word(...)` inside an expected value. */
export const WILDCARDS = table({
  type: 'any',
  present: 'anything',
  fields: 'objectContaining',
  containsAll: 'arrayContaining',
  contains: 'stringContaining',
  matchesRegex: 'stringMatching',
  nearDigits: 'closeTo',
  oneOf: 'toBeOneOf',
})

/** Chai's words that take arguments. */
export const CHAI_METHODS = table({
  equal: 'equal equals eq eql eqls',
  type: 'a an instanceof instanceOf',
  greater: 'above gt greaterThan',
  atLeast: 'least gte greaterThanOrEqual',
  less: 'below lt lessThan',
  atMost: 'most lte lessThanOrEqual',
  between: 'within',
  near: 'closeTo approximately',
  contains: 'include includes contain contains string',
  subset: 'containSubset',
  sameItems: 'members',
  matches: 'match matches',
  oneOf: 'oneOf',
  length: 'length lengthOf',
  property: 'property ownProperty haveOwnProperty',
  throws: 'throw throws Throw rejectedWith',
  calledTimes: 'callCount',
  calledWith: 'calledWith calledWithExactly',
  calledOnceWith: 'calledOnceWith calledOnceWithExactly',
})

/** Chai's words that assert by being read. */
export const CHAI_PROPERTIES = table({
  truthy: 'ok',
  true: 'true',
  false: 'false',
  null: 'null',
  undefined: 'undefined',
  present: 'exist exists',
  empty: 'empty',
  throws: 'rejected',
  '!throws': 'fulfilled',
  called: 'called',
  '!called': 'notCalled',
  calledOnce: 'calledOnce',
})

/** `word(subject, message?)` in node:assert, Chai's assert, AVA, tap, tape, uvu and Deno. */
export const UNARY_ASSERTIONS = table({
  truthy: 'ok assert truthy isOk',
  falsy: 'notOk falsy isNotOk assertFalse ifError error',
  true: 'true isTrue',
  false: 'false isFalse',
  null: 'isNull',
  '!null': 'isNotNull',
  undefined: 'isUndefined',
  defined: 'isDefined',
  present: 'exists assertExists',
  absent: 'notExists',
  empty: 'isEmpty',
  nonEmpty: 'isNotEmpty',
  '!throws': 'doesNotThrow doesNotReject notThrows notThrowsAsync resolves',
})

/** `word(subject, expected, message?)` in the same. */
export const BINARY_ASSERTIONS = table({
  equal:
    'equal equals strictEqual deepEqual deepEquals deepStrictEqual is same strictSame looseEqual assertEquals assertStrictEquals',
  '!equal':
    'not notEqual notStrictEqual notDeepEqual notDeepStrictEqual isNot notSame strictNotSame assertNotEquals assertNotStrictEquals',
  subset: 'like has hasStrict partialDeepStrictEqual deepInclude containSubset assertObjectMatch',
  matches: 'match regex assertMatch',
  '!matches': 'doesNotMatch notMatch notRegex assertNotMatch',
  contains: 'include assertStringIncludes',
  '!contains': 'notInclude',
  containsAll: 'includeMembers assertArrayIncludes',
  sameItems: 'sameMembers sameDeepMembers',
  type: 'type typeOf instanceOf instance assertInstanceOf',
  greater: 'isAbove assertGreater',
  atLeast: 'isAtLeast assertGreaterOrEqual',
  less: 'isBelow assertLess',
  atMost: 'isAtMost assertLessOrEqual',
  length: 'lengthOf',
  property: 'property hasProp hasOwnProp',
  oneOf: 'oneOf',
})

/** Those that take more than one expected argument. */
export const LONGER_ASSERTIONS = table({
  near: 'closeTo approximately assertAlmostEquals',
  property: 'propertyVal deepPropertyVal',
  throws: 'throws rejects throwsAsync isRejected assertThrows assertRejects',
})
