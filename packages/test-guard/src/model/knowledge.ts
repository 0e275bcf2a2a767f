import { alternativesOf, type Claim, claimsOf } from './claims.js'
import { member } from './fold.js'
import { implies, partsOf, strengthOf } from './implication.js'
import { keyedBy, unprojected } from './projections.js'
import { PRESENT } from './relations.js'
import {
  argOf,
  isMatcher,
  isOperation,
  itemsOf,
  literal,
  matcher,
  operation,
  accessChainOf,
  type Term,
  UNDEFINED,
} from './term.js'

/** Claims on one subject that are tried before giving up, which keeps matching near linear. */
const MAX_CANDIDATES = 200

type Said<Known> = readonly [constraint: Term, source: Known]

/** A set of claims, indexed to answer what follows from them. */
export class Knowledge<Known extends Claim> {
  readonly #bySubject = new Map<number, Known[]>()
  /** Claims on the members of a subject, and on what its methods return. */
  readonly #byOwner = new Map<number, Known[]>()

  readonly #byProjection = new Map<number, Said<Known>[]>()

  constructor(claims: Iterable<Known> = []) {
    for (const claim of claims) this.add(claim)
  }

  add(claim: Known): void {
    addToIndex(this.#bySubject, claim.subject.id, claim)
    // A value that a choice or a fallback looks at need not be there.
    const accessChain = accessChainOf(claim.subject).slice(0, 6)
    const end = accessChain.findIndex((part) => part.kind === 'operation' && /^(\?[:?]|!|\|\||&&)$/.test(part.name))
    for (const owner of accessChain.slice(1, end < 0 ? undefined : end + 1)) addToIndex(this.#byOwner, owner.id, claim)
    for (const { subject, constraint } of plainly(claim) ?? [])
      addToIndex(this.#byProjection, subject.id, [constraint, claim])
    const isSize = claim.subject.kind === 'member' && claim.subject.name === 'length'
    const keyed = isSize ? (keyedBy(argOf(claim.subject)) ?? argOf(claim.subject)) : keyedBy(claim.subject)
    if (keyed === undefined) return
    for (const size of isSize ? [claim.constraint] : partsOf(claim.constraint, 'length'))
      addToIndex(this.#byProjection, keyCountOf(keyed).id, [size, claim])
  }

  on(subject: Term): readonly Known[] {
    return this.#bySubject.get(subject.id) ?? []
  }

  within(subject: Term): readonly Known[] {
    return this.#byOwner.get(subject.id) ?? []
  }

  /** The constraints on a subject: stated ones, and those that follow from a claim on a value that it is part of. */
  about(subject: Term): Said<Known>[] {
    const stated = [
      ...this.on(subject)
        .slice(0, MAX_CANDIDATES)
        .map((claim) => [claim.constraint, claim] as const),
      ...(this.#byProjection.get(subject.id)?.slice(0, MAX_CANDIDATES) ?? []),
    ]
    if (subject.kind !== 'member') return stated
    const projected = this.about(argOf(subject)).flatMap(([whole, claim]) =>
      partsOf(whole, subject.name).map((part) => [part, claim] as const),
    )
    return [...stated, ...projected]
  }

  /** The claims from which `claim` follows, among those that `admits` lets in; undefined if it does not. */
  proof(claim: Claim, admits: (known: Known) => boolean = () => true): Known[] | undefined {
    const { subject, constraint } = claim
    const direct = this.about(subject).find(([known, source]) => implies(known, constraint) && admits(source))
    if (direct) return [direct[1]]
    if (isOperation(subject, 'any')) {
      for (const alternative of alternativesOf(claim)) {
        const found = this.proof(alternative, admits)
        if (found) return found
      }
      return undefined
    }
    return this.#byUse(claim, admits) ?? this.#byLength(claim, admits) ?? this.#byParts(claim, admits)
  }

  /** A value whose member is checked is there, and so is a list with a checked item. */
  #byUse({ subject, constraint }: Claim, admits: (known: Known) => boolean): Known[] | undefined {
    const isThere =
      strengthOf(constraint) === 0 ||
      (isMatcher(constraint, 'type') && ['object', 'array', 'function'].includes(String(argOf(constraint).value)))
    const isNonEmpty = subject.name === 'length' && isMatcher(constraint, '>') && argOf(constraint).value === 0
    const isItem = isMatcher(constraint, 'contains')
    if (!isThere && !isNonEmpty && !isItem) return undefined
    const users = this.within(isNonEmpty ? argOf(subject) : subject).slice(0, MAX_CANDIDATES)
    const user = users.find((known) => {
      if (implies(UNDEFINED, known.constraint) || !admits(known)) return false
      if (isItem) return argOf(known.subject).id === subject.id && implies(known.constraint, argOf(constraint))
      return isThere || accessChainOf(known.subject).some(({ name }) => /^-?\d+$/.test(name))
    })
    return user && [user]
  }

  /** An item is there if its list is long enough. */
  #byLength({ subject, constraint }: Claim, admits: (known: Known) => boolean): Known[] | undefined {
    if (subject.kind !== 'member' || !/^\d+$/.test(subject.name) || strengthOf(constraint) > 0) return undefined
    const isLonger = matcher('>', literal(Number(subject.name)))
    return this.proof({ subject: member(argOf(subject), 'length'), constraint: isLonger }, admits)
  }

  #byParts({ subject, constraint }: Claim, admits: (known: Known) => boolean): Known[] | undefined {
    const parts = plainly({ subject, constraint }) ?? partClaims(subject, constraint)
    if (parts === undefined) return undefined
    const proofs: Known[] = []
    for (const part of parts) {
      const found = this.proof(part, admits)
      if (found === undefined) return undefined
      proofs.push(...found)
    }
    return proofs
  }
}

/** What a claim asks of its subject, or of a member of it at any depth. */
export const askedOfPart = (claim: Claim, part: Term): Term[] =>
  new Knowledge([claim]).about(part).map(([constraint]) => constraint)

const plainly = (claim: Claim): Claim[] | undefined =>
  unprojected(claim)?.flatMap(({ subject, constraint }) => claimsOf(subject, constraint))

const keyCountOf = (value: Term): Term => operation('key count', value)

/** Claims that together say as much. An exact record also rules out further fields. */
function partClaims(subject: Term, constraint: Term): Claim[] | undefined {
  if (isMatcher(constraint, 'allOf')) return constraint.args.map((part) => ({ subject, constraint: part }))
  if (isMatcher(constraint, 'having')) {
    return [{ subject: member(subject, String(argOf(constraint).value)), constraint: argOf(constraint, 1) }]
  }
  const items = constraint.id === literal('').id ? [] : itemsOf(constraint)
  if (items) {
    const each = items.map((item, at) => ({ subject: member(subject, String(at)), constraint: item }))
    return [{ subject: member(subject, 'length'), constraint: literal(items.length) }, ...each]
  }
  const fields = isMatcher(constraint, 'fields') ? argOf(constraint) : constraint
  if (fields.kind !== 'record' || fields.args.some(({ kind }) => kind !== 'field')) return undefined
  const each = fields.args.map((part) => ({ subject: member(subject, part.name), constraint: argOf(part) }))
  if (fields === constraint) return [{ subject: keyCountOf(subject), constraint: literal(each.length) }, ...each]
  return each.length === 0 ? [{ subject, constraint: PRESENT }] : each
}

export function addToIndex<Key, Item>(index: Map<Key, Item[]>, key: Key, item: Item): void {
  const items = index.get(key)
  if (items) items.push(item)
  else index.set(key, [item])
}
