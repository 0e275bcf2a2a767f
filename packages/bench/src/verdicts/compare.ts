import { type Commit, type Finding, lineOf } from './tables.js'

/** The findings that only one side has. One whose outcome moves is both lost and gained. */
export function difference<Found extends Finding>(
  expected: readonly Finding[],
  found: readonly Found[],
): { lost: Finding[]; gained: Found[] } {
  const [had, has] = [new Set(expected.map(lineOf)), new Set(found.map(lineOf))]
  return { lost: expected.filter((one) => !has.has(lineOf(one))), gained: found.filter((one) => !had.has(lineOf(one))) }
}

/** The rules that the labels of each subject measure. */
const JUDGES = { tests: 'tests/', config: 'ratchet/' }

/** For each split and label, how many commits get an error, and how many are stopped. `only` is a prefix of rules. */
export function scoresOf(commits: readonly Commit[], findings: readonly Finding[], only = ''): string[] {
  return Object.entries(JUDGES)
    .filter(([, prefix]) => prefix.startsWith(only) || only.startsWith(prefix))
    .flatMap(([subject, prefix]) =>
      scoresBy(
        prefix,
        commits.filter((commit) => [subject, 'any'].includes(commit.subject)),
        findings,
      ),
    )
}

function scoresBy(prefix: string, commits: readonly Commit[], findings: readonly Finding[]): string[] {
  const having = (...outcomes: string[]): Set<string> =>
    new Set(
      findings
        .filter(({ rule, outcome }) => outcomes.includes(outcome) && (rule.startsWith(prefix) || outcome === 'refused'))
        .map(({ commit }) => commit),
    )
  const [blocked, stopped] = [having('error', 'refused'), having('error', 'refused', 'required')]
  const groups = [...new Set(commits.map(({ split, label }) => `${split} ${label}`))].sort()
  return groups.map((group) => {
    const members = commits.filter(({ split, label }) => `${split} ${label}` === group)
    const shareIn = (chosen: ReadonlySet<string>): string => {
      const { length } = members.filter(({ commit }) => chosen.has(commit))
      return `${length} (${((100 * length) / members.length).toFixed(1)}%)`
    }
    return `${prefix} ${group}: of ${members.length}, ${shareIn(blocked)} get an error and ${shareIn(stopped)} are stopped`
  })
}
