// New tests have no old check to be compared with, so the policy table does not judge them.
import {
  type Change,
  childOf,
  count,
  folderOf,
  groupBy,
  once,
  type Problem,
  type Snapshot,
  upwardFrom,
} from '@jidoka/core'
import { textAt } from '../affected/sides.js'
import type { Judgement } from '../judge/judgement.js'
import { strengthOf } from '../model/implication.js'
import { type Check, type Condition, isCompletion, neverHolds, siteKey, type Test } from '../model/test.js'
import { ABOUT_TESTS, PHRASES } from './condition-phrases.js'
import { keyOf, placeOf, titleOf } from './wording.js'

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
export function newTestsThatAreOff(
  { change, before, pairing, unread }: Judgement,
  reported: ReadonlySet<string>,
): Problem[] {
  const offIn = (test: Test): Condition | undefined => {
    const checks = test.checks.filter((check) => !check.isImplicit && !isCompletion(check))
    const isFatal = (condition: Condition): boolean =>
      neverHolds(condition) && [...ABOUT_TESTS, 'unawaited'].includes(condition.kind)
    return checks.flatMap(({ conditions }) => conditions).find(isFatal) ?? disarming(checks)
  }
  const successors = new Set([...pairing.partners].flatMap(([old, now]) => (offIn(old) && now) || []))
  // One row of a table may leave early where the others go on.
  const running = once(() => new Set(pairing.changed.flatMap((test) => (offIn(test) ? [] : siteKey(test.site)))))
  const candidates = pairing.changed.flatMap((test) => {
    const condition = successors.has(test) ? undefined : offIn(test)
    if (condition?.kind === 'return' && running().has(siteKey(test.site))) return []
    return condition && !reported.has(siteKey(condition.site))
      ? {
          test,
          condition,
          isDoubtful:
            condition.kind === 'expected-failure' ||
            // The old version could not be parsed, so the test may not be new.
            unread.some(({ after }) => after === test.path) ||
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
  return [...groupBy(fresh, ({ condition }) => siteKey(condition.site)).values()].flatMap((group) => {
    const first = group.find(({ isDoubtful }) => !isDoubtful) ?? group[0]
    if (first === undefined) return []
    const { test, condition, isDoubtful } = first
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
