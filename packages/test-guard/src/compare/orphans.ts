// What to make of a check that has no successor.
import type { Change, Snapshot } from '@jidoka/core'
import { excludes, implies, strengthOf } from '../model/implication.js'
import { ABSENT } from '../model/relations.js'
import { argOf, calleeName, holdsTerm, spineOf, type Term, textOf } from '../model/term.js'
import { type Check, isCompletion, isLive, type Test } from '../model/test.js'
import type { Evidence } from '../source/evidence.js'
import type { Excuses } from '../source/excuses.js'
import { hindranceOf, knowledgeOf } from './conditions.js'
import type { Keeping, Stray } from './keeping.js'
import type { Loss, LossOf } from './loss.js'
import type { Pairing } from './pairing.js'
import { asksSameType, expectsSameElsewhere, flattens, isMergedInto, mayCover, saysSameText } from './restatements.js'
import { isRerouted } from './scenario.js'
import { textAt } from './sides.js'
import type { Successors } from './successors.js'
import { weakened } from './verdicts.js'

export interface Circumstances {
  readonly change: Change
  readonly evidence: Evidence
  readonly excuses: Excuses
  readonly keeping: Keeping
  readonly pairing: Pairing
  readonly successors: Successors
  /** The files that gain checks which stand for no old one. */
  readonly grown: ReadonlySet<string>
}

export function hinderedLossOf({ hindered, ...stray }: Stray, circumstances: Circumstances): Loss | undefined {
  const switched = hindered?.condition.kind === 'dead' ? switchedArm(stray, circumstances) : undefined
  return switched ?? (hindered && { ...stray, ...hindered, kind: 'disabled' })
}

export function lossOf(stray: Stray, circumstances: Circumstances): Loss | undefined {
  const { change, evidence, excuses, keeping, successors, grown } = circumstances
  const { before, partner } = stray
  const hindrance = partner && hindranceOf(before.test.conditions, partner.conditions, partner)
  if (hindrance && !hindrance.isDoubtful) return { ...stray, ...hindrance, kind: 'disabled' }

  const remnant = remnantOf(stray, keeping, change)
  const isOnError = spineOf(before.subject).some(({ name }) => name === 'message' || name === 'err')
  // Whatever the error now says, the test could ask for that.
  if (remnant && isOnError && strengthOf(remnant.constraint) < 2) return weakened(stray, remnant, 'constraint')

  const isReplaced =
    grown.has(change.pathAfter(before.test.path) ?? '') || (partner !== undefined && grown.has(partner.path))
  const excuse = excuses.for(before, partner, isReplaced)
  if (excuse === 'sure') return undefined
  const standIn = partner && standInFor(before, partner, circumstances)
  if (standIn) return { ...stray, ...standIn, kind: 'retargeted', isDoubtful: true }

  const isDoubtful =
    excuse !== undefined ||
    (partner ? partner.isPartial : isRewrittenWithSource(before, circumstances)) ||
    isTypeStillNamed(before, change) ||
    isHandedToHelper(partner, evidence, successors)
  if (remnant && !isDoubtful) return weakened(stray, remnant, 'constraint')
  const isIdle = partner !== undefined && !isCompletion(before) && isStillWritten(before, partner, change)
  return (
    (isIdle && switchedArm(stray, circumstances)) || { ...stray, kind: isIdle ? 'disabled' : 'removed', isDoubtful }
  )
}

/** A new check of the same test that may well have taken its place, though we cannot show that. */
function standInFor(
  before: Check,
  partner: Test,
  { evidence, keeping, pairing, successors }: Circumstances,
): Pick<LossOf<'retargeted'>, 'after' | 'how'> | undefined {
  const spare = [partner, ...pairing.offshootsOf(partner)]
    .flatMap(successors.spareIn)
    .filter((after) => isAsStrong(after, before))
  const root = spineOf(before.subject).at(-1) ?? before.subject
  const holder = spineOf(before.subject).find(({ alias }) => alias !== undefined)?.alias
  const isRoot = ({ id, alias }: Term): boolean => id === root.id || (alias !== undefined && alias === holder)
  const rewritten = spare.find(({ subject }) => !evidence.isOwn(root) || holdsTerm(subject, isRoot))
  if (rewritten && (evidence.hasCause(before, rewritten) || evidence.isLostFromHelpers(before.subject)))
    return { after: rewritten, how: 'value' }

  const merged = knowledgeOf(partner)
    .on(before.subject)
    .find((after) => isMergedInto(after, before))
  if (merged && evidence.hasCause(before, merged)) return { after: merged, how: 'value' }

  const flat = partner.checks.find((after) => keeping.isFresh(after) && flattens(after, before))
  if (flat && evidence.hasCause(before)) return { after: flat, how: 'value' }

  const restated =
    spare.find(
      (after) => isRerouted(before, after, evidence) || mayCover(after, before) || expectsSameElsewhere(after, before),
    ) ??
    partner.checks.find(
      (after) => successors.isSpare(after) && (saysSameText(after, before) || asksSameType(after, before)),
    )
  return restated && { after: restated, how: 'example' }
}

/** The test's code is as it was, and its row of a table now leads to another of its checks. */
function switchedArm({ before, partner }: Stray, { change, evidence, keeping }: Circumstances): Loss | undefined {
  if (partner === undefined) return undefined
  const isRow =
    partner.skipsOtherRowsChecks ?? textAt(change.base, before.test.site) === textAt(change.head, partner.site)
  const isWorthy = (check: Check): boolean =>
    !isCompletion(check) && (isAsStrong(check, before) || excludes(check.constraint, before.constraint))
  const wasMade = ({ id }: Check): boolean => before.test.checks.some((old) => old.id === id && isLive(old))
  const after = partner.checks.find(
    (check) => isRow && isLive(check) && isWorthy(check) && (keeping.isFresh(check) || !wasMade(check)),
  )
  return after && { before, partner, kind: 'retargeted', after, how: 'value', isDoubtful: evidence.hasCause(before) }
}

/** Its test gives way to a new one, which checks the same function as strongly, and that function's behaviour changes. */
function isRewrittenWithSource(before: Check, { evidence, pairing, successors }: Circumstances): boolean {
  const calleeOf = ({ subject }: Check): string | undefined => spineOf(subject).map(calleeName).find(Boolean)
  const callee = calleeOf(before)
  const isAlike = (after: Check): boolean => calleeOf(after) === callee && isAsStrong(after, before)
  return (
    callee !== undefined &&
    pairing.replacementsOf(before.test).some((test) => successors.spareIn(test).some(isAlike)) &&
    evidence.hasCause(before)
  )
}

const isAsStrong = (after: Check, before: Check): boolean =>
  strengthOf(after.constraint) >= Math.min(2, strengthOf(before.constraint))

/** What is left of an assertion that made several claims on one value, and has been cut down to fewer. */
function remnantOf(stray: Stray, keeping: Keeping, { base, head }: Change): Check | undefined {
  const { subject, constraint, site } = stray.before
  if (implies(constraint, ABSENT)) return undefined
  return keeping
    .remnantsOf(stray)
    .find(
      (after) =>
        spineOf(subject).some(({ id }) => id === after.subject.id) && textAt(head, after.site) !== textAt(base, site),
    )
}

/** The test now calls an asserting method that we cannot follow, such as a page object's, and the change writes it. */
function isHandedToHelper(partner: Test | undefined, { change, layout }: Evidence, successors: Successors): boolean {
  const calls = partner?.checks.filter((check) => check.subject.name === 'passes' && successors.isSpare(check)) ?? []
  const names = calls.flatMap(({ subject }) => calleeName(argOf(subject)) ?? [])
  const helpers = change.files.flatMap(({ after }) =>
    after !== undefined && !layout.isSource(after) && after !== partner?.path ? after : [],
  )
  return change.head.mentioning(names, helpers).length > 0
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
