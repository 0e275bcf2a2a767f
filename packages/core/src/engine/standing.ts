import { memoize } from '../memo.js'
import type { Problem } from '../rule/problem.js'
import type { Context, Rule } from '../rule/rule.js'
import type { Facts } from '../snapshot/facts.js'
import type { ListedSnapshot, Work } from '../snapshot/listed-snapshot.js'
import { type Finding, toFindings } from './finding.js'
import { unlessTooDeep } from './overflow.js'
import { guarded, type Policy } from './policy.js'
import type { Steps } from './steps.js'

/** A rule and the files that its `checkFile` gets. */
export interface Assignment {
  rule: Rule
  files: readonly string[]
}

export function selectFiles(rule: Rule, paths: Iterable<string>, policy: Policy): string[] {
  return rule.checkFile ? selected(rule, paths, policy) : []
}

function selected(rule: Rule, paths: Iterable<string>, policy: Policy): string[] {
  return [...paths].filter((path) => (rule.selects?.(path) ?? true) && policy.levelOf(rule, path) !== 'off')
}

/** For each rule, the files that it is the first to need, each with what all rules want of it. */
export function workFor(assignments: readonly Assignment[]): Work[][] {
  const wanted = new Map<string, Facts<unknown>[]>()
  return assignments.map(({ rule: { facts }, files }) => {
    const work: Work[] = []
    for (const path of facts ? files : []) {
      const known = wanted.get(path) ?? []
      if (!wanted.has(path)) work.push([path, known])
      wanted.set(path, known)
      known.push(...(facts ?? []))
    }
    return work
  })
}

/** The problems that stand in some files and, for a rule on the whole snapshot, anywhere. */
export function standingProblems({ rule, files }: Assignment, context: Context): Problem[] {
  if (!rule.facts) context.snapshot.preload(files)
  return [
    ...files.flatMap((path) =>
      guarded(rule, path, () =>
        unlessTooDeep(
          () => rule.checkFile?.(path, context) ?? [],
          context.snapshot,
          () => [path],
        ),
      ),
    ),
    ...guarded(rule, 'this repository', () => rule.checkSnapshot?.(context) ?? []),
  ]
}

export function exemptionTest(rule: Rule, context: Context): (path: string) => boolean {
  return memoize((path) => guarded(rule, path, () => rule.exempts?.(path, context) ?? false))
}

/** Everything that stands in a snapshot. */
export function* findStanding(snapshot: ListedSnapshot, rules: readonly Rule[], policy: Policy): Steps<Finding[]> {
  const readers = rules.map((rule) => ({
    rule,
    files: rule.checkFile || rule.facts ? selected(rule, snapshot.files, policy) : [],
  }))
  const stages = workFor(readers)
  const findings: Finding[][] = []
  for (const [done, { rule, files }] of readers.entries()) {
    const work = stages[done] ?? []
    yield work.length > 0 ? { snapshot, work, later: stages.slice(done + 1).flat() } : undefined
    snapshot.stores.onProgress?.(done, rules.length, rule.id)
    findings.push(
      standingFindings({ rule, files: rule.checkFile ? files : [] }, policy.context(rule, snapshot), policy),
    )
  }
  snapshot.stores.onProgress?.(rules.length, rules.length, '')
  return findings.flat()
}

export function standingFindings(assignment: Assignment, context: Context, policy: Policy): Finding[] {
  const { rule } = assignment
  const isExempt = exemptionTest(rule, context)
  const problems = standingProblems(assignment, context).filter(({ file }) => !isExempt(file))
  return toFindings(rule, problems, (path) => policy.levelOf(rule, path))
}
