// The ways in which a new check can be recognised as the successor of an old one.
import { alternativesOf } from '../model/claims.js'
import { hash } from '../model/hash.js'
import { excludes, implies, strengthOf } from '../model/implication.js'
import { Knowledge } from '../model/knowledge.js'
import { receiverOf } from '../model/projections.js'
import { ABSENT, constraintOf, PRESENT } from '../model/relations.js'
import { surfaceOf } from '../model/show.js'
import { argOf, holdsTerm, isMatcher, literal, spineOf, type Term, textOf } from '../model/term.js'
import type { Check } from '../model/test.js'
import type { Evidence } from '../source/evidence.js'
import type { Stray } from './keeping.js'
import { isAdjusted, isAlternative, isDistinctive, isLooser, rawOf, shapeOf } from './loosening.js'
import { dropsQuery, kindOf, queryOf } from './queries.js'
import { asksSameType } from './restatements.js'
import { hasOtherInput } from './scenario.js'
import {
  isAboutEmptiness,
  isFiltered,
  isFlipped,
  isRestated,
  ownersOf,
  type Verdict,
  Verdicts,
  weakened,
} from './verdicts.js'

export interface Kinship {
  /** Equal keys make a candidate. */
  keysOf(check: Check, isOld: boolean): readonly number[]
  /** Whether to look in the other changed tests too, and not only in the partner. */
  readonly isWide?: boolean
  judge(stray: Stray, after: Check): Verdict | undefined
}

/** The surer ones come first. */
export function kinshipsFor(evidence: Evidence): Kinship[] {
  const verdicts = new Verdicts(evidence)
  const keptIfImplied = ({ before }: Stray, after: Check): Verdict | undefined =>
    (implies(after.constraint, before.constraint) || isRestated(before, after)) && !isFiltered(before, after)
      ? 'kept'
      : undefined
  const compared = (stray: Stray, after: Check): Verdict | undefined => verdicts.compare(stray, after, after.constraint)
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
    if (isAboutEmptiness(stray.before, after)) return 'kept'
    if (asksSameType(after, stray.before)) return undefined
    const owner = ownersOf(stray.before.subject).find((one) => idOf(one) === idOf(after.subject))
    const [found] = owner ? new Knowledge([{ ...after, subject: owner }]).about(stray.before.subject) : []
    // A check that joins others in one partial match lets its own value have further fields, and no more than that.
    const isFoldedIn =
      owner !== stray.before.subject && found?.[0].id === constraintOf('subset', [stray.before.constraint]).id
    if (isFoldedIn && found[0].id !== stray.before.constraint.id)
      return { ...weakened(stray, after, 'constraint'), isDoubtful: true }
    if (found) return verdicts.compare(stray, after, found[0])
    if (owner?.name === 'thrown' && implies(after.constraint, ABSENT) && !after.isImplicit)
      return verdicts.moved(stray, after, true)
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
    // A rare expectation, of another field or position of the same value.
    {
      keysOf: ({ subject, constraint }) =>
        subject.kind === 'member' && isDistinctive(constraint) ? [hash('', [argOf(subject).id, constraint.id])] : [],
      judge: ({ before }, after) =>
        before.subject.id !== after.subject.id && evidence.hasCause(before) ? 'kept' : undefined,
    },
    // The same subject, or a value that it is part of.
    { keysOf: owners(id), judge: (stray, after) => projected(stray, after, id) },
    // The same subject, under the source's new names.
    { keysOf: ({ subject }, isOld) => [(isOld ? evidence.withNewNames(subject) : subject).id], judge: compared },
    // The same element, found by a vaguer query.
    {
      keysOf: (check) => [queryOf(check) ?? []].flat().map(kindOf),
      judge: (stray, after) => verdicts.queried(stray, after),
    },
    // The whole page in place of an element.
    {
      keysOf: () => [0],
      judge: (stray, after) => (dropsQuery(stray.before, after) ? weakened(stray, after, 'constraint') : undefined),
    },
    // The same subject, filtered first.
    {
      keysOf: ({ subject }) => [rawOf(subject).id],
      judge: compared,
    },
    // The same subject, put through arithmetic.
    {
      keysOf: ({ subject }, isOld) => [(isOld ? subject : argOf(subject)).id],
      judge: (stray, after) =>
        isAdjusted(stray.before.subject, after.subject) ? weakened(stray, after, 'subject') : undefined,
    },
    // The same subject, among other ways to pass.
    {
      keysOf: (check) => alternativesOf(check).map(({ subject }) => subject.id),
      judge: (stray, after) => (isAlternative(stray.before, after) ? weakened(stray, after, 'constraint') : undefined),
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
    // Another text on the page.
    { keysOf: (check) => (queryOf(check) ? [0] : []), judge: (stray, after) => verdicts.reread(stray, after) },
    // The same function, with other arguments and the same expectation.
    {
      keysOf: ({ subject }) => [shapeOf(subject)],
      judge: (stray, after) => (keptIfImplied(stray, after) ? verdicts.reworded(stray, after) : undefined),
    },
    // The same function, with another expectation too.
    { keysOf: ({ subject }) => [shapeOf(subject)], judge: compared },
    // The same expectation of a value that is reached in another way.
    {
      keysOf: () => [0],
      judge: (stray, after) =>
        keptIfImplied(stray, after) && verdicts.isRespelt(stray.before, after) ? 'kept' : undefined,
    },
    // The same call, with throwing and returning exchanged.
    {
      keysOf: ({ subject }) =>
        spineOf(subject)
          .flatMap((part) => (part.kind === 'call' ? part.id : []))
          .slice(0, 1),
      judge: (stray, after) => (isFlipped(stray.before, after) ? verdicts.moved(stray, after, true) : undefined),
    },
    // The same entry, asked for by whether it is there.
    {
      keysOf: ({ subject }, isOld) => (isOld ? (entryOf(subject)?.slice(0, 1) ?? []) : [subject]).map(id),
      judge(stray, after) {
        const isDenied = isMatcher(after.constraint, 'not')
        const question = isDenied ? argOf(after.constraint) : after.constraint
        const key = textOf(entryOf(stray.before.subject)?.[1])?.toLowerCase()
        if (!isMatcher(question, 'contains') || key === undefined || textOf(argOf(question))?.toLowerCase() !== key)
          return undefined
        return verdicts.compare(stray, after, isDenied ? ABSENT : PRESENT)
      },
    },
    // An element that only has to be there, in place of what it shows.
    {
      keysOf: (check, isOld) => [(isOld ? argOf(check.subject) : queryOf(check)) ?? []].flat().map(id),
      judge: (stray, after) =>
        after.isImplicit || queryOf(stray.before) || evidence.hasCause(stray.before)
          ? undefined
          : weakened(stray, after, 'constraint'),
    },
    // A part of the old subject.
    { keysOf: parts(id), judge: (stray, after) => verdicts.narrowed(stray, after) },
    // A part of a subject that is written as before.
    { keysOf: parts(surfaceOf), judge: (stray, after) => verdicts.narrowed(stray, after) },
    // A rare expectation, in another test.
    {
      keysOf: ({ constraint }) => (isDistinctive(constraint) ? [constraint.id] : []),
      isWide: true,
      judge: (stray, after) => (verdicts.isRespelt(stray.before, after) ? 'kept' : undefined),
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
      judge(stray, after) {
        const { before } = stray
        if (!hasOtherInput(before, after, evidence)) return compared(stray, after)
        const isReversed = excludes(after.constraint, before.constraint) && evidence.hasCause(before)
        return isReversed ? verdicts.moved(stray, after, true) : undefined
      },
    },
  ]
}

/** The container and the key of a look-up. */
function entryOf(subject: Term): readonly [container: Term, key: Term] | undefined {
  if (subject.kind === 'member') return [argOf(subject), literal(subject.name)]
  const container = receiverOf(subject, 'get')
  return container && [container, argOf(subject, 1)]
}
