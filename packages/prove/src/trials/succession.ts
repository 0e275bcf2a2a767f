// Ties what a runner reports to the tests as they are written, and each old result to the new ones that follow it.
import { groupBy, oncePer } from '@jidoka/core'
import type { LostCheck, OldTest, Survey, WrittenTest } from '@jidoka/test-guard/proof'
import { idOf, type Report, type Result, titleOf } from '../lab/report.js'
import type { Observed } from '../proof.js'

export interface Succession {
  /** How the old test did on the new source. */
  readonly old: Result
  /** The tests in the source that match it: several for the rows of a table, and none if it is made at run time. */
  readonly written: readonly OldTest[]
  /** How its successors did in the head. */
  readonly successors: readonly Result[]
}

/** Go writes a space in a title as `_`, and pytest adds a row in brackets. */
const plain = (title: string): string => title.replace(/(?<=\w)\[.*\]$/s, '').replace(/[\s_]+/g, ' ')

export function writtenAs<Test extends WrittenTest>(tests: readonly Test[]): (result: Result) => readonly Test[] {
  const byFile = groupBy(tests, ({ path }) => path)
  return oncePer(({ file, titles, line }: Result) => {
    const [inFile, names] = [byFile.get(file) ?? [], titles.map(plain)]
    const titled = (name: string | undefined): Test[] =>
      inFile.filter((test) => plain(test.titles.at(-1) ?? '') === name)
    const isAround = ({ lines }: Test): boolean =>
      line !== undefined && lines !== undefined && lines[0] <= line && line <= lines[1]
    const same = titled(names.at(-1))
    const candidates = [
      same.filter(isAround),
      same.filter((test) => test.titles.every((title) => names.includes(plain(title)))),
      same,
      inFile.filter(isAround),
      ...names.toReversed().map(titled),
      // A JUnit report may join the titles into one.
      inFile.filter((test) => names.at(-1)?.endsWith(plain(test.titles.join(' ')))),
    ]
    return candidates.find(({ length }) => length > 0) ?? []
  })
}

export function successionsOf(crossed: Report, head: Report, survey: Survey): Succession[] {
  const { pathAfter } = survey.change
  const [oldAs, newAs] = [writtenAs(survey.before), writtenAs(survey.after)]
  const idAfter = ({ id, file, titles }: Result): string =>
    id.replace(idOf(file, titles), () => idOf(pathAfter(file) ?? file, titles))
  const [byId, standing] = [new Map(head.results.map((one) => [one.id, one])), new Set(crossed.results.map(idAfter))]
  const links = head.results.flatMap((result) =>
    [...new Set(newAs(result).map(({ key }) => key))].map((key) => ({ key, result })),
  )
  const byKey = groupBy(links, ({ key }) => key)
  const fresh = head.results.filter(({ id }) => !standing.has(id))
  // The rows of a table share their titles, so they match the same new tests.
  const matchesByTitles = new Map<string, Result[]>()
  function matchesOf(written: readonly OldTest[]): Result[] {
    const titles = new Set(written.map((test) => test.titles.join()))
    const keys = new Set(written.flatMap(({ successors }) => successors.map(({ key }) => key)))
    const matches = new Set([...keys].flatMap((key) => byKey.get(key) ?? []).map(({ result }) => result))
    // A row that was there before is a test of its own, and replaces no other row.
    return [...matches].filter(
      (match) => !standing.has(match.id) || !newAs(match).some((test) => titles.has(test.titles.join())),
    )
  }
  return crossed.results.map((old) => {
    const [written, namesake] = [oldAs(old), byId.get(idAfter(old))]
    const table = `${written[0]?.key} ${written.length}`
    const others = matchesByTitles.get(table) ?? matchesOf(written)
    matchesByTitles.set(table, others)
    const isTraced = written.some(({ losses, successors }) => losses.length + successors.length > 0)
    const successors = namesake ? [namesake, ...others] : isTraced ? others : fresh
    return { old, written, successors: [...new Set(successors)] }
  })
}

/** All of an observation but what was shown. */
export function subjectOf(
  { old, written, successors: [now] }: Succession,
  survey: Survey,
): Omit<Observed, 'shown' | 'witness'> {
  return {
    file: now?.file ?? survey.change.pathAfter(old.file) ?? old.file,
    line: (now && (now.line ?? writtenAs(survey.after)(now)[0]?.lines?.[0])) ?? 1,
    title: titleOf(old),
    keys: written.map(({ key }) => key),
    isJudged: written.some(({ losses }) => losses.length > 0),
  }
}

/** Its lost checks, apart from those that went with their code. */
export const lossesOf = ({ written }: Succession): LostCheck[] =>
  written.flatMap(({ losses }) => losses).filter(({ isObsolete }) => !isObsolete)
