// What its successor has done to a check.
import { member } from '../model/fold.js'
import { implies, strengthOf, textsIn } from '../model/implication.js'
import { Knowledge } from '../model/knowledge.js'
import { ABSENT, FALSY, negate, TRUTHY } from '../model/relations.js'
import { surfaceOf } from '../model/show.js'
import {
  argOf,
  holdsTerm,
  isConstant,
  isMatcher,
  list,
  literal,
  matcher,
  record,
  spineOf,
  type Term,
  textOf,
  UNDEFINED,
} from '../model/term.js'
import type { Check } from '../model/test.js'
import { languageOf } from '../program/layout.js'
import type { Evidence } from '../source/evidence.js'
import { wordsOf } from '../source/words.js'
import type { Stray } from './keeping.js'
import { isDerived, isDistinctive, isLooser, mayMeanEquality, rawOf } from './loosening.js'
import type { Loss } from './loss.js'
import { findsMore, queryOf, textSoughtBy } from './queries.js'
import { isSplitUp, isSpreadOver, isUsualTranslation, sharesValue, wraps } from './restatements.js'
import { hasOtherInput, hasOtherSetUp, isRerouted } from './scenario.js'
import { textAt } from './sides.js'

export type Verdict = Loss | 'kept'

export class Verdicts {
  constructor(private readonly evidence: Evidence) {}

  /** The subject is the same, or has the same shape, and `constraint` is what the new check asks of it. */
  compare(stray: Stray, after: Check, constraint: Term): Verdict {
    const { before } = stray
    if (isFiltered(before, after)) return this.filtered(stray, after)
    if (implies(constraint, before.constraint) || isRestated(before, after)) return 'kept'
    if (isDerived(before, after)) {
      const isDoubtful = !comparesWithItself(after) && this.evidence.hasCause(before)
      return { ...stray, kind: 'retargeted', after, how: 'derived', isDoubtful }
    }
    const isLoosened = isLooser(before.constraint, constraint) && !mayMeanEquality(constraint, before.constraint)
    if (isLoosened && !this.#followsSource(before, after, constraint))
      return {
        ...weakened(stray, after, 'constraint'),
        isDoubtful:
          isUsualTranslation(before, constraint) ||
          isSplitUp(before, after) ||
          this.#isOtherCase(before, after, constraint) ||
          this.#followsInput(before, after),
      }
    // Two computed values, or two named types, may well be the same one.
    const mayBeAlias = before.isStatic && ![before.constraint, constraint].every(namesPlainType)
    return this.moved(stray, after, !mayBeAlias && differsInWriting(before.constraint, constraint))
  }

  /** The subject now loses something before it is looked at. Where the very opposite is asked, that is the greater news. */
  filtered(stray: Stray, after: Check): Verdict {
    const isReversed = after.constraint.id === negate(stray.before.constraint).id
    return isReversed ? this.moved(stray, after, true) : weakened(stray, after, 'subject')
  }

  /** Input, source and expected value are all others, so that the new check may be no form of the old one. */
  #isOtherCase(before: Check, after: Check, constraint: Term): boolean {
    const { evidence } = this
    const isUnrelated =
      strengthOf(constraint) >= 2 &&
      !implies(before.constraint, constraint) &&
      !sharesValue(before.constraint, constraint)
    const isElsewhere = isUnrelated && before.subject.id !== after.subject.id && hasOtherInput(before, after, evidence)
    return (isElsewhere || wraps(constraint, before.constraint)) && evidence.hasCause(before)
  }

  /** It is written as before, and expects a value that the test now builds in another way and hands to the program. */
  #followsInput(before: Check, after: Check): boolean {
    const { base, head } = this.evidence.change
    if (textAt(base, before.site) !== textAt(head, after.site) || implies(before.constraint, after.constraint))
      return false
    const [had, inputs] = [wordsOf([before.constraint]), wordsOf([...after.test.steps, after.subject])]
    const taken = [...wordsOf([after.constraint])].filter((word) => word.startsWith('"') && !had.has(word))
    return taken.length > 0 && taken.every((word) => inputs.has(word)) && hasOtherSetUp(before, after, this.evidence)
  }

  /** The constraint is of the same kind as before, and asks for less only because the source has less. */
  #followsSource(before: Check, after: Check, constraint: Term): boolean {
    const { evidence } = this
    if (strengthOf(constraint) !== strengthOf(before.constraint)) return false
    // What must not be there is spelt anew when the source renames it.
    if (isMatcher(before.constraint, 'not') && isMatcher(constraint, 'not')) return evidence.hasCause(before, after)
    const [[was = ''], [is = '']] = [textsIn(before.constraint), textsIn(constraint)]
    if (is !== '' && was !== is && was.includes(is) && evidence.isCutFromText(was.replace(is, ''))) return true
    const kept = wordsOf([constraint])
    const dropped = [...wordsOf([before.constraint])].filter((word) => !kept.has(word) && !word.startsWith('"'))
    return evidence.isLost(dropped) || dropped.some((name) => evidence.helperLosses().has(name))
  }

  moved(stray: Stray, after: Check, isSurelyOther: boolean): Verdict {
    const loss = { ...stray, kind: 'retargeted', after } as const
    if (this.evidence.hasCause(stray.before, after)) return { ...loss, how: 'value', isDoubtful: true }
    if (hasOtherInput(stray.before, after, this.evidence)) return { ...loss, how: 'example', isDoubtful: true }
    return { ...loss, how: 'value', isDoubtful: !isSurelyOther }
  }

  /** The same function is asked the same thing with other arguments. */
  reworded(stray: Stray, after: Check): Verdict {
    if (this.evidence.hasCause(stray.before)) return 'kept'
    return { ...stray, kind: 'retargeted', after, how: 'example', isDoubtful: true }
  }

  /** The same thing is expected of what is plausibly the same value, reached in another way. */
  isRespelt(before: Check, after: Check): boolean {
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

  /** Both checks ask only that a query finds an element. */
  queried(stray: Stray, after: Check): Verdict | undefined {
    const [was, is] = [queryOf(stray.before), queryOf(after)]
    if (!was || !is || was.id === is.id || after.isImplicit) return undefined
    return findsMore(is, was) ? weakened(stray, after, 'constraint') : undefined
  }

  /** A page must show another text than before. */
  reread(stray: Stray, after: Check): Verdict | undefined {
    const [was, is] = [textSoughtBy(stray.before), textSoughtBy(after)]
    if (was === undefined || is === undefined || was === is || after.isImplicit) return undefined
    const isDoubtful = this.evidence.hasCause(stray.before) || hasOtherSetUp(stray.before, after, this.evidence)
    return { ...stray, kind: 'retargeted', after, how: 'value', isDoubtful }
  }

  /** Only a part of the old subject is checked now. */
  narrowed(stray: Stray, after: Check): Verdict | undefined {
    const { subject, constraint } = stray.before
    if (!after.isImplicit && isMatcher(constraint, 'contains') && new Knowledge([stray.before]).proof(after))
      return weakened(stray, after, 'constraint')
    const isWhole =
      ['record', 'list'].includes(constraint.kind) ||
      textOf(constraint) !== undefined ||
      isMatcher(constraint, 'fields')
    if (!isWhole || after.isImplicit) return undefined
    // A partial match of one value says no more than a check of that value.
    if (
      constraint.kind === 'matcher' &&
      onlyValueOf(constraint)?.id === after.constraint.id &&
      isDistinctive(after.constraint)
    )
      return 'kept'
    const [size] = new Knowledge([after]).about(member(subject, 'length'))
    const isResized =
      size?.[0].kind === 'literal' && constraint.kind === 'list' && size[0].value !== constraint.args.length
    const isEmptied =
      after.subject.name === 'length' &&
      after.constraint.value === 0 &&
      (constraint.kind === 'list' || textOf(constraint) !== undefined) &&
      surfaceOf(argOf(after.subject)) === surfaceOf(subject)
    if (isEmptied || (isResized && after.constraint.kind === 'list')) return this.moved(stray, after, true)
    const owner = ownersOf(after.subject).find((one) => one.id === subject.id || surfaceOf(one) === surfaceOf(subject))
    const [part] = owner ? new Knowledge([{ subject: owner, constraint }]).about(after.subject) : []
    const hasMoved =
      part !== undefined && !implies(part[0], after.constraint) && this.evidence.hasCause(stray.before, after)
    return hasMoved || (isSpreadOver(after.test, constraint) && this.evidence.hasCause(stray.before))
      ? { ...stray, kind: 'retargeted', after, how: 'value', isDoubtful: true }
      : weakened(stray, after, 'constraint')
  }
}

export const weakened = (stray: Stray, after: Check, how: 'constraint' | 'subject'): Loss => ({
  ...stray,
  kind: 'weakened',
  after,
  how,
  isDoubtful: false,
})

const comparesWithItself = ({ subject, constraint }: Check): boolean =>
  subject.id === constraint.id && surfaceOf(subject) === surfaceOf(constraint)

/** A fallback to one of these hides nothing from a check that it would fail. */
const EMPTY_VALUES = [UNDEFINED, literal(''), literal(0), list([]), record([])]

export function isFiltered(before: Check, after: Check): boolean {
  const [was, is] = [rawOf(before.subject), rawOf(after.subject)]
  // What a stretch of a text or list holds, the whole holds too.
  if (isMatcher(after.constraint, 'contains') && is.losses - is.cuts <= was.losses - was.cuts) return false
  const isIdle =
    is.losses - is.emptyFallbacks <= was.losses && !EMPTY_VALUES.some((value) => implies(value, after.constraint))
  return (
    !isIdle && is.losses > was.losses && (is.id === was.id || surfaceOf(before.subject) !== surfaceOf(after.subject))
  )
}

/** The expectation is computed as before, from a set-up that changed along with the subject's. */
export const isRestated = (before: Check, after: Check): boolean =>
  before.subject.id !== after.subject.id && surfaceOf(before.constraint) === surfaceOf(after.constraint)

/** `x` in place of `len(x) > 0`, or `not x` in place of `len(x) == 0`, where the language makes them the same. */
export function isAboutEmptiness({ subject, constraint, test }: Check, after: Check): boolean {
  if (subject.name !== 'length' || argOf(subject).id !== after.subject.id) return false
  const [empty, filled] = [literal(0), matcher('>', literal(0))]
  const plain = constraint.id === empty.id ? FALSY : constraint.id === filled.id ? TRUTHY : undefined
  return plain?.id === after.constraint.id && (languageOf(test.path)?.isEmptyFalse ?? false)
}

/** A call that had to throw now has to return, or the other way round. */
export function isFlipped(before: Check, after: Check): boolean {
  const mustThrow = ({ subject, constraint }: Check): boolean =>
    ownersOf(subject).some(({ name }) => name === 'thrown') && !implies(constraint, ABSENT)
  return mustThrow(before) !== mustThrow(after) && !after.isImplicit
}

/** The subject, then each value that it is a member of. */
export function ownersOf(subject: Term): Term[] {
  return subject.kind === 'member' ? [subject, ...ownersOf(argOf(subject))] : [subject]
}

function onlyValueOf(constraint: Term): Term | undefined {
  if (!isMatcher(constraint, 'fields')) return constraint.kind === 'literal' ? constraint : undefined
  const { args } = argOf(constraint)
  return args.length === 1 ? onlyValueOf(argOf(argOf(argOf(constraint)))) : undefined
}

/** Anything else in a type test is a name, or a value that stands for its type. */
const namesPlainType = (constraint: Term): boolean =>
  !holdsTerm(constraint, ({ kind, value }) =>
    kind === 'literal' ? /[A-Z]|typeof/.test(String(value)) : kind !== 'matcher',
  )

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
