// The rows of a table share their code, and each may take only some of its branches.
import { type Check, isLive, neverHolds, siteKey, type Test } from '../model/test.js'

const isDead = ({ conditions }: Check | Test): boolean => conditions.some(({ kind }) => kind === 'dead')

const isPassedOver = (check: Check): boolean =>
  isDead(check) || check.conditions.some((one) => one.kind === 'return' && neverHolds(one))

/** A table of suites can declare a test for some of its rows alone. */
export function withoutOtherRowsTests(tests: readonly Test[]): readonly Test[] {
  if (!tests.some(isDead)) return tests
  const declared = new Set(tests.flatMap((test) => (isDead(test) ? [] : siteKey(test.site))))
  return tests.filter((test) => !isDead(test) || !declared.has(siteKey(test.site)))
}

/**
 * A branch that one row of a table does not take, and another does, is not dead: that row just has other checks. The
 * same goes where another row is `idle`, which shows that their code is as it was.
 */
export function withoutOtherRowsChecks(tests: readonly Test[], idle: readonly Test[]): readonly Test[] {
  if (!tests.some(({ checks }) => checks.some(isPassedOver))) return tests
  const keyOf = ({ site, test }: Check): string => `${siteKey(site)} ${siteKey(test.site)}`
  const live = new Set(tests.flatMap(({ checks }) => checks.filter(isLive).map(keyOf)))
  const standing = new Set(idle.map(({ site }) => siteKey(site)))
  const isOtherRows = (check: Check): boolean => live.has(keyOf(check)) || standing.has(siteKey(check.test.site))
  for (const test of tests) {
    const own = test.checks.filter((check) => !isPassedOver(check) || !isOtherRows(check))
    if (own.length < test.checks.length) Object.assign(test, { checks: own, skipsOtherRowsChecks: true })
  }
  return tests
}
