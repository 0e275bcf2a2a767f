// The vocabulary that every framework's table maps to. A relation turns an assertion's arguments into a constraint.
// A constraint is a term: a plain value stands for equality, and a matcher for anything looser.
import { fold, member } from './fold.js'
import {
  argOf,
  field,
  isMatcher,
  itemsOf,
  list,
  literal,
  matcher,
  NULL,
  numberOf,
  record,
  accessChainOf,
  type Term,
  textOf,
  UNDEFINED,
  withArgs,
} from './term.js'

export const TRUTHY = matcher('truthy')
export const FALSY = matcher('not', TRUTHY)
export const ANYTHING = matcher('allOf')
export const ABSENT = matcher('anyOf', NULL, UNDEFINED)
export const PRESENT = matcher('not', ABSENT)

const OPPOSITES = new Map([
  ['>', '<='],
  ['<=', '>'],
  ['<', '>='],
  ['>=', '<'],
])

export function negate(constraint: Term): Term {
  if (constraint.kind !== 'matcher') return matcher('not', constraint)
  if (constraint.name === 'not') return argOf(constraint)
  if (constraint.name === 'having') return matcher('having', argOf(constraint), negate(argOf(constraint, 1)))
  if (constraint.name === 'throws') return matcher('throws', negate(argOf(constraint)))
  const opposite = OPPOSITES.get(constraint.name)
  return opposite ? matcher(opposite, ...constraint.args) : matcher('not', constraint)
}

export function having(path: string | readonly string[], constraint: Term): Term {
  return [path].flat().reduceRight((inner, name) => matcher('having', literal(name), inner), constraint)
}

export const allOf = (parts: readonly Term[]): Term => (parts.length === 1 && parts[0]) || matcher('allOf', ...parts)
const calls = (constraint: Term): Term => having(['mock', 'calls'], constraint)
const nonEmpty = having('length', matcher('>', literal(0)))

/** Lets every record inside have further fields. */
function subset(value: Term): Term {
  if (value.kind === 'list') return list(value.args.map(subset))
  if (value.kind !== 'record')
    return value.kind === 'literal' || value.kind === 'matcher' ? value : matcher('fields', value)
  const fields = value.args.map((part) => (part.kind === 'field' ? field(part.name, subset(argOf(part))) : part))
  return matcher('fields', record(fields))
}

/** `Number`, `'number'` and `int` name one type. */
function type(value: Term): Term {
  const name = textOf(value) ?? (value.kind === 'name' || value.kind === 'member' ? value.name : undefined)
  if (name === undefined) return matcher('type', value)
  return name === 'undefined' ? UNDEFINED : matcher('type', literal(name.toLowerCase()))
}

const isPattern = (value: Term): boolean => value.kind === 'regex' || value.name === 'regex'
const matches = (value: Term): Term =>
  matcher(isPattern(value) || value.kind === 'call' ? 'matches' : 'contains', value)

/** Each argument narrows the error: a type, a message or part of one, a pattern, or some of its fields. */
function errorLike(value: Term): Term {
  if (isMatcher(value, 'throws')) return argOf(value)
  if (value.kind === 'matcher') return value
  if (value.id === UNDEFINED.id) return PRESENT
  if (value.kind === 'record') return subset(withArgs(value, value.args.map(patternsAsMatchers)))
  if (value.kind === 'call' && /Error$|Exception$/.test(argOf(value).name) && value.args[1]) {
    const message = having('message', value.args[1])
    return argOf(value).name === 'Error' ? message : allOf([type(argOf(value)), message])
  }
  if (value.kind === 'call' && /Error$/.test(accessChainOf(value).at(-1)?.name ?? ''))
    return matcher('custom error', value)
  const isType = (value.kind === 'name' || value.kind === 'member') && /^[A-Z]\w*[a-z]/.test(value.name)
  return isType ? type(value) : having('message', matches(value))
}

function patternsAsMatchers(part: Term): Term {
  return part.kind === 'field' && isPattern(argOf(part)) ? field(part.name, matcher('matches', argOf(part))) : part
}

function property(key: Term, value?: Term): Term {
  const path = itemsOf(key)?.map((part) => String(part.value)) ?? textOf(key)?.split('.')
  if (path === undefined) return matcher('property', key, value ?? ANYTHING)
  return having(path, value ?? negate(UNDEFINED))
}

function containsAll(items: Term): Term {
  const known = itemsOf(items)
  return known ? allOf(known.map((item) => matcher('contains', item))) : matcher('containsAll', items)
}

type Builder = (first: Term, rest: readonly Term[], given: readonly Term[]) => Term

const BUILDERS = {
  equal: (value) => value,
  /** (value): as `equal`, but records may have further fields. */
  subset,
  /** (record): further fields at the top level only. */
  fields: (value) => matcher('fields', value),
  anything: () => ANYTHING,
  truthy: () => TRUTHY,
  falsy: () => FALSY,
  true: () => literal(true),
  false: () => literal(false),
  null: () => NULL,
  undefined: () => UNDEFINED,
  defined: () => negate(UNDEFINED),
  /** Neither null nor undefined. */
  present: () => PRESENT,
  absent: () => ABSENT,
  type,
  greater: (bound) => matcher('>', bound),
  atLeast: (bound) => matcher('>=', bound),
  less: (bound) => matcher('<', bound),
  atMost: (bound) => matcher('<=', bound),
  /** (low, high), both included. */
  between: (low, [high = low]) => allOf([matcher('>=', low), matcher('<=', high)]),
  /** (value, tolerance) */
  near: (value, [tolerance = literal(1e-6)]) => matcher('near', value, tolerance),
  /** (value, decimal places) */
  nearDigits: (value, [digits]) => matcher('near', value, literal(10 ** -(numberOf(digits) ?? 2) / 2)),
  /** (item or substring) */
  contains: (item) => matcher('contains', item),
  /** (list) */
  containsAll,
  /** (list): the same items in any order. */
  sameItems: (items) => allOf([having('length', member(items, 'length')), containsAll(items)]),
  startsWith: (text) => matcher('startsWith', text),
  endsWith: (text) => matcher('endsWith', text),
  /** (regex), or a plain string for a substring. */
  matches,
  /** (regex or its source as a string), found anywhere in the subject. */
  matchesRegex: (source) => matcher('matches', source.kind === 'regex' ? source : fold('regex', [source])),
  /** (list) */
  oneOf: (choices) => (itemsOf(choices) ? matcher('anyOf', ...choices.args) : matcher('in', choices)),
  /** (number or matcher) */
  length: (size) => having('length', size),
  empty: () => having('length', literal(0)),
  nonEmpty: () => nonEmpty,
  /** (key or dotted path, value?) */
  property: (key, [value]) => property(key, value),
  /** (...type, message, regex, record or matcher). The subject is a function, or an expression that may throw. */
  throws: (_, __, given) => matcher('throws', given.length > 0 ? allOf(given.map(errorLike)) : PRESENT),
  called: () => calls(nonEmpty),
  calledOnce: () => calls(having('length', literal(1))),
  calledTimes: (times) => calls(having('length', times)),
  /** (...arguments) */
  calledWith: (_, __, given) => calls(matcher('contains', list(given))),
  calledOnceWith: (_, __, given) => calls(list([list(given)])),
  lastCalledWith: (_, __, given) => calls(having('-1', list(given))),
  /** (position from 1, ...arguments) */
  nthCalledWith: (position, rest) => calls(having(String((numberOf(position) ?? 1) - 1), list(rest))),
  /** (value or matcher) */
  not: negate,
  allOf: (_, __, given) => allOf(given),
  anyOf: (_, __, given) => matcher('anyOf', ...given),
  /** (name, ...arguments): a matcher that we know nothing about. */
  custom: (name, rest) => matcher(`custom ${name.value}`, ...rest),
} satisfies Record<string, Builder>

export type Relation = keyof typeof BUILDERS

export function constraintOf(relation: Relation, args: readonly Term[] = []): Term {
  const build: Builder = BUILDERS[relation]
  return build(args[0] ?? UNDEFINED, args.slice(1), args)
}
