import { defineRule, type Problem } from '@jidoka/core'
import type { LossOf } from '../compare/loss.js'
import { type Review, reviewOf } from '../compare/review.js'
import { siteKey } from '../model/test.js'
import { mayConcernTests } from '../program/layout.js'
import { ADDS, BASE, cartTest, STARTS_AT_ZERO } from './example.js'
import { type Group, grouped, keyOf, moveOf, othersOf, placeOf, quote, repairOf, titleOf } from './wording.js'

export const weakened = defineRule({
  id: 'tests/weakened',
  level: 'error',
  summary: 'A check asks for less than it did.',
  why: 'The test now passes for wrong results that it used to catch.',
  details: `It finds an exact value that becomes defined, truthy, typed, bounded or one of several; a whole that becomes a subset;
a wildcard matcher; a shorter text or looser pattern; a dropped error message, type or call argument; a wider tolerance;
a subject that is filtered, normalised or given a fallback first; and a check that is retried until it holds.

It makes no difference whether the source changed too: new behaviour can be checked as exactly as the old. It is a warning
only where the new check may be about something else, as when the input changes too, or a plain value becomes an object.`,
  example: {
    base: BASE,
    failing: cartTest(['expect(total([1, 2])).toBeDefined()', STARTS_AT_ZERO]),
    passing: cartTest([ADDS.replace('toBe', 'toStrictEqual'), STARTS_AT_ZERO]),
  },

  selects: mayConcernTests,
  runsApart: true,
  checkChange(change, context) {
    const review = reviewOf(change, context)
    const losses = review.losses().filter((loss) => loss.kind === 'weakened')
    return grouped(losses, ({ after }) => siteKey(after.site)).map((group) => problemOf(group, review))
  },
})

const HOW = {
  constraint: 'asks for less',
  subject: 'filters, normalises or replaces the result before it looks',
  retried: 'only has to hold at some point',
}

function problemOf(group: Group<LossOf<'weakened'>>, review: Review): Problem {
  const [{ before, after, how, isDoubtful }] = group
  const { base, head } = review.change
  return {
    ...placeOf(head, after.site),
    key: keyOf(group.map((loss) => loss.before)),
    doubtful: isDoubtful,
    message: `In ${titleOf(after.test)}, ${moveOf(review.change, before, after)}, ${how === 'retried' ? 'and so' : 'which'} ${HOW[how]}.${othersOf(group.map((loss) => loss.after.test))}`,
    fix: `Restore ${quote(base, before)} and ${repairOf(review, before)}. If the result is meant to change, check the new one as exactly; if that cannot be done, stop and ask the maintainer.`,
  }
}
