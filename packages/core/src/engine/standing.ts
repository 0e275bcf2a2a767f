import { memoize } from '../memo.js'
import type { Problem } from '../rule/problem.js'
import type { Context, Rule } from '../rule/rule.js'
import type { Facts } from '../snapshot/facts.js'
import type { ListedSnapshot } from '../snapshot/listed-snapshot.js'
import type { Work } from '../snapshot/queue.js'
import { type Finding, toFindings } from './finding.js'
import { unlessTooDeep } from './overflow.js'
import { guarded, type Policy } from './policy.js'

/** A rule and the files that its `checkFile` gets. */
export interface Assignment {
  rule: Rule
  files: readonly string[]
}

export function selectFiles(rule: Rule, paths: Iterable<string>, policy: Policy): string[] {
  if (!rule.checkFile) return []
  return [...paths].filter((path) => (rule.selects?.(path) ?? true) && policy.levelOf(rule, path) !== 'off')
}

/** Extracts what all the rules declare, file by file. */
export function prepare(snapshot: ListedSnapshot, assignments: readonly Assignment[]): void {
  snapshot.prepare(workFor(assignments).flat())
}

/** For each rule, the files that it is the first to need, each with what all rules want of it. */
function workFor(assignments: readonly Assignment[], isForAll = false): Work[][] {
  const wanted = new Map<string, Facts<unknown>[]>()
  return assignments.map(({ rule, files }) => {
    const facts = (isForAll && rule.factsForAll) || rule.facts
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
export function findStanding(snapshot: ListedSnapshot, rules: readonly Rule[], policy: Policy): Finding[] {
  const assignments = rules.map((rule): Assignment => {
    const context = policy.context(rule, snapshot)
    const isFree = (path: string): boolean => guarded(rule, path, () => rule.exemptsByName?.(path, context) ?? false)
    return { rule, files: selectFiles(rule, snapshot.files, policy).filter((path) => !isFree(path)) }
  })
  const prepareFor = snapshot.prepareInStages(workFor(assignments, true))
  return runWithProgress(snapshot, assignments, (assignment) => {
    prepareFor(assignments.indexOf(assignment))
    return standingFindings(assignment, policy.context(assignment.rule, snapshot), policy)
  })
}

export function runWithProgress(
  { stores }: ListedSnapshot,
  assignments: readonly Assignment[],
  run: (assignment: Assignment) => Finding[],
): Finding[] {
  const findings = assignments.flatMap((assignment, done) => {
    stores.onProgress?.(done, assignments.length, assignment.rule.id)
    return run(assignment)
  })
  stores.onProgress?.(assignments.length, assignments.length, '')
  return findings
}

export function standingFindings(assignment: Assignment, context: Context, policy: Policy): Finding[] {
  const { rule } = assignment
  const isExempt = exemptionTest(rule, context)
  const problems = standingProblems(assignment, context).filter(({ file }) => !isExempt(file))
  return toFindings(rule, problems, (path) => policy.levelOf(rule, path))
}
