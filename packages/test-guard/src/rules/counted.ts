// Where a language cannot be read, a net loss of tests or assertions, or a new skip, goes to a person.
import {
  type Change,
  type ChangedFile,
  count,
  excerpt,
  extensionOf,
  groupBy,
  inWords,
  nameOf,
  oncePer,
  type Problem,
} from '@jidoka/core'
import { UNREAD } from '../judge/policy.js'
import { isCountedTest, isRenamedAway, linesWith, type Mark, type MarkedLine } from '../languages/counted.js'
import { outOfReach } from './wording.js'

interface Difference {
  readonly file: ChangedFile
  readonly removed: readonly MarkedLine[]
  readonly added: readonly MarkedLine[]
}

const NOUNS = { tests: 'test', assertions: 'assertion', rows: 'row', skips: 'skip' }

export function lostCountsOf(change: Change): Problem[] {
  const [assertions, tests] = [netIn(change, 'assertions', 'removed'), netIn(change, 'tests', 'removed')]
  return [...groupBy([...assertions, ...tests], ({ file }) => file).entries()].map(([file, losses]) => {
    const amounts = losses.map(({ mark, amount }) => count(amount, NOUNS[mark]))
    const lines = losses[0]?.lines ?? []
    const isRenamed = isRenamedAway(file.before ?? '', file.path)
    return {
      ...shared(file, lines),
      removed: lines[0] && { line: lines[0].line, lines: [lines[0].text] },
      message: `This file loses ${inWords(amounts)}, such as ${quoted(lines)}. jidoka only counts them in this language, so it cannot tell whether the checks are made elsewhere.`,
      fix: 'Restore them, and if they fail, repair the code that they test. If the behaviour is meant to change, pin the new behaviour with a test. If it is no longer meant to be checked, stop and ask the maintainer.',
      ...(isRenamed && outOfReach(file.before ?? '')),
    }
  })
}

export function newSkipsOf(change: Change): Problem[] {
  return netIn(change, 'skips', 'added').map(({ file, lines, amount }) => {
    const line = lines[0]?.line ?? 1
    return {
      ...shared(file, lines),
      at: { line, column: 1, endLine: line, endColumn: 1 },
      message: `This file gains ${count(amount, 'mark')} that can keep tests from running: ${quoted(lines)}.`,
      fix: 'Take the mark away, and if the test then fails, repair the code that it tests. If it cannot be made to pass, stop and tell the maintainer.',
    }
  })
}

const quoted = (lines: readonly MarkedLine[]): string =>
  inWords(
    lines.map(({ text }) => `\`${excerpt(text, 80)}\``),
    'and',
    2,
  )

function shared(
  { path }: ChangedFile,
  lines: readonly MarkedLine[],
): Pick<Problem, 'file' | 'key' | 'review' | 'decision'> {
  const facts = [['Evidence', 'the language has no front end, so its words are counted']] as const
  return {
    file: path,
    key: `counted ${lines.map(({ text }) => text).join('\n')}`,
    review: UNREAD.outcome,
    decision: { cell: UNREAD.cell, facts },
  }
}

/** The files that go this way, in the languages whose files do so taken together. So a test may move between files. */
function netIn(
  change: Change,
  mark: Mark,
  way: 'removed' | 'added',
): { file: ChangedFile; mark: Mark; amount: number; lines: readonly MarkedLine[] }[] {
  const files = change.files.filter(
    (file) => [file.before, file.after].some((path) => path && isCountedTest(path)) && !goesWithSource(file, change),
  )
  // Each new row of a table makes the assertions that were rewritten for it once more.
  const repeatsIn = oncePer(({ file, added }: Difference): number => {
    const rows = mark === 'assertions' ? differenceIn(file, 'rows', change) : undefined
    return rows ? Math.max(0, rows.added.length - rows.removed.length) * Math.max(1, added.length) : 0
  })
  const amountOf = (one: Difference): number => {
    const lost = one.removed.length - one.added.length
    return way === 'added' ? -lost : lost > 0 ? Math.max(0, lost - repeatsIn(one)) : lost
  }
  return [...groupBy(files, ({ path }) => extensionOf(path)).values()].flatMap((group) => {
    const differences = group.map((file) => differenceIn(file, mark, change))
    if (differences.reduce((sum, one) => sum + amountOf(one), 0) <= 0) return []
    return differences.flatMap((one) =>
      amountOf(one) > 0 ? { file: one.file, mark, amount: amountOf(one), lines: one[way] } : [],
    )
  })
}

function differenceIn(file: ChangedFile, mark: Mark, { base, head }: Change): Difference {
  const [had = [], has = []] = (
    [
      [base, file.before],
      [head, isRenamedAway(file.before ?? '', file.path) ? undefined : file.after],
    ] as const
  ).map(([snapshot, path]) =>
    path !== undefined && isCountedTest(path) ? linesWith(mark, path, snapshot.text(path) ?? '') : [],
  )
  const onlyIn = (lines: readonly MarkedLine[], others: readonly MarkedLine[]): MarkedLine[] => {
    const waiting = groupBy(others, ({ text }) => text)
    return lines.filter(({ text }) => waiting.get(text)?.pop() === undefined)
  }
  return { file, removed: onlyIn(had, has), added: onlyIn(has, had) }
}

/** `CartTests.cs` is deleted along with `Cart.cs`. */
function goesWithSource({ path, after }: ChangedFile, { removedPaths, pathAfter }: Change): boolean {
  const source = nameOf(path).replace(/^test_|(?:[._-](?:test|spec)|Test|Spec)s?(?=\.\w+$)/, '')
  const stem = (name: string): string => name.replace(/\.\w+$/, '')
  return (
    after === undefined &&
    removedPaths.some((one) => stem(nameOf(one)) === stem(source) && !isCountedTest(one) && !pathAfter(one))
  )
}
