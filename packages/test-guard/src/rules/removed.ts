import { count, defineRule, groupBy, inWords, once, type Problem, type Snapshot } from '@jidoka/core'
import { type Judgement, judgementOf, type Verdict } from '../judge/judgement.js'
import { lineageOf, type Site, siteKey, type Test } from '../model/test.js'
import { mayConcernTests } from '../program/layout.js'
import { lostCountsOf } from './counted.js'
import { lostRowsOf } from './data-files.js'
import { decisionOf, describeEvidence, groupsOf } from './decision.js'
import { ADDS, BASE, cartTest } from './example.js'
import { unjudgedProblems } from './unjudged.js'
import { type Group, keyOf, othersOf, outOfReach, placeOf, quote, repairOf, titleOf } from './wording.js'

export const removed = defineRule({
  id: 'tests/removed',
  level: 'error',
  summary: 'A check is gone, though the behaviour that it checked is still there.',
  why: 'Nothing notices any more when that behaviour breaks, and the tests are green either way.',
  details: `It finds an assertion, test, table row or file that is deleted, commented out or renamed out of the runner's reach,
and an assertion dropped from a shared helper. An unrelated or repeated check does not make up for it.

A check that is moved, retitled, reformatted, put into a helper or a table, or implied by another is not removed. Nor is
one whose copy stands in another test, or whose code the same change deletes. Where that code stays and changes, only a
person knows whether the behaviour was meant to go, so a review is required. A new test of the changed code makes it an
advised one, and so does a source change that visibly takes the feature out.

It also reports checks that it cannot compare. A review is required when a test file loses tests or assertions and cannot be
parsed, or is in a language that jidoka does not read. A changed test that is too large to follow is an error.`,
  example: {
    base: BASE,
    failing: cartTest([ADDS]),
    passing: cartTest(['const empty = total([])', 'expect(empty).toBe(0)', ADDS]),
  },

  selects: mayConcernTests,
  checkChange(change, context) {
    const judgement = judgementOf(change, context)
    const gone = once(() => goneGroups(judgement))
    const groups = groupsOf(judgement, 'removed', ({ before }) => gone()(before.test) ?? siteKey(before.site))
    const problems = groups.map((group) => problemOf(group, gone()(group[0].before.test), judgement))
    return [...problems, ...lostRowsOf(judgement), ...unjudgedProblems(judgement), ...lostCountsOf(change)]
  },
})

/** For each test, the outermost thing around it of which nothing is left: its file, a suite, or itself. */
function goneGroups({ before, pairing }: Judgement): (test: Test) => Test | undefined {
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

function problemOf(group: Group<Verdict>, gone: Test | undefined, judgement: Judgement): Problem {
  const [{ before, relation, evidence, pin }] = group
  const checks = group.map((loss) => loss.before)
  const tests = checks.map(({ test }) => test)
  const all = [...new Set(checks.slice(0, 20).map((check) => quote(judgement.change.base, check)))]
  // An assertion that is quoted with a row's values need not be quoted without them too.
  const quotes = all.filter((one) => !all.some((other) => other.startsWith(`${one} (`)))
  const fate = relation === 'unknown' ? 'can no longer be found' : 'is no longer checked'
  const amount = count(new Set(checks.map(({ id, site }) => `${id} ${siteKey(site)}`)).size, 'check')
  const what = gone?.parent === undefined ? "This file's tests are" : `The ${gone.kind} ${titleOf(gone)} is`
  const message = gone
    ? `${what} gone, with ${amount} that nothing else makes: ${inWords(quotes, 'and', 2)}.`
    : `In ${titleOf(before.test)}, ${inWords(quotes, 'and', 2)} ${fate}.${othersOf(tests)}`
  const lost = gone ? (gone.parent ? `the ${gone.kind}` : `the tests of ${gone.path}`) : quotes[0]
  const pinned = pin ? ` The test ${titleOf(pin.test)} checks what it does now.` : ''
  const grounds =
    relation === 'unknown'
      ? ' The test may now check it in code that jidoka cannot follow.'
      : evidence.source === 'untouched'
        ? ''
        : ` ${describeEvidence(evidence)}.${pinned}`
  const { change, witness } = judgement
  const now = change.pathAfter(before.test.path) ?? before.test.path
  const isMovedAway = gone !== undefined && !gone.parent && now !== before.test.path && !witness.layout.holdsTests(now)
  return {
    ...whereOf(group[0], gone, judgement),
    key: keyOf(checks),
    ...decisionOf(group[0], judgement.change),
    removed: linesAt(judgement.change.base, gone?.parent ? gone.site : (before.via ?? before.site)),
    message: `${message}${grounds}`,
    fix: `Restore ${lost}, and if that fails, ${repairOf(judgement, before)}. If the behaviour is meant to change, pin the new behaviour with a test. If it is no longer meant to be checked, stop and ask the maintainer.`,
    ...(isMovedAway && outOfReach(before.test.path)),
  }
}

function linesAt(snapshot: Snapshot, { path, range: [start, end] }: Site): Problem['removed'] {
  const text = snapshot.peek(path) ?? ''
  const from = text.lastIndexOf('\n', start) + 1
  return {
    line: placeOf(snapshot, { path, range: [start, start] }).at?.line ?? 1,
    lines: text.slice(from, end).split('\n'),
  }
}

/** The test that lost the check, else the point where the lost test stood. */
function whereOf(
  { before, partner }: Verdict,
  gone: Test | undefined,
  { change, pairing, ...judgement }: Judgement,
): Pick<Problem, 'file' | 'at'> {
  const { test } = before
  const helper = before.site.path === test.site.path || gone ? undefined : change.pathAfter(before.site.path)
  if (helper !== undefined && change.files.some(({ after }) => after === helper)) return { file: helper }
  if (partner && !gone) return placeOf(change.head, partner.site)
  const successorOf = (old: Test): Test | undefined => pairing.unchanged.get(old) ?? pairing.partners.get(old)
  const file = change.pathAfter(test.path) ?? test.path
  const later = judgement.before.find(
    (old) =>
      old.site.path === test.path && old.site.range[0] >= test.site.range[0] && successorOf(old)?.site.path === file,
  )
  const next = later && successorOf(later)
  return next ? placeOf(change.head, { path: file, range: [next.site.range[0], next.site.range[0]] }) : { file }
}
