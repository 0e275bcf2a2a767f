// Turns the judge's verdicts into what a finding says about its own grounds.
import { type Change, excerpt, groupBy, type Problem } from '@jidoka/core'
import type { Evidence, SourceState } from '../judge/evidence/source-state.js'
import type { Judgement, Verdict } from '../judge/judgement.js'
import type { Relation } from '../judge/loss.js'
import { type Outcome, OUTCOMES } from '../judge/policy.js'
import { textAt } from '../affected/sides.js'
import type { Check } from '../model/test.js'
import { type Group, placeOf, quote, titleOf } from './wording.js'

type RuleName = 'removed' | 'disabled' | 'weakened' | 'retargeted'

function ruleOf({ relation, how, after, condition }: Verdict): RuleName {
  if (how) return how === 'derived' ? 'retargeted' : 'weakened'
  if (condition || relation === 'disabled') return 'disabled'
  return relation === 'weaker' ? 'weakened' : after ? 'retargeted' : 'removed'
}

/** A rule's verdicts, in groups that make one finding each. The gravest of a group comes first, and speaks for it. */
export function groupsOf(judgement: Judgement, rule: RuleName, keyFor: (one: Verdict) => unknown): Group<Verdict>[] {
  const verdicts = judgement.verdicts().filter((verdict) => ruleOf(verdict) === rule)
  return [...groupBy(verdicts, keyFor).values()].flatMap((group) => {
    const [first, ...rest] = group.toSorted((a, b) => OUTCOMES.indexOf(a.outcome) - OUTCOMES.indexOf(b.outcome))
    return first ? [[first, ...rest] as const] : []
  })
}

const RELATIONS: Readonly<Record<Relation, string>> = {
  disabled: 'the check is there, but may not run or may not fail its test',
  weaker: 'the new check asks less of the same value',
  other: 'the new check asks something else of the same value',
  unknown: 'nothing shows whether the test still checks this',
  gone: 'no new check takes its place',
}

const SOURCES: Readonly<Record<SourceState, (cause: string) => string>> = {
  untouched: () => 'No source that the test reaches changed in meaning',
  earlier: (cause) => `A recent commit changed ${cause}`,
  changed: (cause) => `The test reaches ${cause}, which changed`,
  explained: (cause) => `It follows an edit of ${cause}`,
  deleted: (cause) => `The change deletes ${cause}`,
}

/** "The test reaches `total` in src/cart.js, which changed" */
export function describeEvidence({ source, cause, isPossible }: Evidence): string {
  const path = excerpt(cause?.path ?? '', 200)
  const place = cause?.name ? `\`${excerpt(cause.name, 40)}\` in ${path}` : path
  return isPossible ? `The test may depend on ${place}, which changed` : SOURCES[source](place)
}

export const reviewFor = (outcome: Outcome): Problem['review'] =>
  outcome === 'required' || outcome === 'advised' ? outcome : undefined

export function decisionOf(verdict: Verdict, { base, head }: Change): Pick<Problem, 'review' | 'decision' | 'witness'> {
  const { before, after, condition, relation, evidence, outcome, cell, pin, observation } = verdict
  const describe = (snapshot: typeof base, check: Check): string => {
    const { file, at } = placeOf(snapshot, check.site)
    return `${quote(snapshot, check)} in ${titleOf(check.test)}, ${file}:${at?.line}`
  }
  const facts: (readonly [string, string | undefined])[] = [
    ['Before', describe(base, before)],
    ['After', after ? describe(head, after) : 'no check'],
    ['Condition', condition && `\`${excerpt(textAt(head, condition.site).split('\n', 1)[0] ?? '', 120)}\``],
    ['Relation', `${relation}: ${RELATIONS[relation]}`],
    ['Evidence', `${evidence.source}: ${describeEvidence(evidence)}`],
    ['Pinned by', pin && describe(head, pin)],
    ['Runs', observation && `${observation.shown}: ${observation.witness}`],
  ]
  return {
    review: reviewFor(outcome),
    witness: observation?.witness,
    decision: { cell, facts: facts.flatMap(([name, text]) => (text === undefined ? [] : [[name, text] as const])) },
  }
}
