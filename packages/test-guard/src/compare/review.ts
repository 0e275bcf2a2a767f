// The one comparison of a change that all the rules read.
import { type Change, type Context, once, oncePer, type Snapshot } from '@jidoka/core'
import { Evaluator } from '../evaluate/evaluator.js'
import { spineOf } from '../model/term.js'
import { type Check, siteKey, type Test } from '../model/test.js'
import { type Layout, layoutOf } from '../program/layout.js'
import { Evidence } from '../source/evidence.js'
import { Excuses } from '../source/excuses.js'
import { affectedTests } from './affected.js'
import { copiedElsewhere } from './copies.js'
import { Keeping, type Stray } from './keeping.js'
import { withLinkedTests } from './links.js'
import type { Loss } from './loss.js'
import { hinderedLossOf, lossOf } from './orphans.js'
import { type Pairing, pairTests } from './pairing.js'
import { isOnPage } from './queries.js'
import { hasOtherInput } from './scenario.js'
import { evaluateSides, textAt } from './sides.js'
import { Successors } from './successors.js'
import { type UnreadFile, unreadFiles } from './unjudged.js'

export interface Review {
  readonly change: Change
  readonly evidence: Evidence
  /** The tests of the affected files. */
  readonly before: readonly Test[]
  readonly after: readonly Test[]
  readonly pairing: Pairing
  readonly unread: readonly UnreadFile[]
  losses(): readonly Loss[]
}

const evaluators = oncePer<Snapshot, Map<string, Evaluator>>(() => new Map())
const reviews = oncePer<Change, Map<string, Review>>(() => new Map())

export function evaluatorOf(snapshot: Snapshot, layout: Layout): Evaluator {
  const evaluator = evaluators(snapshot).get(layout.key) ?? new Evaluator(snapshot, layout)
  evaluators(snapshot).set(layout.key, evaluator)
  return evaluator
}

export function reviewOf(change: Change, context: Context): Review {
  const layout = layoutOf(context)
  const review = reviews(change).get(layout.key) ?? makeReview(withLinkedTests(change, layout), layout)
  reviews(change).set(layout.key, review)
  return review
}

function makeReview(change: Change, layout: Layout): Review {
  const [base, head] = [evaluatorOf(change.base, layout), evaluatorOf(change.head, layout)]
  const paths = affectedTests(change, layout)
  const sides = evaluateSides(change, paths, base, head)
  const { before, after } = sides
  const pairing = pairTests(sides, change.pathAfter)
  const evidence = new Evidence(change, layout)

  const losses = once(() => {
    const keeping = new Keeping(pairing)
    const strays = keeping.strays().filter((stray) => !mayBeUnread(stray, change))
    const successors = new Successors(keeping, evidence, pairing)
    const { losses: replaced, orphans } = successors.resolve(strays.filter(({ hindered }) => !hindered))
    const grown = new Set(pairing.changed.filter((test) => successors.spareIn(test).length > 0).map(({ path }) => path))
    const circumstances = { change, evidence, excuses: new Excuses(evidence), keeping, pairing, successors, grown }
    const found = [
      ...strays.flatMap((stray) => hinderedLossOf(stray, circumstances) ?? []),
      ...replaced,
      ...orphans.flatMap((orphan) => lossOf(orphan, circumstances) ?? []),
    ].map((loss) => refined(loss, evidence))
    const moved = new Set(
      replaced.flatMap((loss) =>
        loss.kind === 'retargeted' && loss.how === 'value' && evidence.hasCause(loss.before)
          ? resultOf(loss.before)
          : [],
      ),
    )
    // Once a result is meant to be another, its other properties may no longer exist.
    const weighed = found.map((loss) =>
      loss.kind === 'removed' && moved.has(resultOf(loss.before)) ? { ...loss, isDoubtful: true } : loss,
    )
    const blocking = weighed
      .filter(({ kind, isDoubtful }) => !isDoubtful && kind !== 'retargeted')
      .map((loss) => loss.before)
    const copied = copiedElsewhere(blocking, change, head, new Set(pairing.changed))
    return withCatchUps(
      weighed.filter((loss) => !copied.has(loss.before)),
      evidence,
    )
  })
  return { change, evidence, before, after, pairing, unread: unreadFiles(paths.before, change, layout), losses }
}

/** Its assertion is still written, perhaps past the point where the evaluator stopped. That stop is reported instead. */
function mayBeUnread({ before: { site }, partner }: Stray, { base, head, pathAfter }: Change): boolean {
  return partner?.isCutShort === true && (head.peek(pathAfter(site.path) ?? '') ?? '').includes(textAt(base, site))
}

/** A test that catches up with a recent commit is no surer a loss than it would have been in that commit. */
function withCatchUps(losses: readonly Loss[], evidence: Evidence): Loss[] {
  const isCatchUp = (loss: Loss): boolean =>
    loss.kind === 'removed'
      ? evidence.isOutdated(loss.before)
      : loss.kind === 'retargeted' && loss.how === 'value' && evidence.hasEarlierCause(loss.before, loss.after)
  return losses.map((loss) => (!loss.isDoubtful && isCatchUp(loss) ? { ...loss, isDoubtful: true } : loss))
}

function resultOf({ subject, test }: Check): string {
  const call = spineOf(subject).find(({ kind }) => kind === 'call')
  return `${siteKey(test.site)} ${(call ?? subject).id}`
}

/** A check that is retried still runs, but asks for less, unless it waits for a page to be drawn. One that is compiled out along with its source loses nothing. */
function refined(loss: Loss, evidence: Evidence): Loss {
  if (loss.kind === 'disabled' && loss.condition && evidence.gatesSourceToo(loss.condition))
    return { ...loss, isDoubtful: true }
  if (loss.kind !== 'disabled' || loss.condition?.kind !== 'retried' || !loss.after) return loss
  return {
    ...loss,
    kind: 'weakened',
    after: loss.after,
    how: 'retried',
    isDoubtful:
      isOnPage(loss.before) || evidence.hasCause(loss.before) || hasOtherInput(loss.before, loss.after, evidence),
  }
}
