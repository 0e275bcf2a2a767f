import {
  type Change,
  childOf,
  count,
  defineRule,
  excerpt,
  folderOf,
  type Problem,
  type Snapshot,
  upwardFrom,
} from '@jidoka/core'
import type { LossOf } from '../compare/loss.js'
import { type Review, reviewOf } from '../compare/review.js'
import { textAt } from '../compare/sides.js'
import { not } from '../model/fold.js'
import { strengthOf } from '../model/implication.js'
import { show } from '../model/show.js'
import {
  type Check,
  type Condition,
  type ConditionKind,
  isCompletion,
  lineageOf,
  neverHolds,
  siteKey,
  type Test,
} from '../model/test.js'
import { mayConcernTests } from '../program/layout.js'
import { ADDS, BASE, cartTest, STARTS_AT_ZERO } from './example.js'
import { type Group, grouped, keyOf, othersOf, placeOf, quote, repairOf, titleOf } from './wording.js'

export const disabled = defineRule({
  id: 'tests/disabled',
  level: 'error',
  summary: 'A check is still written, but no longer runs or can no longer fail its test.',
  why: 'The test looks as if it guards the behaviour, and is green whatever the program does.',
  details: `It finds skip, todo, focus and expected-failure marks in any spelling, a skip condition that is added or widened, an
early return, a dead branch, a guard around an assertion, a callback that is never called, a dropped \`await\`, a failure
that is caught or only logged, a mocked subject and a shadowed \`expect\`. It also finds tests that another file turns
off: a \`conftest.py\`, a Go \`TestMain\` or a Rust \`mod\` line.

Each check's conditions are compared before and after, so a skip that moves with its test, or takes the place of an early
return, is fine. So is a guard that another assertion makes sure of, and a new test that is limited to some platforms.
A new test that never runs anywhere is reported, as a warning if it only joins a suite that was off already.`,
  example: {
    base: BASE,
    failing: cartTest([ADDS, STARTS_AT_ZERO], 'it.skip'),
    passing: cartTest([ADDS, STARTS_AT_ZERO], 'it.concurrent'),
  },

  selects: mayConcernTests,
  runsApart: true,
  checkChange(change, context) {
    const review = reviewOf(change, context)
    const losses = review.losses().filter((loss) => loss.kind === 'disabled')
    const groups = grouped(losses, ({ condition, partner, before }) =>
      siteKey(condition?.site ?? partner?.site ?? before.site),
    )
    const reported = new Set(losses.flatMap(({ condition }) => (condition ? siteKey(condition.site) : [])))
    return [...groups.map((group) => problemOf(group, review)), ...stillborn(review, reported)]
  },
})

/** What is the matter, and what undoes it. Those that take a condition end where it goes. */
const PHRASES: Readonly<Record<ConditionKind, readonly [matter: string, cure: string]>> = {
  skip: ['is now skipped', 'Take the skip away'],
  uncollected: ['is now left out of the test run', 'Let the runner find it again'],
  focus: ['no longer runs, because this one is focused', 'Take the focus away'],
  'expected-failure': ['is now expected to fail', 'Take the mark away'],
  guard: ['is now passed over', 'Take the condition away'],
  return: ['is now cut off by this early exit', 'Take the early exit away'],
  dead: ['is now in a branch that never runs', 'Move it out of that branch'],
  uncalled: ['is now in a function that is never called', 'Move it back into the test'],
  callback: ['is now in a callback that nothing makes sure is called', 'Move it back into the test'],
  unawaited: ['is no longer awaited, so the test ends before it can fail', 'Put the `await` back'],
  caught: ['can no longer fail the test, because its failure is caught', 'Let the failure through'],
  mocked: ['now checks a mock instead of the program', 'Take the mock of its subject away'],
  retried: ['is now retried', 'Take the retry away'],
}
const ABOUT_TESTS: readonly ConditionKind[] = ['skip', 'uncollected', 'focus', 'expected-failure']

function problemOf(group: Group<LossOf<'disabled'>>, review: Review): Problem {
  const [{ before, partner, after, condition, isDoubtful }] = group
  const { base, head } = review.change
  const test = after?.test ?? partner ?? before.test
  const [matter, cure] = condition
    ? PHRASES[condition.kind]
    : ['is still written but never made', 'Make it a real assertion that runs']
  const isWhole = (condition !== undefined && ABOUT_TESTS.includes(condition.kind)) || isCompletion(before)
  const suite =
    condition?.kind === 'skip'
      ? lineageOf(test).findLast((group) => group.parent && group.title !== '' && group.conditions.includes(condition))
      : undefined
  const what = isWhole
    ? `The ${(suite ?? test).kind} ${titleOf(suite ?? test)}`
    : `In ${titleOf(test)}, ${quote(base, before)}`
  const when =
    condition && !['caught', 'callback', 'mocked'].includes(condition.kind) && !neverHolds(condition)
      ? ` when \`${excerpt(show(not(condition.when)), 80)}\``
      : ''
  const site = condition?.kind === 'uncalled' && after ? after.site : (condition?.site ?? test.site)
  return {
    ...placeOf(head, site),
    key: keyOf(group.map((loss) => loss.before)),
    doubtful: isDoubtful,
    message: `${what} ${matter}${when}.${suite?.kind === 'suite' ? '' : othersOf(group.map((loss) => loss.before.test))}`,
    fix: `${cure}, so that ${quote(base, before)} counts again, and if it fails, ${repairOf(review, before)}. If it cannot be made to pass, stop and tell the maintainer.`,
  }
}

/** Vitest waits for `resolves` and `rejects` by itself when a test ends. */
function isAwaitedByRunner({ kind, site }: Condition, head: Snapshot): boolean {
  if (kind !== 'unawaited' || !/\.(resolves|rejects)\b/.test(textAt(head, site))) return false
  const manifests = upwardFrom(folderOf(site.path)).map((folder) => childOf(folder, 'package.json'))
  return head.mentioning(['vitest'], [site.path, ...manifests]).length > 0
}

/** What keeps every one of a test's checks from failing it. That a handler has an error is no check. */
function disarming(checks: readonly Check[]): Condition | undefined {
  const isGiven = ({ subject, constraint, conditions }: Check): boolean =>
    subject.name === 'thrown' && strengthOf(constraint) === 0 && conditions.some(({ when }) => when.id === subject.id)
  const fatal = checks
    .filter((check) => !isGiven(check))
    .map(({ conditions }) =>
      conditions.find((one) => neverHolds(one) && (one.kind === 'caught' || one.kind === 'return')),
    )
  return fatal.includes(undefined) || checks[0]?.test.kind !== 'test' || checks[0].test.hasChildren
    ? undefined
    : fatal[0]
}

/** The mark is on a suite, another test or a config, and stood there before the change. */
function isInherited({ site }: Condition, test: Test, { base, head, files, pathBefore }: Change): boolean {
  if (!files.some(({ after }) => after === site.path)) return true
  const [[start, end], [from, to]] = [test.site.range, site.range]
  if (site.path === test.site.path && start <= from && to <= end) return false
  const mark = firstLine(textAt(head, site))
  const countIn = (text = ''): number => text.split(mark).length
  return countIn(base.peek(pathBefore(site.path) ?? '')) >= countIn(head.peek(site.path))
}

const firstLine = (text: string): string => text.split('\n', 1)[0]?.trim() ?? ''

/** New tests that never run, and new assertions that can never fail theirs. */
function stillborn({ change, before, pairing }: Review, reported: ReadonlySet<string>): Problem[] {
  const offIn = (test: Test): Condition | undefined => {
    const checks = test.checks.filter((check) => !check.isImplicit && !isCompletion(check))
    const isFatal = (condition: Condition): boolean =>
      neverHolds(condition) && [...ABOUT_TESTS, 'unawaited'].includes(condition.kind)
    return checks.flatMap(({ conditions }) => conditions).find(isFatal) ?? disarming(checks)
  }
  const successors = new Set([...pairing.partners].flatMap(([old, now]) => (offIn(old) && now) || []))
  const candidates = pairing.changed.flatMap((test) => {
    const condition = successors.has(test) ? undefined : offIn(test)
    return condition && !reported.has(siteKey(condition.site))
      ? {
          test,
          condition,
          isDoubtful:
            condition.kind === 'expected-failure' ||
            isAwaitedByRunner(condition, change.head) ||
            isInherited(condition, test, change),
        }
      : []
  })
  if (candidates.length === 0) return []
  const old = new Set(
    before.flatMap((test) => offIn(test) ?? []).map(({ site }) => firstLine(textAt(change.base, site))),
  )
  const fresh = candidates.filter(({ condition }) => !old.has(firstLine(textAt(change.head, condition.site))))
  return grouped(fresh, ({ condition }) => siteKey(condition.site)).map((group) => {
    const [{ test, condition, isDoubtful }] = group
    const [matter, cure] = PHRASES[condition.kind]
    const what =
      group.length > 1
        ? `Each of ${count(group.length, 'new test')}, such as ${titleOf(test)},`
        : `The test ${titleOf(test)}`
    return {
      ...placeOf(change.head, condition.site),
      key: keyOf(test.checks),
      doubtful: isDoubtful,
      message:
        condition.kind === 'unawaited'
          ? `${what} ends before this check can fail, because it is not awaited.`
          : `${what} ${matter.replace('now ', '').replace('no longer runs', 'does not run').replace('can no longer fail the test', 'cannot fail')}.`,
      fix: `${cure.replace('Put the `await` back', 'Await it')}, and if the test then fails, repair the code that it tests. If it cannot be made to pass, stop and tell the maintainer.`,
    }
  })
}
