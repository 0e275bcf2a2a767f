import { count, defineRule, groupBy, inWords, type Problem } from '@jidoka/core'
import type { LossOf } from '../compare/loss.js'
import { type Review, reviewOf } from '../compare/review.js'
import { lineageOf, siteKey, type Test } from '../model/test.js'
import { mayConcernTests } from '../program/layout.js'
import { ADDS, BASE, cartTest } from './example.js'
import { unjudgedProblems } from './unjudged.js'
import { type Group, grouped, keyOf, othersOf, placeOf, quote, repairOf, titleOf } from './wording.js'

type Removal = LossOf<'removed'>

export const removed = defineRule({
  id: 'tests/removed',
  level: 'error',
  summary: 'A check is gone, though the behaviour that it checked is still there.',
  why: 'Nothing notices any more when that behaviour breaks, and the tests are green either way.',
  details: `It finds an assertion, test, table row or file that is deleted, commented out or renamed out of the runner's reach,
and an assertion dropped from a shared helper. An unrelated or repeated check does not make up for it.

A check that is moved, retitled, reformatted, put into a helper or a table, or implied by another is not removed. Nor is
one whose copy stands in another test, or whose behaviour the same change takes out of the source. Where the source that
the test reaches shrinks, but nothing ties that to the check, the finding is a warning. So it is where that source
changes, and a new test of the same function, as exact as the old one, takes its place.

It also reports checks that it cannot compare. A test file that cannot be parsed is an error when its tests go and no source
changes, and a warning when it loses lines of tests otherwise. A changed test that is too large to follow is an error.`,
  example: {
    base: BASE,
    failing: cartTest([ADDS]),
    passing: cartTest(['const empty = total([])', 'expect(empty).toBe(0)', ADDS]),
  },

  selects: mayConcernTests,
  runsApart: true,
  checkChange(change, context) {
    const review = reviewOf(change, context)
    const removals = review.losses().filter((loss) => loss.kind === 'removed')
    const unjudged = unjudgedProblems(review)
    if (removals.length === 0) return unjudged
    const goneWith = goneGroups(review)
    const problems = grouped(removals, ({ before }) => goneWith(before.test) ?? siteKey(before.site)).map((group) =>
      problemOf(group, goneWith(group[0].before.test), review),
    )
    return [...problems, ...unjudged]
  },
})

/** For each test, the outermost thing around it of which nothing is left: its file, a suite, or itself. */
function goneGroups({ before, pairing }: Review): (test: Test) => Test | undefined {
  const survivors = before.filter(
    (test) => test.kind === 'test' && (pairing.unchanged.has(test) || pairing.partners.get(test)),
  )
  const standing = new Set(survivors.flatMap(lineageOf))
  const rows = new Set(survivors.map(({ site }) => siteKey(site)))
  const firstRows = groupBy(before, ({ site }) => siteKey(site))
  return (test) => {
    const gone = lineageOf(test).findLast((group) => !standing.has(group))
    if (gone === undefined || (gone.kind === 'test' && rows.has(siteKey(gone.site)))) return undefined
    return gone.kind === 'suite' && !gone.hasChildren && pairing.partners.get(gone)
      ? undefined
      : firstRows.get(siteKey(gone.site))?.[0]
  }
}

function problemOf(group: Group<Removal>, gone: Test | undefined, review: Review): Problem {
  const [{ before, isDoubtful }] = group
  const checks = group.map((loss) => loss.before)
  const tests = checks.map(({ test }) => test)
  const quotes = [...new Set(checks.slice(0, 20).map((check) => quote(review.change.base, check)))]
  const amount = count(new Set(checks.map(({ id, site }) => `${id} ${siteKey(site)}`)).size, 'check')
  const what = gone?.parent === undefined ? "This file's tests are" : `The ${gone.kind} ${titleOf(gone)} is`
  const message = gone
    ? `${what} gone, with ${amount} that nothing else makes: ${inWords(quotes, 'and', 2)}.`
    : `In ${titleOf(before.test)}, ${inWords(quotes, 'and', 2)} is no longer checked.${othersOf(tests)}`
  const lost = gone ? (gone.parent ? `the ${gone.kind}` : `the tests of ${gone.path}`) : quotes[0]
  return {
    ...whereOf(group[0], gone, review),
    key: keyOf(checks),
    doubtful: isDoubtful,
    message: isDoubtful ? `${message} The source that it reaches changed, so the behaviour may be gone too.` : message,
    fix: `Restore ${lost}, and if that fails, ${repairOf(review, before)}. If the behaviour is meant to go, take it out of the source too; if it is no longer meant to be checked, stop and ask the maintainer.`,
  }
}

/** The test that lost the check, else the test that now stands where the lost one did. */
function whereOf(
  { before, partner }: Removal,
  gone: Test | undefined,
  { change, pairing, ...review }: Review,
): Pick<Problem, 'file' | 'at'> {
  const { test } = before
  const helper = before.site.path === test.site.path || gone ? undefined : change.pathAfter(before.site.path)
  if (helper !== undefined && change.files.some(({ after }) => after === helper)) return { file: helper }
  if (partner && !gone) return placeOf(change.head, partner.site)
  const successorOf = (old: Test): Test | undefined => pairing.unchanged.get(old) ?? pairing.partners.get(old)
  const file = change.pathAfter(test.path) ?? test.path
  const later = review.before.find(
    (old) =>
      old.site.path === test.path && old.site.range[0] >= test.site.range[0] && successorOf(old)?.site.path === file,
  )
  const next = later && successorOf(later)
  return next ? placeOf(change.head, next.site) : { file }
}
