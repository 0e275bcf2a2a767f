// What to make of a check that has no successor.
import type { Change, Snapshot } from '@jidoka/core'
import { strengthOf } from '../model/implication.js'
import { holdsTerm, spineOf, type Term, textOf } from '../model/term.js'
import { type Check, isCompletion, type Test } from '../model/test.js'
import type { Evidence } from '../source/evidence.js'
import type { Excuses } from '../source/excuses.js'
import { hindranceOf, knowledgeOf } from './conditions.js'
import type { Stray } from './keeping.js'
import type { Loss } from './loss.js'
import type { Pairing } from './pairing.js'
import { asksSameType, isMergedInto, mayCover, saysSameText } from './restatements.js'
import { isRerouted } from './scenario.js'
import { textAt } from './sides.js'
import type { Successors } from './successors.js'

export interface Circumstances {
  readonly change: Change
  readonly evidence: Evidence
  readonly excuses: Excuses
  readonly pairing: Pairing
  readonly successors: Successors
  /** The files that gain checks which stand for no old one. */
  readonly grown: ReadonlySet<string>
}

export function lossOf(
  stray: Stray,
  { change, evidence, excuses, pairing, successors, grown }: Circumstances,
): Loss | undefined {
  const { before, partner } = stray
  const hindrance = partner && hindranceOf(before.test.conditions, partner.conditions, partner)
  if (hindrance && !hindrance.isDoubtful) return { ...stray, ...hindrance, kind: 'disabled' }

  const isReplaced =
    grown.has(change.pathAfter(before.test.path) ?? '') || (partner !== undefined && grown.has(partner.path))
  const excuse = excuses.for(before, partner, isReplaced)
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
  const restated =
    rerouted ??
    partner?.checks.find(
      (after) => successors.isSpare(after) && (saysSameText(after, before) || asksSameType(after, before)),
    )
  if (restated) return { ...stray, kind: 'retargeted', after: restated, how: 'example', isDoubtful: true }
  const isDoubtful = excuse !== undefined || (partner?.isPartial ?? false) || isTypeStillNamed(before, change)
  const isIdle = partner !== undefined && !isCompletion(before) && isStillWritten(before, partner, change)
  return { ...stray, kind: isIdle ? 'disabled' : 'removed', isDoubtful }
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
