import { groupBy, memoize } from '../memo.js'
import type { Problem } from '../rule/problem.js'
import type { Change } from '../snapshot/change.js'
import type { Snapshot } from '../snapshot/snapshot.js'
import { withCommas } from '../text/quote.js'
import { type Finding, identityOf } from './finding.js'

/** The findings that the base has fewer of, or a smaller measure for. */
export function keepNew(findings: readonly Finding[], standing: readonly Problem[], change: Change): Finding[] {
  const renamed = (path: string): string => change.pathAfter(path) ?? path
  const old = groupBy(standing, (problem) =>
    identityOf({ ...problem, file: renamed(problem.file), target: problem.target && renamed(problem.target) }),
  )
  const [oldLine, newLine] = [lineReader(change.base), lineReader(change.head)]

  return [...groupBy(findings, ({ problem }) => identityOf(problem))].flatMap(([identity, alike]) => {
    const before = old.get(identity)
    if (before === undefined) return alike
    const oldMeasure = before.reduce((most, { measure = 0 }) => Math.max(most, measure), -Infinity)
    const grown = alike.filter(({ problem }) => (problem.measure ?? 0) > oldMeasure)
    if (grown.length > 0) return grown.map((finding) => withGrowth(finding, oldMeasure))
    if (alike.length <= before.length) return []

    // Of several alike, blame those on lines that the base did not have.
    const untouched = new Set(before.map(oldLine))
    const ranked = alike.toSorted(
      (a, b) => Number(untouched.has(newLine(b.problem))) - Number(untouched.has(newLine(a.problem))),
    )
    return ranked.slice(before.length)
  })
}

function withGrowth(finding: Finding, oldMeasure: number): Finding {
  const growth = withCommas((finding.problem.measure ?? 0) - oldMeasure)
  const note = `It was over before, at ${withCommas(oldMeasure)}: taking back the ${growth} that this change adds is enough to pass.`
  return { ...finding, fix: `${finding.fix} ${note}` }
}

function lineReader(snapshot: Snapshot): (problem: Problem) => string | undefined {
  const linesOf = memoize((path) => snapshot.peek(path)?.split('\n'))
  return ({ file, at }) => linesOf(file)?.[(at?.line ?? 1) - 1]?.trim()
}
