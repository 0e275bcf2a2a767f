// Whether every value that meets one constraint meets another.
import { matchesText, onlyTextOf, requiredTexts } from './patterns.js'
import { ABSENT, negate, TRUTHY } from './relations.js'
import {
  argOf,
  fieldOf,
  isConstant,
  isMatcher,
  isOperation,
  itemsOf,
  literal,
  matcher,
  numberOf,
  type Term,
  textOf,
  UNDEFINED,
} from './term.js'

export function implies(strong: Term, weak: Term): boolean {
  if (strong.id === weak.id) return true
  if (isMatcher(weak, 'allOf')) return weak.args.every((part) => implies(strong, part))
  if (isMatcher(strong, 'anyOf')) return strong.args.every((choice) => implies(choice, weak))
  if (isMatcher(strong, 'allOf')) return strong.args.some((part) => implies(part, weak))
  if (isOperation(strong, '?:') && strong.args.slice(1).every((choice) => implies(choice, weak))) return true
  if (isOperation(weak, '?:') && weak.args.slice(1).every((choice) => implies(strong, choice))) return true
  if (weak.kind !== 'matcher') return fillsOut(strong, weak) || isSpeltOut(strong, weak)
  const wanted = argOf(weak)
  switch (weak.name) {
    case 'anyOf':
      return weak.args.some((choice) => implies(strong, choice))
    case 'not':
      return excludes(strong, wanted)
    case 'truthy':
      return isTruthy(strong)
    case 'type':
      return hasType(strong, wanted)
    case 'having':
      return partsOf(strong, String(wanted.value)).some((part) => implies(part, argOf(weak, 1)))
    case 'fields':
      return hasFields(strong, wanted)
    case 'contains':
      return containsText(strong, wanted) || itemsIn(strong).some((item) => implies(item, wanted))
    case 'startsWith':
    case 'endsWith':
      return hasEdge(strong, weak.name, textOf(wanted))
    case 'matches':
      return matchesPattern(strong, wanted)
    default:
      return isWithin(rangeOf(strong), rangeOf(weak)) || narrowsCustom(strong, weak)
  }
}

/** A pattern that only one text matches. */
function isSpeltOut(strong: Term, weak: Term): boolean {
  const pattern = argOf(strong)
  if (!isMatcher(strong, 'matches') || pattern.kind !== 'regex' || /[im]/.test(String(pattern.value))) return false
  return textOf(weak) !== undefined && onlyTextOf(pattern.name) === textOf(weak)
}

/** Equality with a list or record that has matchers inside. */
function fillsOut(strong: Term, weak: Term): boolean {
  if (strong.kind !== weak.kind) return false
  if (weak.kind === 'field') return strong.name === weak.name && implies(argOf(strong), argOf(weak))
  if (weak.kind === 'list') {
    return strong.args.length === weak.args.length && weak.args.every((item, at) => implies(argOf(strong, at), item))
  }
  if (weak.kind !== 'record') return false
  const isExtra = (part: Term): boolean =>
    part.kind === 'field' && argOf(part).id !== UNDEFINED.id && fieldOf(weak, part.name) === undefined
  return !strong.args.some(isExtra) && hasFields(strong, weak)
}

function hasFields(strong: Term, wanted: Term): boolean {
  const known = isMatcher(strong, 'fields') ? argOf(strong) : strong
  if (known.id === wanted.id) return true
  if (wanted.kind !== 'record') return false
  return wanted.args.every((part) =>
    part.kind === 'field'
      ? partsOf(strong, part.name).some((value) => implies(value, argOf(part)))
      : known.args.some(({ id }) => id === part.id),
  )
}

/** What a constraint on a value says about one of its members. */
export function partsOf(constraint: Term, name: string): Term[] {
  if (isMatcher(constraint, 'allOf')) return constraint.args.flatMap((part) => partsOf(part, name))
  if (isMatcher(constraint, 'having')) return argOf(constraint).value === name ? [argOf(constraint, 1)] : []
  if (isMatcher(constraint, 'contains')) return name === 'length' ? [matcher('>', literal(0))] : []
  const value = isMatcher(constraint, 'fields') ? argOf(constraint) : constraint
  const [items, text] = [itemsOf(value), textOf(value)]
  if (name === 'length' && (items ?? text) !== undefined) return [literal((items ?? text)?.length)]
  if (items) return /^-?\d+$/.test(name) ? [items.at(Number(name)) ?? UNDEFINED] : []
  const found = fieldOf(value, name) ?? keywordOf(value, name)
  if (found) return [found]
  const isClosed = constraint.kind === 'record' && constraint.args.every(({ kind }) => kind === 'field')
  return isClosed ? [UNDEFINED] : []
}

/** A data class keeps what its constructor is given under the same names. */
function keywordOf({ kind, args: [type, ...args] }: Term, name: string): Term | undefined {
  if (kind !== 'call' || !/^[A-Z]/.test(type?.name ?? '')) return undefined
  return args.find((arg) => arg.kind === 'field' && arg.name === name)?.args[0]
}

/** No value meets both. */
export function excludes(strong: Term, other: Term): boolean {
  if (isMatcher(strong, 'not')) {
    return implies(other, argOf(strong)) || (isNullish(argOf(strong)) && isNullish(other))
  }
  if (isMatcher(other, 'not')) return implies(strong, argOf(other))
  if (isMatcher(other, 'anyOf')) return other.args.every((choice) => excludes(strong, choice))
  if (isMatcher(strong, 'anyOf')) return strong.args.every((choice) => excludes(choice, other))
  if (isConstant(strong) && isDecidable(other)) return !implies(strong, other)
  if (other.kind !== 'literal') return false
  if (strong.kind !== 'matcher') return isNullish(other)
  return isNullish(other) ? strong.name !== 'allOf' : isDecidable(strong) && !implies(other, strong)
}

const isNullish = (value: Term): boolean => value.kind === 'literal' && (value.value ?? null) === null
const isDecidable = (constraint: Term): boolean =>
  constraint.kind === 'matcher'
    ? !constraint.name.startsWith('custom') && constraint.args.every(isDecidable)
    : isConstant(constraint)

function isTruthy(strong: Term): boolean {
  if (strong.kind === 'literal') return Boolean(strong.value)
  // What is asked to be truthy is nearly always an object, for which being there is the same.
  if (isMatcher(strong, 'not')) return strong.id === negate(ABSENT).id
  if (isMatcher(strong, 'type')) return !['string', 'number', 'boolean'].includes(String(argOf(strong).value))
  const range = rangeOf(strong)
  return range ? range[0] > 0 || range[1] < 0 : !isMatcher(strong, 'allOf')
}

const ANY_OBJECT = ['object', 'error', 'exception', 'baseexception', 'throwable']
const TYPE_NAMES: Readonly<Record<string, readonly string[]>> = {
  string: ['string', 'str'],
  number: ['number', 'int', 'float', 'integer'],
  boolean: ['boolean', 'bool'],
  list: ['array', 'list', 'tuple', 'object'],
  record: ['object', 'dict'],
}

function hasType(strong: Term, wanted: Term): boolean {
  const name = String(wanted.value)
  if (isMatcher(strong, 'type')) {
    const known = String(argOf(strong).value)
    const isPrimitive = ['string', 'number', 'boolean'].includes(known)
    return (
      !isPrimitive && ANY_OBJECT.includes(name) && ANY_OBJECT.indexOf(known) < Math.max(1, ANY_OBJECT.indexOf(name))
    )
  }
  if (strong.kind === 'call' && argOf(strong).name.toLowerCase() === name) return true
  if (strong.kind === 'matcher' && rangeOf(strong)) return name === 'number'
  if (['matches', 'startsWith', 'endsWith', 'concat'].includes(strong.name)) return name === 'string'
  if (isMatcher(strong, 'contains')) return name === (textOf(argOf(strong)) === undefined ? 'array' : 'string')
  const kind = strong.kind === 'literal' ? typeof strong.value : isMatcher(strong, 'fields') ? 'record' : strong.kind
  return TYPE_NAMES[kind]?.includes(name) ?? false
}

function itemsIn(strong: Term): readonly Term[] {
  return strong.kind === 'list' || isMatcher(strong, 'contains') ? strong.args : []
}

/** Stretches of text that a value with this constraint must hold. */
export function textsIn(constraint: Term): string[] {
  const isTextual = ['contains', 'startsWith', 'endsWith', 'matches'].some((name) => isMatcher(constraint, name))
  const value = isTextual ? argOf(constraint) : constraint
  if (value.kind === 'regex') return ignoresCase(value) ? [] : requiredTexts(value.name)
  return (isOperation(value, 'concat') ? value.args : [value]).flatMap((part) => textOf(part) ?? [])
}

const ignoresCase = ({ value }: Term): boolean => String(value).includes('i')

function containsText(strong: Term, wanted: Term): boolean {
  const text = textOf(wanted)
  if (text !== undefined) return textsIn(strong).some((known) => known.includes(text))
  const known = strong.kind === 'matcher' && strong.name !== 'not' ? argOf(strong) : strong
  if (!isOperation(known, 'concat')) return known.id === wanted.id
  return (isOperation(wanted, 'concat') ? wanted.args : [wanted]).every((part) =>
    part.kind === 'literal' ? containsText(known, part) : known.args.some(({ id }) => id === part.id),
  )
}

function hasEdge(strong: Term, edge: 'startsWith' | 'endsWith', text: string | undefined): boolean {
  if (text === undefined) return false
  const value = isMatcher(strong, edge) ? argOf(strong) : strong
  const source = isMatcher(strong, 'matches') ? argOf(strong).name : ''
  const isAnchored = edge === 'startsWith' ? source.startsWith('^') : source.endsWith('$')
  if (!isAnchored && value.kind === 'matcher') return false
  return (
    textsIn(value)
      .at(edge === 'startsWith' ? 0 : -1)
      ?.[edge](text) ?? false
  )
}

function matchesPattern(strong: Term, pattern: Term): boolean {
  if (pattern.kind !== 'regex') return containsText(strong, pattern)
  const text = textOf(strong)
  if (text !== undefined) return matchesText(pattern, text)
  const known = argOf(strong)
  if (isMatcher(strong, 'matches') && known.kind === 'regex' && known.name.includes(pattern.name)) {
    if (!known.name.replace(pattern.name, '').includes('|') && (ignoresCase(pattern) || !ignoresCase(known)))
      return true
  }
  // Padding stands for whatever else the value may hold, and defeats an anchor that the constraint does not have.
  const [opens, closes] = [hasEdge(strong, 'startsWith', ''), hasEdge(strong, 'endsWith', '')]
  const texts = textsIn(strong)
  return texts.length > 0 && matchesText(pattern, `${opens ? '' : '\0'}${texts.join('\0')}${closes ? '' : '\0'}`)
}

type Range = readonly [low: number, high: number]

export function rangeOf(constraint: Term): Range | undefined {
  const exact = numberOf(constraint)
  if (exact !== undefined) return [exact, exact]
  const bound = constraint.kind === 'matcher' ? numberOf(argOf(constraint)) : undefined
  if (bound === undefined) return undefined
  const step = Math.max(Math.abs(bound) * 1e-15, Number.MIN_VALUE)
  const tolerance = numberOf(constraint.args[1])
  if (constraint.name === 'near') return tolerance === undefined ? undefined : [bound - tolerance, bound + tolerance]
  if (constraint.name === '>' || constraint.name === '>=')
    return [constraint.name === '>' ? bound + step : bound, Infinity]
  if (constraint.name === '<' || constraint.name === '<=')
    return [-Infinity, constraint.name === '<' ? bound - step : bound]
  return undefined
}

function isWithin(inner: Range | undefined, outer: Range | undefined): boolean {
  return inner !== undefined && outer !== undefined && inner[0] >= outer[0] && inner[1] <= outer[1]
}

/** Comparisons with something unknown, and unknown matchers, which further arguments can only narrow. */
function narrowsCustom(strong: Term, weak: Term): boolean {
  const bound = argOf(weak)
  if (weak.name === 'near' && isMatcher(strong, 'near') && argOf(strong).id === bound.id) {
    return (numberOf(strong.args[1]) ?? Infinity) <= (numberOf(weak.args[1]) ?? -1)
  }
  if (['>=', '<=', 'near'].includes(weak.name) && strong.id === bound.id) return true
  if (strong.kind !== 'matcher' || (strong.name !== weak.name && `${strong.name}=` !== weak.name)) return false
  return weak.args.every((arg, at) =>
    weak.name.startsWith('custom') ? implies(argOf(strong, at), arg) : argOf(strong, at).id === arg.id,
  )
}

/**
 * How much a constraint pins down, whatever its values: 3 for an exact value, 2 for a part, a pattern or a bound,
 * 1 for a type or a choice, 0 for mere presence.
 */
export function strengthOf(constraint: Term): number {
  if (constraint.kind !== 'matcher') return 3
  if (constraint.id === TRUTHY.id) return 0
  if (constraint.name === 'not') {
    const inner = argOf(constraint)
    return inner.id === TRUTHY.id ? 2 : isNullish(inner) || inner.id === ABSENT.id ? 0 : 1
  }
  // A computed value inside a partial match may well be a plain one.
  if (constraint.id === ABSENT.id || (constraint.name === 'fields' && argOf(constraint).kind !== 'record')) return 3
  if (constraint.name === 'allOf') return Math.max(0, ...constraint.args.map(strengthOf))
  if (constraint.name === '>' && numberOf(argOf(constraint)) === 0) return 1
  return constraint.name === 'type' || constraint.name === 'anyOf' ? 1 : 2
}
