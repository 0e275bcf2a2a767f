// Finds what became of each test. Titles get reused, so content counts for more.
import { type Change, groupBy, oncePer } from '@jidoka/core'
import { addToIndex } from '../model/knowledge.js'
import { hashAsWritten } from '../model/show.js'
import { hash } from '../model/hash.js'
import { calleeName, idsOf, accessChainOf } from '../model/term.js'
import { type Condition, fullTitle, siteKey, type Test } from '../model/test.js'
import type { Sides } from '../affected/sides.js'

/** A feature that more tests than this have says little about any of them. */
const MAX_SHARERS = 40
const MIN_SCORE = 0.3
const MAX_SPLIT = 100
/** What two tests score beside the share of their content that is the same. */
const SCORES = {
  fullTitle: 0.6,
  titleInFile: 0.45,
  title: 0.3,
  titleWords: 0.35,
  akin: 0.1,
  file: 0.05,
  otherKind: -0.1,
}

export interface Pairing {
  /** Tests that check just what they did before, each with its version in the base. */
  readonly unchanged: ReadonlyMap<Test, Test>
  /** The others of the base, each with its successor if it has one. */
  readonly partners: ReadonlyMap<Test, Test | undefined>
  /** The others of the head. */
  readonly changed: readonly Test[]
  /** New tests that a partner was split into as well: the other rows of its table, and those like it next to it. */
  splitFrom(partner: Test): readonly Test[]
}

const conditionIds = (conditions: readonly Condition[]): number[] => conditions.map(({ when }) => when.id)

const contentOf = oncePer((test: Test) =>
  hash(test.kind, [
    ...idsOf(test.steps),
    ...conditionIds(test.conditions),
    ...test.checks.flatMap(({ id, conditions, equality }) => [
      id,
      Number(equality?.isStrict ?? -1),
      ...conditionIds(conditions),
    ]),
  ]),
)

export function pairTests({ before, after, untouched }: Sides, { base, head, pathAfter }: Change): Pairing {
  const [olds, news] = [new Set(before), new Set(after)]
  const homeOf = (test: Test): string | undefined => (olds.has(test) ? pathAfter(test.path) : test.path)
  const take = (into: Map<Test, Test | undefined>, old: Test, now: Test): void => {
    into.set(old, now)
    olds.delete(old)
    news.delete(now)
  }
  const unchanged = new Map<Test, Test>()
  for (const [old, now] of untouched) take(unchanged, old, now)
  const keys: ((test: Test) => string)[] = [
    (test) => `${contentOf(test)} ${homeOf(test)} ${fullTitle(test)}`,
    (test) => `${contentOf(test)} ${homeOf(test)} ${test.title}`,
    (test) => `${contentOf(test)} ${test.title}`,
  ]
  for (const keyOf of keys) {
    const waiting = groupBy([...news].reverse(), keyOf)
    for (const old of [...olds]) {
      const now = waiting.get(keyOf(old))?.pop()
      if (now) take(unchanged, old, now)
    }
  }

  const changed = [...news]
  const partners = new Map<Test, Test | undefined>([...olds].map((old) => [old, undefined]))
  const gaps = gapsBetween(unchanged, before, after)
  // A file that only uses a changed helper has the tests that it had, and there may be thousands of them.
  const isUnedited = ({ path }: Test): boolean => base.entries.get(path)?.id === head.entries.get(path)?.id
  const [standing, stayed] = [olds, news].map((tests) =>
    groupBy([...tests].filter(isUnedited), (test) => `${test.path} ${test.kind} ${fullTitle(test)}`),
  )
  for (const [key, [old, namesake]] of standing ?? []) {
    const [now, other] = stayed?.get(key) ?? []
    if (old && now && !namesake && !other) take(partners, old, now)
  }
  for (const { old, now } of candidatesOf([...olds], [...news], homeOf, gaps)) {
    if (olds.has(old) && news.has(now)) take(partners, old, now)
  }
  const newcomers = groupBy(news, (test) => gaps.get(test))
  const splitFrom = oncePer((partner: Test) =>
    (newcomers.get(gaps.get(partner)) ?? [])
      .slice(0, MAX_SPLIT)
      .filter((test) => siteKey(test.site) === siteKey(partner.site) || haveLikeTitles(test, partner)),
  )
  return { unchanged, partners, changed, splitFrom }
}

/** For each test that changes, the test of the head that stands unchanged before it, or else its file. */
function gapsBetween(unchanged: ReadonlyMap<Test, Test>, ...sides: (readonly Test[])[]): Map<Test, Test | string> {
  const standing = new Set(unchanged.values())
  const gaps = new Map<Test, Test | string>()
  for (const tests of sides) {
    let gap: Test | string = ''
    for (const test of tests) {
      if (test.parent === undefined) gap = test.path
      const counterpart = standing.has(test) ? test : unchanged.get(test)
      if (counterpart === undefined) gaps.set(test, gap)
      else if (counterpart.kind === 'test') gap = counterpart
    }
  }
  return gaps
}

const featuresOf = oncePer(
  (test: Test): ReadonlySet<number> =>
    new Set([
      ...idsOf(test.steps),
      ...test.steps.map((step) => hashAsWritten(step)),
      ...test.checks.flatMap(({ id, subject, constraint }) => [id, subject.id, constraint.id, hashAsWritten(subject)]),
    ]),
)

/** The names of the functions whose results it checks. */
const calleesOf = oncePer(
  ({ checks }: Test) =>
    new Set(checks.flatMap(({ subject }) => accessChainOf(subject).flatMap((part) => calleeName(part) ?? []))),
)

function overlap<Item>(some: ReadonlySet<Item>, others: ReadonlySet<Item>): number {
  let shared = 0
  for (const item of some) if (others.has(item)) shared += 1
  return shared === 0 ? 0 : (2 * shared) / (some.size + others.size)
}

/** `testMaxAge` has `max` and `age`. */
const titleWords = oncePer(({ title }: Test) => {
  const words = title.slice(0, 2000).match(/\p{Lu}{1,100}(?!\p{Ll})|\p{Lu}?\p{Ll}+|\p{Lo}{1,4}/gu) ?? []
  return new Set(words.map((word) => word.toLowerCase()).filter((word) => !/^(.?.|test|should)$/.test(word)))
})
const haveLikeTitles = (one: Test, other: Test): boolean => overlap(titleWords(one), titleWords(other)) >= 0.5

function titleScore(old: Test, now: Test, isInFile: boolean): number {
  if (old.title !== now.title) return SCORES.titleWords * overlap(titleWords(old), titleWords(now))
  if (isInFile) return fullTitle(old) === fullTitle(now) ? SCORES.fullTitle : SCORES.titleInFile
  return old.title === '' ? 0 : SCORES.title
}

/** How much of two tests is the same, from 0 to 1. */
export const likeness = (one: Test, other: Test): number => overlap(featuresOf(one), featuresOf(other))

/** Likely pairs, best first. */
function candidatesOf(
  olds: readonly Test[],
  news: readonly Test[],
  homeOf: (test: Test) => string | undefined,
  gaps: ReadonlyMap<Test, Test | string>,
): { old: Test; now: Test }[] {
  const keysOf = (test: Test): (string | number)[] => [
    `${homeOf(test)} ${fullTitle(test)}`,
    `${homeOf(test)} ${fullTitle(test)} ${ordinals.get(test)}`,
    test.title,
    contentOf(test),
    ...[...titleWords(test)].map((word) => `${homeOf(test)} ${word}`),
    ...titleWords(test),
    ...featuresOf(test),
  ]
  // Rows of a large table share a title, and are told apart by their order.
  const ordinals = new Map<Test, number>()
  for (const side of [olds, news]) {
    for (const group of groupBy(side, (test) => `${test.path} ${fullTitle(test)}`).values())
      group.forEach((test, at) => ordinals.set(test, at))
  }
  const index = new Map<string | number, Test[]>()
  for (const test of news) for (const key of keysOf(test)) addToIndex(index, key, test)

  const scored = olds.flatMap((old) => {
    const near = new Set(
      keysOf(old).flatMap((key) => ((index.get(key)?.length ?? 0) > MAX_SHARERS ? [] : (index.get(key) ?? []))),
    )
    return [...near].flatMap((now) => {
      if (old.kind !== now.kind && old.title !== now.title) return []
      const isHome = homeOf(old) === now.path
      const isAkin =
        haveLikeTitles(old, now) && (gaps.get(old) === gaps.get(now) || overlap(calleesOf(old), calleesOf(now)) > 0)
      const score =
        likeness(old, now) +
        titleScore(old, now, isHome) +
        (isAkin ? SCORES.akin : 0) +
        (isHome ? SCORES.file : 0) +
        (old.kind === now.kind ? 0 : SCORES.otherKind)
      return score >= MIN_SCORE ? { old, now, score } : []
    })
  })
  return scored.sort((a, b) => b.score - a.score)
}
