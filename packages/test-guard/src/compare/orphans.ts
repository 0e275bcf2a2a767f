// What to make of a check that has no successor.
import type { Change, Snapshot } from '@jidoka/core'
import { strengthOf, textsIn } from '../model/implication.js'
import { holdsTerm, list, spineOf, type Term, textOf } from '../model/term.js'
import { type Check, isCompletion, type Test } from '../model/test.js'
import type { Evidence } from '../source/evidence.js'
import { hindranceOf, knowledgeOf } from './conditions.js'
import type { Stray } from './keeping.js'
import { isDistinctive } from './loosening.js'
import type { Loss } from './loss.js'
import type { Pairing } from './pairing.js'
import { isRerouted } from './scenario.js'
import { textAt } from './sides.js'
import type { Successors } from './successors.js'

/** An expected text of this length can show all of a result. */
const MIN_DUMP = 30

export interface Circumstances {
  readonly change: Change
  readonly evidence: Evidence
  readonly pairing: Pairing
  readonly successors: Successors
  /** The files that gain checks which stand for no old one. */
  readonly grown: ReadonlySet<string>
}

export function lossOf(
  stray: Stray,
  { change, evidence, pairing, successors, grown }: Circumstances,
): Loss | undefined {
  const { before, partner } = stray
  const hindrance = partner && hindranceOf(before.test.conditions, partner.conditions, partner)
  if (hindrance && !hindrance.isDoubtful) return { ...stray, ...hindrance, kind: 'disabled' }

  const isReplaced =
    grown.has(change.pathAfter(before.test.path) ?? '') || (partner !== undefined && grown.has(partner.path))
  const excuse = evidence.excuseFor(before, partner, isReplaced)
  if (excuse === 'sure') return undefined
  const isAsStrong = (check: Check): boolean =>
    strengthOf(check.constraint) >= Math.min(2, strengthOf(before.constraint))
  const spare = (partner ? [partner, ...pairing.offshootsOf(partner)] : [])
    .flatMap(successors.spareIn)
    .filter(isAsStrong)
  const rerouted = spare.find((after) => isRerouted(before, after, evidence) || mayCover(after, before))
  const root = spineOf(before.subject).at(-1) ?? before.subject
  const holder = spineOf(before.subject).find(({ alias }) => alias !== undefined)?.alias
  const isRoot = ({ id, alias }: Term): boolean => id === root.id || (alias !== undefined && alias === holder)
  const rewritten = spare.find(({ subject }) => !evidence.isOwn(root) || holdsTerm(subject, isRoot))
  if (rewritten && (evidence.hasCause(before, rewritten) || evidence.isLostFromHelpers(before.subject)))
    return { ...stray, kind: 'retargeted', after: rewritten, how: 'value', isDoubtful: true }
  const merged =
    partner &&
    knowledgeOf(partner)
      .on(before.subject)
      .find((after) => isMergedInto(after, before))
  if (merged && evidence.hasCause(before, merged))
    return { ...stray, kind: 'retargeted', after: merged, how: 'value', isDoubtful: true }
  if (rerouted) return { ...stray, kind: 'retargeted', after: rerouted, how: 'example', isDoubtful: true }
  const isDoubtful = excuse !== undefined || (partner?.isPartial ?? false) || isTypeStillNamed(before, change)
  const isIdle = partner !== undefined && !isCompletion(before) && isStillWritten(before, partner, change)
  return { ...stray, kind: isIdle ? 'disabled' : 'removed', isDoubtful }
}

/** It looks at the same value in a way that we cannot follow: by an unknown matcher, a mock's calls, or a dump. */
function mayCover(after: Check, { subject, constraint }: Check): boolean {
  const isIn = (whole: Term, { id }: Term): boolean => holdsTerm(whole, (part) => part.id === id)
  const isOpaque = after.constraint.name.startsWith('custom') || after.subject.name === 'calls'
  if (isOpaque && isIn(subject, after.subject)) return isIn(after.constraint, constraint)
  if ((textOf(after.constraint)?.length ?? 0) < MIN_DUMP || after.subject.kind !== 'call') return false
  const inputs = spineOf(subject).findLast(({ kind }) => kind === 'call')?.args ?? []
  const given = list([after.subject, ...after.test.steps])
  return inputs.slice(1).some((input) => isDistinctive(input) && isIn(given, input))
}

/** The text that was expected is now part of a longer one, spaced in another way. */
function isMergedInto(after: Check, before: Check): boolean {
  const [was, is] = [before, after].map(({ constraint }) => textsIn(constraint).join('').replace(/\s/g, ''))
  return was !== undefined && was !== '' && was !== is && (is?.includes(was) ?? false)
}

/** The compiler checks code that never runs, so a type test counts wherever it is written. */
function isTypeStillNamed({ isStatic, constraint, site }: Check, { base, head, pathAfter }: Change): boolean {
  const type = isStatic ? textOf(constraint) : undefined
  if (type === undefined) return false
  const countIn = (text = ''): number => text.replace(/\/\/.*|[\s;,]/g, '').split(`<${type}>`).length
  const [had, has] = [countIn(base.peek(site.path)), countIn(head.peek(pathAfter(site.path) ?? ''))]
  return had > 1 && has >= had
}

/** The assertion stands in the test as before, but is no longer made: its `expect` may be another's. */
function isStillWritten(check: Check, partner: Test, { base, head }: Change): boolean {
  const text = textAt(base, check.site)
  const linesOf = (test: Test, snapshot: Snapshot): number =>
    textAt(snapshot, test.site)
      .replace(/\/\*[^]*?(?:\*\/|$)|(\/\/|#).*/g, '')
      .split(text).length
  const isMade = partner.checks.some(({ site }) => textAt(head, site) === text)
  return !isMade && linesOf(check.test, base) > 1 && linesOf(partner, head) >= linesOf(check.test, base)
}
