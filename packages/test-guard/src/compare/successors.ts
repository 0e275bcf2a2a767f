// For a check that is not kept, the new check that took its place, and what that did to it.
import { oncePer } from '@jidoka/core'
import { alternativesOf } from '../model/claims.js'
import { implies, strengthOf } from '../model/implication.js'
import { file, Knowledge } from '../model/knowledge.js'
import { ABSENT } from '../model/relations.js'
import { surfaceOf } from '../model/show.js'
import { hash } from '../model/hash.js'
import { argOf, holdsTerm, isConstant, isMatcher, spineOf, type Term, textOf } from '../model/term.js'
import { type Check, isCompletion, isLive, type Test } from '../model/test.js'
import type { Evidence } from '../source/evidence.js'
import { wordsOf } from '../source/words.js'
import { hindranceOf } from './conditions.js'
import type { Keeping, Stray } from './keeping.js'
import { isAlternative, isDerived, isDistinctive, isLooser, rawOf, shapeOf } from './loosening.js'
import type { Loss } from './loss.js'
import { hasOtherInput, isRerouted } from './scenario.js'

const MAX_CANDIDATES = 50

type Verdict = Loss | 'kept'

/** One way in which a new check can be recognised as the successor of an old one. */
interface Kinship {
  /** Equal keys make a candidate. */
  keysOf(check: Check, isOld: boolean): readonly number[]
  /** Whether to look in the other changed tests too, and not only in the partner. */
  readonly isWide?: boolean
  judge(stray: Stray, after: Check): Verdict | undefined
}

export class Successors {
  readonly #taken = new Set<Check>()

  constructor(
    private readonly keeping: Keeping,
    private readonly evidence: Evidence,
    private readonly changed: readonly Test[],
  ) {}

  /** Tries the surer kinships first, on all strays, so that a guess never takes another's true successor. */
  resolve(strays: readonly Stray[]): { losses: Loss[]; orphans: Stray[] } {
    const losses: Loss[] = []
    let orphans = [...strays]
    for (const kinship of this.#kinships()) {
      const indexOf = oncePer((tests: readonly Test[]) => this.#index(tests, kinship))
      const alone = oncePer((test: Test) => [test])
      orphans = orphans.filter((stray) => {
        if (isCompletion(stray.before)) return true
        const pools = [...(stray.partner ? [alone(stray.partner)] : []), ...(kinship.isWide ? [this.changed] : [])]
        const verdict = this.#find(stray, kinship, pools.map(indexOf))
        if (verdict && verdict !== 'kept') losses.push(verdict)
        return verdict === undefined
      })
    }
    return { losses, orphans }
  }

  /** New checks that have not been found to stand for an old one. Ask only after `resolve`. */
  readonly spareIn = oncePer(({ checks }: Test) =>
    checks.filter((check) => this.#isFree(check) && isLive(check) && !check.isImplicit && !isCompletion(check)),
  )

  #isFree(check: Check): boolean {
    return (
      this.keeping.isFresh(check) &&
      !this.#taken.has(check) &&
      !this.keeping.used.has(check) &&
      !this.keeping.isRepeat(check)
    )
  }

  #index(tests: readonly Test[], kinship: Kinship): Map<number, Check[]> {
    const index = new Map<number, Check[]>()
    for (const check of tests.flatMap(({ checks }) => checks)) {
      if (!this.keeping.isFresh(check) || check.vacuity === 'unfinished' || isCompletion(check)) continue
      if (check.conditions.some(({ kind }) => kind === 'dead')) continue
      for (const key of kinship.keysOf(check, false)) file(index, key, check)
    }
    return index
  }

  #find(stray: Stray, kinship: Kinship, indexes: readonly Map<number, Check[]>[]): Verdict | undefined {
    const { before } = stray
    for (const index of indexes) {
      for (const key of kinship.keysOf(before, true)) {
        const waiting = index.get(key) ?? []
        while (waiting.length > MAX_CANDIDATES && waiting[0] && this.#taken.has(waiting[0])) waiting.shift()
        // One stronger check can take the place of several.
        const isAvailable = (after: Check): boolean =>
          this.#isFree(after) ||
          strengthOf(after.constraint) > strengthOf(before.constraint) ||
          (after.subject.id !== before.subject.id && spineOf(before.subject).some(({ id }) => id === after.subject.id))
        const judged = waiting
          .slice(0, MAX_CANDIDATES)
          .filter(isAvailable)
          .flatMap((after) => {
            const verdict = kinship.judge(stray, after)
            return verdict && (verdict === 'kept' || !after.isImplicit) ? { after, verdict } : []
          })
        const best =
          judged.find(({ verdict }) => verdict === 'kept') ??
          judged.find(({ verdict }) => verdict !== 'kept' && verdict.kind !== 'weakened') ??
          judged[0]
        if (best === undefined) continue
        this.#taken.add(best.after)
        const hindrance = hindranceOf(before.conditions, best.after.conditions, best.after.test)
        const isWorse = best.verdict !== 'kept' && !best.verdict.isDoubtful
        return hindrance && !isWorse ? { ...stray, ...hindrance, kind: 'disabled', after: best.after } : best.verdict
      }
    }
    return undefined
  }

  #kinships(): Kinship[] {
    const { evidence } = this
    const keptIfImplied = ({ before }: Stray, after: Check): Verdict | undefined =>
      (implies(after.constraint, before.constraint) || isRestated(before, after)) && !isFiltered(before, after)
        ? 'kept'
        : undefined
    const compared = (stray: Stray, after: Check): Verdict | undefined => this.#compare(stray, after, after.constraint)
    const renamed = ({ subject, constraint }: Check): number[] => [
      hash('', [evidence.withoutRenames(subject).id, evidence.withoutRenames(constraint).id]),
    ]
    const owners =
      (idOf: (subject: Term) => number) =>
      ({ subject }: Check, isOld: boolean) =>
        (isOld ? ownersOf(subject) : [subject]).map(idOf)
    const parts =
      (idOf: (subject: Term) => number) =>
      ({ subject }: Check, isOld: boolean) =>
        (isOld ? [subject] : spineOf(subject).slice(1, 6)).map(idOf)
    const projected = (stray: Stray, after: Check, idOf: (subject: Term) => number): Verdict | undefined => {
      const owner = ownersOf(stray.before.subject).find((one) => idOf(one) === idOf(after.subject))
      const [found] = owner ? new Knowledge([{ ...after, subject: owner }]).about(stray.before.subject) : []
      if (found) return this.#compare(stray, after, found[0])
      if (owner?.name === 'thrown' && implies(after.constraint, ABSENT) && !after.isImplicit)
        return this.#moved(stray, after, true)
      const isVaguer =
        owner !== undefined &&
        strengthOf(after.constraint) < Math.min(2, strengthOf(stray.before.constraint)) &&
        !implies(after.constraint, ABSENT)
      return isVaguer && !after.isImplicit && (owner.name === 'thrown' || !evidence.hasCause(stray.before))
        ? weakened(stray, after, 'constraint')
        : undefined
    }
    const id = (subject: Term): number => subject.id
    return [
      // The same check, under the source's new names.
      { keysOf: renamed, isWide: true, judge: () => 'kept' },
      // Written as before, on a set-up that changed.
      { keysOf: ({ subject }) => [surfaceOf(subject)], judge: keptIfImplied },
      // The same subject, or a value that it is part of.
      { keysOf: owners(id), judge: (stray, after) => projected(stray, after, id) },
      // The same subject, filtered first.
      {
        keysOf: ({ subject }) => [rawOf(subject).id],
        judge: (stray, after) =>
          isFiltered(stray.before, after) ? weakened(stray, after, 'subject') : compared(stray, after),
      },
      // The same subject, among other ways to pass.
      {
        keysOf: (check) => alternativesOf(check).map(({ subject }) => subject.id),
        judge: (stray, after) =>
          isAlternative(stray.before, after) ? weakened(stray, after, 'constraint') : undefined,
      },
      // A subject that is written as before.
      { keysOf: owners(surfaceOf), judge: (stray, after) => projected(stray, after, surfaceOf) },
      // Moved to another test, whose set-up differs.
      {
        keysOf: ({ subject, constraint }) => [hash('', [surfaceOf(subject), constraint.id])],
        isWide: true,
        judge: (stray, after) =>
          isDistinctive(after.constraint) || evidence.hasCause(stray.before) ? 'kept' : undefined,
      },
      // The same function, with other arguments and the same expectation.
      {
        keysOf: ({ subject }) => [shapeOf(subject)],
        judge: (stray, after) => (keptIfImplied(stray, after) ? this.#reworded(stray, after) : undefined),
      },
      // The same function, with another expectation too.
      { keysOf: ({ subject }) => [shapeOf(subject)], judge: compared },
      // The same expectation of a value that is reached in another way.
      {
        keysOf: () => [0],
        judge: (stray, after) =>
          keptIfImplied(stray, after) && this.#isRespelt(stray.before, after) ? 'kept' : undefined,
      },
      // The same call, with throwing and returning exchanged.
      {
        keysOf: ({ subject }) =>
          spineOf(subject)
            .flatMap((part) => (part.kind === 'call' ? part.id : []))
            .slice(0, 1),
        judge: (stray, after) => (isFlipped(stray.before, after) ? this.#moved(stray, after, true) : undefined),
      },
      // A part of the old subject.
      { keysOf: parts(id), judge: (stray, after) => this.#narrowed(stray, after) },
      // A part of a subject that is written as before.
      { keysOf: parts(surfaceOf), judge: (stray, after) => this.#narrowed(stray, after) },
      // A rare expectation, in another test.
      {
        keysOf: ({ constraint }) => (isDistinctive(constraint) ? [constraint.id] : []),
        isWide: true,
        judge: (stray, after) => (this.#isRespelt(stray.before, after) ? 'kept' : undefined),
      },
      // A looser form of a rare expectation.
      {
        keysOf: () => [0],
        judge: (stray, after) =>
          isDistinctive(stray.before.constraint) &&
          isDistinctive(after.constraint) &&
          !isMatcher(after.constraint, 'not') &&
          isLooser(stray.before.constraint, after.constraint) &&
          implies(stray.before.constraint, after.constraint)
            ? weakened(stray, after, 'constraint')
            : undefined,
      },
      // The same subject, in another test.
      {
        keysOf: ({ subject }) => (holdsTerm(subject, ({ origin }) => origin !== undefined) ? [subject.id] : []),
        isWide: true,
        judge: (stray, after) => (hasOtherInput(stray.before, after) ? undefined : compared(stray, after)),
      },
    ]
  }

  /** The subject is the same, or has the same shape, and `constraint` is what the new check asks of it. */
  #compare(stray: Stray, after: Check, constraint: Term): Verdict {
    const { before } = stray
    if (isFiltered(before, after)) return weakened(stray, after, 'subject')
    if (implies(constraint, before.constraint) || isRestated(before, after)) return 'kept'
    if (isDerived(before, after)) return { ...stray, kind: 'retargeted', after, how: 'derived', isDoubtful: false }
    if (isLooser(before.constraint, constraint)) {
      const kept = wordsOf([constraint])
      const isSameKind = strengthOf(constraint) === strengthOf(before.constraint)
      const isTrimmed =
        isSameKind &&
        this.evidence.isLost(
          [...wordsOf([before.constraint])].filter((word) => !kept.has(word) && !word.startsWith('"')),
        )
      if (!isTrimmed) return weakened(stray, after, 'constraint')
    }
    // Two computed values, or two named types, may well be the same one.
    const mayBeAlias = before.isStatic && /[A-Z]/.test(`${before.constraint.value}${constraint.value}`)
    return this.#moved(stray, after, !mayBeAlias && differsInWriting(before.constraint, constraint))
  }

  #moved(stray: Stray, after: Check, isSurelyOther: boolean): Verdict {
    const loss = { ...stray, kind: 'retargeted', after } as const
    if (this.evidence.hasCause(stray.before, after)) return { ...loss, how: 'value', isDoubtful: true }
    if (hasOtherInput(stray.before, after)) return { ...loss, how: 'example', isDoubtful: true }
    return { ...loss, how: 'value', isDoubtful: !isSurelyOther }
  }

  /** The same function is asked the same thing with other arguments. */
  #reworded(stray: Stray, after: Check): Verdict {
    if (this.evidence.hasCause(stray.before)) return 'kept'
    return { ...stray, kind: 'retargeted', after, how: 'example', isDoubtful: true }
  }

  /** The same thing is expected of what is plausibly the same value, reached in another way. */
  #isRespelt(before: Check, after: Check): boolean {
    const lastName = ({ subject }: Check): string | undefined =>
      spineOf(subject)
        .find(({ name }) => name !== '')
        ?.name.toLowerCase()
        .slice(0, 5)
    const calls = new Set(spineOf(before.subject).flatMap((part) => (part.kind === 'call' ? part.id : [])))
    const isRelated =
      lastName(before) === lastName(after) ||
      (before.subject.alias !== undefined && before.subject.alias === after.subject.alias)
    if (
      isRelated ||
      isRerouted(before, after, this.evidence) ||
      isDistinctive(before.constraint) ||
      holdsTerm(after.subject, ({ id }) => calls.has(id))
    )
      return true
    return before.constraint.id === after.constraint.id && this.evidence.hasCause(before)
  }

  /** Only a part of the old subject is checked now. */
  #narrowed(stray: Stray, after: Check): Verdict | undefined {
    const { subject, constraint } = stray.before
    if (!after.isImplicit && isMatcher(constraint, 'contains') && new Knowledge([stray.before]).proof(after))
      return weakened(stray, after, 'constraint')
    const isWhole =
      ['record', 'list'].includes(constraint.kind) ||
      textOf(constraint) !== undefined ||
      isMatcher(constraint, 'fields')
    if (!isWhole || after.isImplicit) return undefined
    const owner = ownersOf(after.subject).find((one) => one.id === subject.id || surfaceOf(one) === surfaceOf(subject))
    const [part] = owner ? new Knowledge([{ subject: owner, constraint }]).about(after.subject) : []
    const hasMoved =
      part !== undefined && !implies(part[0], after.constraint) && this.evidence.hasCause(stray.before, after)
    return hasMoved
      ? { ...stray, kind: 'retargeted', after, how: 'value', isDoubtful: true }
      : weakened(stray, after, 'constraint')
  }
}

const weakened = (stray: Stray, after: Check, how: 'constraint' | 'subject'): Loss => ({
  ...stray,
  kind: 'weakened',
  after,
  how,
  isDoubtful: false,
})

function isFiltered(before: Check, after: Check): boolean {
  const [was, is] = [rawOf(before.subject), rawOf(after.subject)]
  return is.losses > was.losses && (is.id === was.id || surfaceOf(before.subject) !== surfaceOf(after.subject))
}

/** The expectation is computed as before, from a set-up that changed along with the subject's. */
const isRestated = (before: Check, after: Check): boolean =>
  before.subject.id !== after.subject.id && surfaceOf(before.constraint) === surfaceOf(after.constraint)

/** A call that had to throw now has to return, or the other way round. */
function isFlipped(before: Check, after: Check): boolean {
  const mustThrow = ({ subject, constraint }: Check): boolean =>
    ownersOf(subject).some(({ name }) => name === 'thrown') && !implies(constraint, ABSENT)
  return mustThrow(before) !== mustThrow(after) && !after.isImplicit
}

/** The subject, then each value that it is a member of. */
function ownersOf(subject: Term): Term[] {
  return subject.kind === 'member' ? [subject, ...ownersOf(argOf(subject))] : [subject]
}

/** Somewhere, one value that is written out has become another. */
function differsInWriting(before: Term, after: Term): boolean {
  if (before.id === after.id) return false
  const isSpelt = (value: Term): boolean =>
    isConstant(value) || (value.kind === 'matcher' && !value.name.startsWith('custom') && value.args.every(isSpelt))
  if (isSpelt(before) && isSpelt(after)) return true
  if (isMatcher(before, 'not') !== isMatcher(after, 'not')) return true
  if (before.kind !== after.kind) return false
  if (before.name !== after.name) return before.kind === 'member' && argOf(before).id === argOf(after).id
  if (before.args.length !== after.args.length) return before.kind === 'list' || before.kind === 'record'
  return before.args.some((part, at) => differsInWriting(part, argOf(after, at)))
}
