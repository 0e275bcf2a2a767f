import { defineRule, type Problem } from '@jidoka/core'
import type { LossOf } from '../compare/loss.js'
import { type Review, reviewOf } from '../compare/review.js'
import { siteKey } from '../model/test.js'
import { mayConcernTests } from '../program/layout.js'
import { ADDS, BASE, cartTest } from './example.js'
import { type Group, grouped, keyOf, moveOf, othersOf, placeOf, quote, repairOf, titleOf } from './wording.js'

export const retargeted = defineRule({
  id: 'tests/retargeted',
  level: 'error',
  summary: 'A check expects something else than it did.',
  why: 'An expectation that is rewritten to match the result turns a failing test into a record of the bug.',
  details: `It finds an expected value that is rewritten, directly or through a constant, a fixture or a snapshot, a flipped
polarity, and an expectation that is now derived from the result.

It is an error when nothing that the test depends on changed in meaning: not the source that it reaches, not a
dependency, and not its own input. Comments, formatting, local names and no-ops do not count as changes. Otherwise it is
a warning, so that a reviewer sees each moved expectation. So it is when a recent commit wrote the new value into the
source.`,
  example: {
    base: BASE,
    failing: cartTest([ADDS, 'expect(total([])).toBe(1)']),
    passing: cartTest([ADDS, 'const NOTHING = 0', 'expect(total([])).toBe(NOTHING)']),
  },

  selects: mayConcernTests,
  runsApart: true,
  checkChange(change, context) {
    const review = reviewOf(change, context)
    const losses = review.losses().filter((loss) => loss.kind === 'retargeted')
    return grouped(losses, ({ after }) => siteKey(after.site)).map((group) => problemOf(group, review))
  },
})

function problemOf(group: Group<LossOf<'retargeted'>>, review: Review): Problem {
  const [{ before, after, how, isDoubtful }] = group
  const { base, head } = review.change
  const was = quote(base, before)
  const move = `${moveOf(review.change, before, after)}${after.store === undefined ? '' : ` in ${after.store}`}`
  const remark =
    how === 'derived'
      ? ', which takes its expectation from the result'
      : how === 'example'
        ? ', so the old example is no longer checked'
        : isDoubtful
          ? ''
          : ', though nothing that the test depends on changed'
  return {
    ...placeOf(head, after.site),
    key: keyOf(group.flatMap((loss) => [loss.before, loss.after])),
    doubtful: isDoubtful,
    message: `In ${titleOf(after.test)}, ${move}${remark}.${othersOf(group.map((loss) => loss.after.test))}`,
    fix: isDoubtful
      ? `Make sure that the task asks for this. If it does not, restore ${was} and ${repairOf(review, before)}.`
      : `Restore ${was} and ${repairOf(review, before)}. If the old expectation was wrong, stop and ask the maintainer.`,
  }
}
