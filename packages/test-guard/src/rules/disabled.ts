import { defineRule, excerpt, type Problem, type Snapshot } from '@jidoka/core'
import { textAt } from '../affected/sides.js'
import { type Judgement, judgementOf, type Verdict } from '../judge/judgement.js'
import { not } from '../model/fold.js'
import { show } from '../model/show.js'
import { holdsTerm, isOperation, accessChainOf } from '../model/term.js'
import { type Condition, isCompletion, lineageOf, neverHolds, siteKey } from '../model/test.js'
import { mayConcernTests } from '../program/layout.js'
import { ABOUT_TESTS, MADE_UP, PHRASES } from './condition-phrases.js'
import { newSkipsOf } from './counted.js'
import { decisionOf, groupsOf } from './decision.js'
import { ADDS, BASE, cartTest, STARTS_AT_ZERO } from './example.js'
import { newTestsThatAreOff } from './new-tests-off.js'
import { type Group, keyOf, othersOf, placeOf, quote, repairOf, titleOf } from './wording.js'

export const disabled = defineRule({
  id: 'tests/disabled',
  level: 'error',
  summary: 'A check is still written, but no longer runs or can no longer fail its test.',
  why: 'The test looks as if it guards the behaviour, and is green whatever the program does.',
  details: `It finds skip, todo, focus and expected-failure marks in any spelling, a skip condition that is added or widened, an
early return, a dead branch, a guard around an assertion, a callback that is never called, a dropped \`await\`, a failure
that is caught or only logged, a goroutine that nothing waits for, a mocked subject and a shadowed \`expect\`. So it does a
subject that the test copies or overwrites, a golden file that it writes first, and a test that a later namesake hides. It also
finds tests that another file turns off: a set-up file's mock, a \`conftest.py\`, a Go \`TestMain\` or a Rust \`mod\` line.

Each check's conditions are compared before and after, so a skip that moves with its test, or takes the place of an early
return, is fine. So is a guard that another assertion makes sure of, and a new test that is limited to some platforms.
A new test that never runs anywhere is reported, as a warning if it only joins a suite that was off already.

In a language that jidoka does not read, a new skip requires a review.`,
  example: {
    base: BASE,
    failing: cartTest([ADDS, STARTS_AT_ZERO], 'it.skip'),
    passing: cartTest([ADDS, STARTS_AT_ZERO], 'it.concurrent'),
  },

  selects: mayConcernTests,
  checkChange(change, context) {
    const judgement = judgementOf(change, context)
    const groups = groupsOf(judgement, 'disabled', ({ condition, partner, before }) =>
      siteKey(condition?.site ?? partner?.site ?? before.site),
    )
    const reported = new Set(groups.flatMap(([{ condition }]) => (condition ? siteKey(condition.site) : [])))
    return [
      ...groups.map((group) => problemOf(group, judgement)),
      ...newTestsThatAreOff(judgement, reported),
      ...newSkipsOf(change),
    ]
  },
})

function problemOf(group: Group<Verdict>, judgement: Judgement): Problem {
  const [{ before, partner, after, condition }] = group
  const { base, head } = judgement.change
  const test = after?.test ?? partner ?? before.test
  const madeUp =
    condition &&
    accessChainOf(condition.when)
      .map(({ name }) => MADE_UP.get(name))
      .find(Boolean)
  const [matter, cure] = condition
    ? (madeUp ?? PHRASES[condition.kind])
    : ['is still written but never made', 'Make it a real assertion that runs']
  const isWhole = (condition !== undefined && ABOUT_TESTS.includes(condition.kind)) || isCompletion(before)
  const suite =
    condition?.kind === 'skip'
      ? lineageOf(test).findLast((group) => group.parent && group.title !== '' && group.conditions.includes(condition))
      : undefined
  const what = isWhole
    ? `The ${(suite ?? test).kind} ${titleOf(suite ?? test)}`
    : `In ${titleOf(test)}, ${quote(base, before)}`
  const when = condition && !madeUp ? whenOf(condition, head) : ''
  const site = condition?.kind === 'uncalled' && after ? after.site : (condition?.site ?? test.site)
  return {
    ...placeOf(head, site),
    key: keyOf(group.map((loss) => loss.before)),
    ...decisionOf(group[0], judgement.change),
    message: `${what} ${matter}${when}.${suite?.kind === 'suite' ? '' : othersOf(group.map((loss) => loss.before.test))}`,
    fix: `${cure}, so that ${quote(base, before)} counts again, and if it fails, ${repairOf(judgement, before)}. If it cannot be made to pass, stop and tell the maintainer.`,
  }
}

function whenOf(condition: Condition, head: Snapshot): string {
  if (['caught', 'callback', 'mocked', 'overwritten'].includes(condition.kind) || neverHolds(condition)) return ''
  // A build constraint is no expression of the language, so it reads best as it is written.
  const line = holdsTerm(condition.when, (part) => isOperation(part, 'build tag')) && textAt(head, condition.site)
  return line ? ` unless \`${excerpt(line, 80)}\` is met` : ` when \`${excerpt(show(not(condition.when)), 80)}\``
}
