import type { Closure, Native } from '../evaluate/runtime.js'
import type { Primitive } from '../program/form.js'
import { hash } from './hash.js'

const KINDS = [
  'literal',
  'regex',
  'name',
  'module',
  'member',
  'call',
  'list',
  'record',
  'field',
  'operation',
  'matcher',
  'function',
  'native',
] as const

export type TermKind = (typeof KINDS)[number]

/** Where a name was imported. */
export interface Origin {
  readonly from: string
  readonly specifier: string
}

/** A symbolic value: an expression with its variables, constants and helpers inlined. */
export interface Term {
  readonly kind: TermKind
  readonly name: string
  /** For a call, the callee comes first. */
  readonly args: readonly Term[]
  /** A hash of the three above, the same in every file and snapshot. */
  readonly id: number
  readonly depth: number
  /** How many parts it would have if none were shared, down to calls and members. */
  readonly size: number
  /** It is, or is a container of, a function that has not been evaluated. */
  readonly holdsFunction: boolean
  readonly value?: Primitive
  readonly origin?: Origin
  /** The variable that held it. */
  readonly alias?: string
  /** For a value that may have changed since it was written, where it was read from. */
  readonly place?: Term
  readonly closure?: Closure
  readonly native?: Native
}

const NO_ARGS: readonly Term[] = []
const NO_TAGS: Tags = {}
/** A deeper or larger term keeps only its identity, so that whatever reads terms may recurse. */
const MAX_DEPTH = 200
const MAX_SIZE = 200_000
const TOO_LARGE = { kind: 'operation', name: 'large', args: NO_ARGS, depth: 0, size: 1, holdsFunction: false } as const
const CONTAINERS: ReadonlySet<TermKind> = new Set(['list', 'record', 'field', 'operation'])

export function term(kind: TermKind, name: string, args = NO_ARGS): Term {
  const parts = [KINDS.indexOf(kind)]
  let holdsFunction = false
  let depth = 0
  let size = 1
  for (const arg of args) {
    parts.push(arg.id)
    holdsFunction ||= arg.holdsFunction
    depth = Math.max(depth, arg.depth + 1)
    if (kind !== 'call' && kind !== 'member') size += arg.size
  }
  holdsFunction &&= CONTAINERS.has(kind)
  const id = hash(name, parts)
  if (depth > MAX_DEPTH || size > MAX_SIZE) return tagged({ ...TOO_LARGE, id }, NO_TAGS)
  return tagged({ kind, name, args, id, depth, size, holdsFunction }, NO_TAGS)
}

type Tags = Partial<Pick<Term, 'value' | 'origin' | 'alias' | 'place' | 'closure' | 'native' | 'holdsFunction'>>

/** A copy with further properties. All terms have every property, in one order, which makes the evaluator several times as fast. */
export function tagged(base: Term, tags: Tags): Term {
  return {
    kind: base.kind,
    name: base.name,
    args: base.args,
    id: base.id,
    depth: base.depth,
    size: base.size,
    holdsFunction: tags.holdsFunction ?? base.holdsFunction,
    value: tags.value === undefined ? base.value : tags.value,
    origin: tags.origin ?? base.origin,
    alias: tags.alias ?? base.alias,
    place: tags.place ?? base.place,
    closure: tags.closure ?? base.closure,
    native: tags.native ?? base.native,
  }
}

export const idsOf = (terms: readonly Term[]): number[] => terms.map(({ id }) => id)
export const literal = (value: Primitive): Term =>
  tagged(term('literal', typeof value === 'string' ? `"${value}` : String(value)), { value })
export const regex = (source: string, flags = ''): Term =>
  tagged(term('regex', source, flags.includes('i') ? [named('ignoring case')] : undefined), { value: flags })
export const named = (name: string): Term => term('name', name)
export const call = (callee: Term, args: readonly Term[]): Term => term('call', '', [callee, ...args])
export const list = (items: readonly Term[]): Term => term('list', '', items)
export const field = (name: string, value: Term): Term => term('field', name, [value])
export const operation = (name: string, ...args: Term[]): Term => term('operation', name, args)
export const matcher = (name: string, ...args: Term[]): Term => term('matcher', name, args)
/** What an expression throws or rejects with; undefined if it does not. */
export const thrown = (action: Term): Term => operation('thrown', action)

export const UNDEFINED = literal(undefined)
export const NULL = literal(null)
export const TRUE = literal(true)
export const FALSE = literal(false)

/** Of fields with one name the last wins. Anything else among `parts` is a spread or computed field. */
export function record(parts: readonly Term[]): Term {
  const fields = new Map(parts.filter(({ kind }) => kind === 'field').map((part) => [part.name, part]))
  const sorted = [...fields.values()].sort((a, b) => (a.name < b.name ? -1 : 1))
  return term('record', '', [...sorted, ...parts.filter(({ kind }) => kind !== 'field')])
}

export const argOf = ({ args }: Term, index = 0): Term => args[index] ?? UNDEFINED
export const isOperation = (value: Term, name: string): boolean => value.kind === 'operation' && value.name === name
export const isMatcher = (value: Term, name: string): boolean => value.kind === 'matcher' && value.name === name
export const textOf = (value: Term | undefined): string | undefined =>
  value?.kind === 'literal' && typeof value.value === 'string' ? value.value : undefined
export const numberOf = (value: Term | undefined): number | undefined =>
  value?.kind === 'literal' && typeof value.value === 'number' ? value.value : undefined

export function fieldOf(value: Term | undefined, name: string): Term | undefined {
  if (value?.kind !== 'record') return undefined
  return value.args.find((part) => part.kind === 'field' && part.name === name)?.args[0]
}

/** A list's items, if all are known. */
export function itemsOf(value: Term | undefined): readonly Term[] | undefined {
  return value?.kind === 'list' && !value.args.some((item) => isOperation(item, 'spread')) ? value.args : undefined
}

/** Written out in full, with nothing computed. */
export function isConstant(value: Term): boolean {
  if (value.kind === 'literal' || value.kind === 'regex') return true
  return (value.kind === 'list' || value.kind === 'record' || value.kind === 'field') && value.args.every(isConstant)
}

/** The last name of what a call calls. */
export function calleeName(value: Term): string | undefined {
  return value.kind === 'call' ? argOf(value).name : undefined
}

/** Visits each distinct subterm once. Terms share their parts, so a plain recursion could take exponential time. */
export function walkTerms(roots: readonly Term[], visit: (part: Term) => void): void {
  const seen = new Set<number>()
  for (let pending = [...roots], next; (next = pending.pop());) {
    if (seen.has(next.id)) continue
    seen.add(next.id)
    visit(next)
    for (const arg of next.args) pending.push(arg)
  }
}

export function holdsTerm(whole: Term, wanted: (part: Term) => boolean): boolean {
  let found = false
  walkTerms([whole], (part) => (found ||= wanted(part)))
  return found
}

/** Whether one term is a part of another. It enters only what is deep enough to hold it. */
export function contains(whole: Term, { id, depth }: Term): boolean {
  const seen = new Set<number>()
  for (let pending = [whole], next; (next = pending.pop());) {
    if (next.id === id) return true
    if (next.depth <= depth || seen.has(next.id)) continue
    seen.add(next.id)
    for (const arg of next.args) pending.push(arg)
  }
  return false
}

/** Rebuilds terms from the leaves up. */
export function rewriter(change: (part: Term) => Term): (whole: Term) => Term {
  const done = new Map<number, Term>()
  return function rewrite(whole: Term): Term {
    let result = done.get(whole.id)
    if (result === undefined) {
      const args = whole.args.map(rewrite)
      const isSame = args.every((arg, index) => arg.id === whole.args[index]?.id)
      result = change(isSame ? whole : withArgs(whole, args))
      done.set(whole.id, result)
    }
    return result
  }
}

export function withArgs(whole: Term, args: readonly Term[]): Term {
  return tagged(whole.kind === 'record' ? record(args) : term(whole.kind, whole.name, args), { alias: whole.alias })
}

/** A term and all that it is read from. For `cart.items.length`: itself, `cart.items` and `cart`. */
export function accessChainOf(value: Term): Term[] {
  const accessChain = [value]
  for (let part = value; part.args[0] && ['member', 'call', 'operation'].includes(part.kind);) {
    accessChain.push((part = part.args[0]))
  }
  return accessChain
}

/** The subject, then each value that it is a member of. */
export function ownersOf(subject: Term): Term[] {
  return subject.kind === 'member' ? [subject, ...ownersOf(argOf(subject))] : [subject]
}
