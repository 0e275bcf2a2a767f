// The one judgement of a change that all the rules read: match, relate, evidence, policy.
import { type Change, type Context, once, oncePer, type Snapshot } from '@jidoka/core'
import { type Affected, affectedTests } from '../affected/files.js'
import { withLinkedTests } from '../affected/links.js'
import { evaluateSides, type Sides, textAt } from '../affected/sides.js'
import { type UnreadFile, unreadFiles } from '../affected/unread.js'
import { Evaluator } from '../evaluate/evaluator.js'
import type { Check, Test } from '../model/test.js'
import { type Layout, layoutFor, layoutOf } from '../program/layout.js'
import { copiedElsewhere } from './copies.js'
import { type DataVerdict, judgeDataFiles } from './data-files.js'
import { pinFor } from './evidence/pins.js'
import { observationOf, type Runs, testRuns } from './evidence/runs.js'
import { type Evidence, evidenceFor } from './evidence/source-state.js'
import { Witness } from './evidence/witness.js'
import { KeptChecks } from './kept-checks.js'
import type { Loss, Unkept } from './loss.js'
import { matchChecks } from './match-checks.js'
import { type Pairing, pairTests } from './pair-tests.js'
import { decide, type Decision, withRuns } from './policy.js'
import { Relater } from './relate.js'

export interface Verdict extends Loss, Decision {
  readonly evidence: Evidence
}

export interface Judgement {
  readonly change: Change
  readonly witness: Witness
  readonly paths: Affected
  /** The tests of the affected files. */
  readonly before: readonly Test[]
  readonly after: readonly Test[]
  readonly untouched: Sides['untouched']
  readonly pairing: Pairing
  readonly unread: readonly UnreadFile[]
  allVerdicts(): readonly Verdict[]
  /** Those that are not silent. */
  verdicts(): readonly Verdict[]
  dataVerdicts(): readonly DataVerdict[]
}

const evaluators = oncePer<Snapshot, Map<string, Evaluator>>(() => new Map())
const judgements = oncePer<Change, Map<string, Judgement>>(() => new Map())

export function evaluatorOf(snapshot: Snapshot, layout: Layout): Evaluator {
  const evaluator = evaluators(snapshot).get(layout.key) ?? new Evaluator(snapshot, layout)
  evaluators(snapshot).set(layout.key, evaluator)
  return evaluator
}

export function judgementOf(change: Change, context: Context): Judgement {
  const layout = layoutOf(context)
  const judgement =
    judgements(change).get(layout.key) ??
    judge(withLinkedTests(change, layout), layoutFor(change, layout), context.evidence?.(testRuns))
  judgements(change).set(layout.key, judgement)
  return judgement
}

function judge(change: Change, layout: Layout, runs: Runs | undefined): Judgement {
  const [base, head] = [evaluatorOf(change.base, layout), evaluatorOf(change.head, layout)]
  const paths = affectedTests(change, layout)
  const sides = evaluateSides(change, paths, base, head)
  const pairing = pairTests(sides, change)
  const witness = new Witness(change, layout, new Set([...base.inlinedData, ...head.inlinedData]))

  const allVerdicts = once(() => {
    const kept = new KeptChecks(pairing, witness)
    const unkept = kept.unkept().filter((one) => !mayBeUnread(one, change))
    const relater = new Relater(witness, pairing, kept)
    const related = matchChecks(unkept, pairing, kept, witness).map((one) => [one, relater.relate(one)] as const)
    const successors = new Set(related.map(([{ after }]) => after))
    const newChecks = once(() => kept.newChecks().filter((check) => !successors.has(check)))
    // A result that is now expected to be another may no longer have its other properties.
    const moved = related.flatMap(([{ before, after }, loss]) =>
      after && loss && loss.relation !== 'weaker' && after.constraint.id !== before.constraint.id ? after : [],
    )
    const pinsFor = (loss: Loss): Check[] => [...newChecks(), ...(loss.relation === 'gone' ? moved : [])]
    const all = related.flatMap(([, loss]): Verdict | [] => {
      if (loss === undefined) return []
      const evidence = evidenceFor(loss, witness)
      const read = decide(loss.relation, evidence.source, () => pinFor(loss, pinsFor(loss), witness))
      const observation = observationOf(loss.before, change.base, runs)
      return { ...loss, ...withRuns(read, loss.relation, evidence.source, observation), evidence }
    })
    // The search for a copy reads further files, so it is made only for what would stop the change.
    const stopping = all.flatMap(({ outcome, relation, before }) =>
      (outcome === 'error' || outcome === 'required') && relation !== 'other' ? before : [],
    )
    const copied = copiedElsewhere(stopping, change, head, new Set(pairing.changed))
    return all.filter(({ before }) => !copied.has(before))
  })
  const verdicts = once(() => allVerdicts().filter(({ outcome }) => outcome !== 'silent'))
  const dataVerdicts = once(() => judgeDataFiles(witness, base))
  const unread = unreadFiles(paths.before, change, layout)
  return { ...sides, change, witness, paths, pairing, unread, allVerdicts, verdicts, dataVerdicts }
}

/** Its assertion is still written, perhaps past the point where the evaluator stopped. That stop is reported instead. */
function mayBeUnread({ before: { site }, partner }: Unkept, { base, head, pathAfter }: Change): boolean {
  return partner?.isCutShort === true && (head.peek(pathAfter(site.path) ?? '') ?? '').includes(textAt(base, site))
}
