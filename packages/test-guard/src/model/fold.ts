// Builds terms, computing whatever is known without running anything.
import {
  argOf,
  FALSE,
  field,
  fieldOf,
  isOperation,
  itemsOf,
  list,
  literal,
  named,
  numberOf,
  operation,
  record,
  regex,
  accessChainOf,
  type Term,
  term,
  textOf,
  TRUE,
  UNDEFINED,
  tagged,
} from './term.js'

const MAX_RANGE = 12
const MAX_PARTS = 200
const MAX_TEXT = 100_000

export function member(of: Term, name: string): Term {
  if (of.kind === 'module') return tagged(named(name), { origin: of.origin })
  const place = term('member', name === 'size' ? 'length' : name, [of.place ?? of])
  const known = knownMember(of, name)
  if (known === undefined) return of.place ? term('member', place.name, [of]) : place
  return (of.place ?? of.alias) && !known.place && isWritten(known) ? tagged(known, { place }) : known
}

/** A value that a test spells out, as opposed to one that it computes. */
export const isWritten = ({ kind }: Term): boolean => kind === 'literal' || kind === 'list' || kind === 'record'

function knownMember(of: Term, name: string): Term | undefined {
  const items = itemsOf(of)
  if (items && name === 'length') return literal(items.length)
  if (items && /^-?\d+$/.test(name)) return items.at(Number(name)) ?? (items.length > 0 ? UNDEFINED : undefined)
  if (name === 'length' && textOf(of) !== undefined) return literal(textOf(of)?.length)
  return fieldOf(of, name)
}

export function index(of: Term, key: Term): Term {
  return key.kind === 'literal' ? member(of, String(key.value)) : operation('index', of, key)
}

export function listOf(items: readonly Term[]): Term {
  return list(spreadOut(items))
}

export function spreadOut(items: readonly Term[]): readonly Term[] {
  if (!items.some((item) => isOperation(item, 'spread'))) return items
  return items.flatMap((item) => (isOperation(item, 'spread') ? (itemsOf(argOf(item)) ?? item) : item))
}

export function recordOf(fields: readonly (readonly [key: Term | undefined, value: Term])[]): Term {
  return record(
    fields.flatMap(([key, value]) => {
      if (key === undefined) return value.kind === 'record' ? value.args : operation('spread', value)
      return key.kind === 'literal' ? field(String(key.value), value) : operation('computed', key, value)
    }),
  )
}

/** Whether a condition is known to hold or to fail. */
export function truthOf(value: Term): boolean | undefined {
  if (isUnstable(value)) return undefined
  if (value.kind === 'literal') return Boolean(value.value)
  // A column of a table can decide a condition whose other half is unknown.
  if ((isOperation(value, '&&') || isOperation(value, '||')) && argOf(value, 1).place)
    return truthOf(argOf(value, 1)) === (value.name === '||') ? value.name === '||' : undefined
  if (value.kind === 'list') return value.args.length > 0 || undefined
  return ['record', 'regex', 'function'].includes(value.kind) || undefined
}

/** Read from a variable that is assigned to somewhere, so the value may be another by then. */
export const isUnstable = ({ place }: Term): boolean =>
  place !== undefined && accessChainOf(place).some((part) => isOperation(part, 'variable'))

const OPPOSITES: Readonly<Record<string, string>> = {
  '==': '!=',
  '!=': '==',
  '<': '>=',
  '>=': '<',
  '>': '<=',
  '<=': '>',
}

export function not(value: Term): Term {
  const truth = truthOf(value)
  if (truth !== undefined) return derived(literal(!truth), '!', [value])
  if (value.kind !== 'operation') return operation('!', value)
  if (value.name === '!') return operation('boolean', argOf(value))
  if (value.name === 'boolean') return not(argOf(value))
  if (value.name === '&&' || value.name === '||') {
    return operation(value.name === '&&' ? '||' : '&&', ...value.args.map(not))
  }
  const opposite = Object.hasOwn(OPPOSITES, value.name) ? OPPOSITES[value.name] : undefined
  return opposite ? operation(opposite, ...value.args) : operation('!', value)
}

export function all(conditions: readonly Term[]): Term {
  return conditions
    .filter((condition) => truthOf(condition) !== true)
    .reduce((left, right) => fold('&&', [left, right]), TRUE)
}

/** A result remembers that its operands were read from places, so that no check on it is taken for a tautology. */
function derived(result: Term, operator: string, operands: readonly Term[]): Term {
  return operands.some(({ place }) => place) ? tagged(result, { place: operation(operator, ...operands) }) : result
}

const ARITHMETIC = new Map<string, (a: number, b: number) => number | boolean>([
  ['+', (a, b) => a + b],
  ['-', (a, b) => a - b],
  ['*', (a, b) => a * b],
  ['/', (a, b) => a / b],
  ['%', (a, b) => a % b],
  ['**', (a, b) => a ** b],
  ['<', (a, b) => a < b],
  ['<=', (a, b) => a <= b],
  ['>', (a, b) => a > b],
  ['>=', (a, b) => a >= b],
])

export function fold(operator: string, operands: readonly Term[]): Term {
  return choose(operator, operands) ?? compute(operator, operands) ?? operation(operator, ...operands)
}

function choose(operator: string, [first = UNDEFINED, second = UNDEFINED, third]: readonly Term[]): Term | undefined {
  const truth = truthOf(first)
  switch (operator) {
    case '!':
      return not(first)
    case 'await':
      return first
    case '&&':
      return truth === undefined ? undefined : truth ? second : first
    case '||':
      return truth === undefined ? undefined : truth ? first : second
    case '??':
      return truth === undefined
        ? undefined
        : first.kind === 'literal' && (first.value ?? null) === null
          ? second
          : first
    case '?:':
      return truth === undefined ? undefined : truth ? second : third
    default:
      return undefined
  }
}

function compute(operator: string, operands: readonly Term[]): Term | undefined {
  if (operands.some(isUnstable)) return undefined
  const [first = UNDEFINED, second] = operands
  const [a, b] = [numberOf(first), numberOf(second)]
  const arithmetic = ARITHMETIC.get(operator)
  if (arithmetic && a !== undefined && b !== undefined) return derived(literal(arithmetic(a, b)), operator, operands)
  switch (operator) {
    case '-':
      return a !== undefined && second === undefined ? literal(-a) : undefined
    case '+':
      if (first.kind === 'list' && second?.kind === 'list') return list([...first.args, ...second.args])
      return operands.some((part) => textOf(part) !== undefined || isOperation(part, 'concat'))
        ? concat(operands)
        : undefined
    case 'concat':
      return concat(operands)
    case '==':
    case '!=':
      if (
        !isWritten(first) ||
        second?.kind !== 'literal' ||
        (first.kind !== 'literal' && (second.value ?? null) !== null)
      )
        return undefined
      return derived((first.id === second.id) === (operator === '==') ? TRUE : FALSE, operator, operands)
    case 'typeof':
      return first.kind === 'literal' ? derived(literal(typeof first.value), operator, operands) : undefined
    case 'instanceof':
      return isWritten(first) && second?.name === 'str'
        ? derived(literal(textOf(first) !== undefined), operator, operands)
        : undefined
    case 'regex':
      return textOf(first) === undefined ? undefined : regex(String(first.value), textOf(second))
    case 'range':
      return a === undefined || b === undefined || b - a > MAX_RANGE
        ? undefined
        : list(Array.from({ length: b - a }, (_, offset) => literal(a + offset)))
    case 'entries':
      return entriesOf(first)
    case 'zip':
      return zipped(operands)
    case 'slice':
      return sliceOf(first, operands.slice(1))
    default:
      return undefined
  }
}

function concat(operands: readonly Term[]): Term {
  const parts: Term[] = []
  for (const part of operands.flatMap((operand) => (isOperation(operand, 'concat') ? operand.args : operand))) {
    const last = textOf(parts.at(-1))
    if (part.kind !== 'literal') parts.push(part)
    else if (last !== undefined && last.length < MAX_TEXT) parts[parts.length - 1] = literal(last + String(part.value))
    else if (part.value !== '') parts.push(literal(String(part.value)))
  }
  const [only = literal('')] = parts
  if (parts.length > MAX_PARTS) return operation('long', ...operands)
  return parts.length <= 1 && only.kind === 'literal'
    ? derived(only, 'concat', operands)
    : operation('concat', ...parts)
}

function entriesOf(value: Term): Term | undefined {
  const items = itemsOf(value)
  if (items) return list(items.map((item, position) => list([literal(position), item])))
  if (value.kind !== 'record' || value.args.some(({ kind }) => kind !== 'field')) return undefined
  return list(value.args.map((part) => list([literal(part.name), argOf(part)])))
}

function zipped(lists: readonly Term[]): Term | undefined {
  if (lists.length === 0 || !lists.every(itemsOf)) return undefined
  const length = Math.min(...lists.map(({ args }) => args.length))
  return list(Array.from({ length }, (_, at) => list(lists.map((items) => argOf(items, at)))))
}

function sliceOf(value: Term, bounds: readonly Term[]): Term | undefined {
  if (bounds.every(({ id }) => id === UNDEFINED.id)) return value
  const items = itemsOf(value)
  if (!items || bounds.some(({ kind }) => kind !== 'literal')) return undefined
  return list(items.slice(numberOf(bounds[0]), numberOf(bounds[1])))
}
