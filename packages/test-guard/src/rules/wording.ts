// What the findings of all the rules have in common.
import { type Change, count, excerpt, locator, memoize, oncePer, type Problem, type Snapshot } from '@jidoka/core'
import type { Judgement } from '../judge/judgement.js'
import { textAt } from '../affected/sides.js'
import { show } from '../model/show.js'
import { hash } from '../model/hash.js'
import { negate } from '../model/relations.js'
import { argOf, type Term } from '../model/term.js'
import { type Check, isCompletion, lineageOf, type Site, siteKey, type Test } from '../model/test.js'
import { sourceOf } from './under-test.js'

const MAX_QUOTE = 200
/** Characters shown before the first that differs. */
const CONTEXT = 25

const locators = oncePer((snapshot: Snapshot) => memoize((path) => locator(snapshot.peek(path) ?? '')))

/** A site's file and span. A span of several lines is cut to its first, since it may be a whole suite. */
export function placeOf(snapshot: Snapshot, { path, range }: Site): Pick<Problem, 'file' | 'at'> {
  const lineEnd = snapshot.peek(path)?.indexOf('\n', range[0]) ?? -1
  return { file: path, at: locators(snapshot)(path)(range[0], lineEnd < 0 ? range[1] : Math.min(lineEnd, range[1])) }
}

export function titleOf(test: Test): string {
  const title = lineageOf(test).find((group) => group.title !== '')?.title
  return title === undefined ? 'this file' : `"${excerpt(title, 80)}"`
}

/** An assertion as it is written. Where one assertion serves many rows or callers, this one's values follow. */
export function quote(snapshot: Snapshot, check: Check): string {
  if (isCompletion(check)) return `the run of ${titleOf(check.test)}`
  const { path, range } = check.site
  const isAround = ({ site, isImplicit }: Check): boolean =>
    !isImplicit && site.path === path && site.range[0] < range[0] && range[1] < site.range[1]
  // A query makes a check of its own, but is read as part of the assertion around it.
  const own = textAt(snapshot, ((check.isImplicit && check.test.checks.find(isAround)) || check).site)
  if (check.subject.name === 'compiles') return `the expected type error in \`${excerpt(own, MAX_QUOTE)}\``
  // The call of a long helper or macro says more than the start of its body.
  const text = (check.via && own.length > MAX_QUOTE ? textAt(snapshot, check.via) : own).replace(/;$/, '')
  const written = `\`${excerpt(text, MAX_QUOTE)}\``
  const bare = (code: string): string => code.replace(/[\s'"`]/g, '')
  const expected =
    check.constraint.kind === 'matcher' && check.constraint.args.length === 1
      ? check.constraint.args[0]
      : check.constraint
  const isSpelt =
    expected?.kind !== 'literal' ||
    bare(text)
      .toLowerCase()
      .includes(bare(show(expected)).toLowerCase().slice(0, 8)) ||
    typeof expected.value === 'boolean'
  if (isSpelt || /^\w+Be(Un)?defined|Called|not\./.test(text) || (expected.value ?? null) === null) return written
  return `${written} (${excerpt(show({ ...check.subject, alias: undefined }), 60)} against ${excerpt(show(expected), 60)})`
}

export const HOW = {
  derived: 'which takes its expectation from the result',
  filtered: 'which filters, normalises or replaces the result before it looks',
  retried: 'and so only has to hold at some point',
}

/** How one check became another. Where they read alike, the difference is in what they refer to. */
export function moveOf({ base, head }: Change, before: Check, after: Check): string {
  const [was, is] = [quote(base, before), quote(head, after)]
  if (was !== is) return `${was} became ${is}`
  const written = was.replace(/` \(.*/, '`')
  if (before.store !== undefined && after.constraint.name.startsWith('custom'))
    return `${written} lost its expected value in ${before.store}`
  if (before.id === after.id) return `${written} is now retried`
  if (after.constraint.id === negate(before.constraint).id) return `${written} now expects the opposite`
  const [part, verb] =
    before.constraint.id === after.constraint.id
      ? (['subject', 'looked at'] as const)
      : (['constraint', 'expected'] as const)
  const [old, now] = differingParts(before[part], after[part])
  return `${written} ${verb} \`${old}\`, which became \`${now}\``
}

/** The smallest parts in which two terms differ, cut to where they begin to. */
function differingParts(one: Term, other: Term): [string, string] {
  const isAlike = one.kind === other.kind && one.name === other.name && one.args.length === other.args.length
  const at = isAlike ? one.args.findIndex(({ id }, index) => id !== other.args[index]?.id) : -1
  if (at >= 0 && (one.kind !== 'field' || argOf(one).args.length > 0))
    return differingParts(argOf(one, at), argOf(other, at))
  const [was = '', is = ''] = [one, other].map((value) => show({ ...value, alias: undefined }))
  let shared = 0
  while (shared < was.length && was[shared] === is[shared]) shared += 1
  const cut = (text: string): string => excerpt(shared > CONTEXT ? `…${text.slice(shared - CONTEXT)}` : text, 80)
  return [cut(was), cut(is)]
}

/** "repair total() in src/cart.ts" */
export function repairOf({ witness }: Judgement, check: Check): string {
  const { name, path } = sourceOf(check, witness)
  const code = name === undefined ? 'the code' : `\`${excerpt(name, 40)}\``
  return path === undefined
    ? `repair ${name === undefined ? 'the code that it tests' : code}`
    : `repair ${code} in ${excerpt(path, 200)}`
}

export const keyOf = (checks: readonly Check[]): string =>
  hash(
    '',
    checks.map(({ id }) => id).sort((a, b) => a - b),
  ).toString(36)

export type Group<Member> = readonly [Member, ...Member[]]

/** " The same goes for 3 other tests." */
export function othersOf(tests: readonly Test[]): string {
  const others = new Set(tests.map(({ site, title }) => `${siteKey(site)} ${title}`)).size - 1
  return others > 0 ? ` The same goes for ${count(others, 'other test')}.` : ''
}

/** For a test file that is still there, under a path that its runner passes over. */
export const outOfReach = (old: string): Pick<Problem, 'message' | 'fix'> => ({
  message: `This file was ${old}. The test runner does not collect it under its new path, so its tests no longer run.`,
  fix: 'Give it a name and a folder that the runner collects, and if its tests then fail, repair the code that they test. If they are no longer meant to run, stop and ask the maintainer.',
})

/** What to put back. The assertion may read as before, where its expected value is stored elsewhere. */
export function lostPartOf({ base, head }: Change, before: Check, after: Check | undefined): string {
  const isAsWritten = after !== undefined && textAt(base, before.site) === textAt(head, after.site)
  return before.store !== undefined && isAsWritten ? `the expected value in ${before.store}` : quote(base, before)
}
