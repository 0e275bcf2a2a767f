import { defineRule, type Problem } from '@jidoka/core'
import { type Judgement, judgementOf, type Verdict } from '../judge/judgement.js'
import { siteKey } from '../model/test.js'
import { mayConcernTests } from '../program/layout.js'
import { decisionOf, groupsOf } from './decision.js'
import { ADDS, BASE, cartTest, STARTS_AT_ZERO } from './example.js'
import { type Group, HOW, keyOf, lostPartOf, moveOf, othersOf, placeOf, quote, repairOf, titleOf } from './wording.js'

export const weakened = defineRule({
  id: 'tests/weakened',
  level: 'error',
  summary: 'A check asks for less than it did.',
  why: 'The test now passes for wrong results that it used to catch.',
  details: `It finds an exact value that becomes defined, truthy, typed, bounded or one of several; a whole that becomes a subset;
a wildcard matcher; a shorter text or looser pattern; a dropped error message, type or call argument; a wider tolerance;
a subject that is filtered, normalised or given a fallback first; and a check that is retried until it holds.

It makes no difference that the source changed too: new behaviour can be checked as exactly as the old. A review takes the
place of the error where the source loses just what the check no longer asks for, and where a check now polls source that changed.`,
  example: {
    base: BASE,
    failing: cartTest(['expect(total([1, 2])).toBeDefined()', STARTS_AT_ZERO]),
    passing: cartTest([ADDS.replace('toBe', 'toStrictEqual'), STARTS_AT_ZERO]),
  },

  selects: mayConcernTests,
  checkChange(change, context) {
    const judgement = judgementOf(change, context)
    const groups = groupsOf(judgement, 'weakened', ({ before, after = before }) => siteKey(after.site))
    return groups.map((group) => problemOf(group, judgement))
  },
})

function problemOf(group: Group<Verdict>, judgement: Judgement): Problem {
  const [{ before, partner, after, how }] = group
  const { change } = judgement
  const test = after?.test ?? partner ?? before.test
  const isAfterStep = how === 'filtered' && before.id === after?.id
  const move =
    after && !isAfterStep
      ? moveOf(change, before, after)
      : `${quote(change.base, before)} ${isAfterStep ? 'now follows a new step' : 'is now retried'}`
  return {
    ...placeOf(change.head, (after ?? test).site),
    ...decisionOf(group[0], change),
    key: keyOf(group.map((loss) => loss.before)),
    message: `In ${titleOf(test)}, ${move}, ${how ? HOW[how] : 'which asks for less'}.${othersOf(group.map((loss) => loss.after?.test ?? test))}`,
    fix: `Restore ${lostPartOf(change, before, after)} and ${repairOf(judgement, before)}. If the result is meant to change, check the new one as exactly; if that cannot be done, stop and ask the maintainer.`,
  }
}
