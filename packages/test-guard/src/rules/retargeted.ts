import { count, defineRule, type Problem } from '@jidoka/core'
import { type Judgement, judgementOf, type Verdict } from '../judge/judgement.js'
import { siteKey } from '../model/test.js'
import { mayConcernTests } from '../program/layout.js'
import { rewrittenGoldensOf } from './data-files.js'
import { decisionOf, describeEvidence, groupsOf } from './decision.js'
import { ADDS, BASE, cartTest } from './example.js'
import { type Group, HOW, keyOf, lostPartOf, moveOf, othersOf, placeOf, repairOf, titleOf } from './wording.js'

export const retargeted = defineRule({
  id: 'tests/retargeted',
  level: 'error',
  summary: 'A check expects something else than it did.',
  why: 'An expectation that is rewritten to match the result turns a failing test into a record of the bug.',
  details: `It finds an expected value that is rewritten, directly or through a constant, a fixture or a snapshot, a flipped
polarity, and an expectation that is now derived from the result.

It is an error when nothing that the test depends on changed in meaning: not the source that it reaches, not a
dependency, and not its own input. Comments, formatting, local names and no-ops do not count as changes. Otherwise a
review is advised, as it is when a recent commit wrote the new value into the source. One is required when the last commits
only edited a file that the test imports. The expectations that move for one cause make one finding.`,
  example: {
    base: BASE,
    failing: cartTest([ADDS, 'expect(total([])).toBe(1)']),
    passing: cartTest([ADDS, 'const NOTHING = 0', 'expect(total([])).toBe(NOTHING)']),
  },

  selects: mayConcernTests,
  checkChange(change, context) {
    const judgement = judgementOf(change, context)
    const problems = groupsOf(judgement, 'retargeted', causeOf).map((group) => problemOf(group, judgement))
    return [...problems, ...rewrittenGoldensOf(judgement)]
  },
})

/** An error stands for one assertion. The rest are folded by the edit that they follow, or else by their file. */
function causeOf({ outcome, evidence, before, after = before }: Verdict): string {
  const cause = evidence.firstEdit ?? evidence.cause
  if (outcome === 'error') return siteKey(after.site)
  return cause ? `${cause.path} ${cause.name}` : after.test.path
}

function problemOf(group: Group<Verdict>, judgement: Judgement): Problem {
  const [{ before, after = before, relation, how, evidence, outcome }] = group
  const { change } = judgement
  const [was, repair] = [lostPartOf(change, before, after), repairOf(judgement, before)]
  const move = `${moveOf(change, before, after)}${after.store === undefined ? '' : ` in ${after.store}`}`
  const remark = how
    ? `, ${HOW[how]}`
    : outcome === 'error'
      ? ', though no source that the test reaches changed'
      : relation === 'unknown'
        ? ', which may not check the same'
        : ''
  const others = new Set(group.map((one) => siteKey((one.after ?? after).site))).size - 1
  const more =
    others > 0 ? ` ${count(others, 'more assertion')} changed with it.` : othersOf(group.map((one) => one.before.test))
  return {
    ...placeOf(change.head, after.site),
    ...decisionOf(group[0], change),
    key: keyOf(group.flatMap((one) => [one.before, one.after ?? one.before])),
    message: `In ${titleOf(after.test)}, ${move}${remark}.${more}${evidence.cause ? ` ${describeEvidence(evidence)}.` : ''}`,
    fix:
      outcome === 'error'
        ? `Restore ${was} and ${repair}. If the old expectation was wrong, stop and ask the maintainer.`
        : `Make sure that the task asks for this. If it does not, restore ${was} and ${repair}.`,
  }
}
