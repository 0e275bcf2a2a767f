import { oncePer } from '../memo.js'
import type { EvidenceKind } from '../rule/evidence.js'
import type { Problem } from '../rule/problem.js'
import type { Rule } from '../rule/rule.js'
import type { Change } from '../snapshot/change.js'
import type { ListedSnapshot } from '../snapshot/listed-snapshot.js'
import { printable } from '../text/quote.js'
import type { ConfiguredChange } from './configured-change.js'
import { type Finding, toFindings } from './finding.js'
import { keepNew } from './novelty.js'
import { unlessTooDeep } from './overflow.js'
import { guarded, Policy } from './policy.js'
import { type Assignment, exemptionTest, selectFiles, standingProblems, workFor } from './standing.js'
import type { Steps } from './steps.js'

/** What a change introduces, under one config. */
export function* findIntroduced(run: ConfiguredChange, rules: readonly Rule[]): Steps<Finding[]> {
  const { change } = run
  const policy = policyOf(run)
  const touched = change.files.flatMap(({ after }) => after ?? [])
  const head = change.head as ListedSnapshot

  // A rule on changes will ask for its facts too, and each file is parsed once if they are all extracted together.
  const own = rules.map((rule) => ({ rule, files: selectFiles(rule, touched, policy) }))
  yield { snapshot: head, work: workFor(own).flat() }
  const standing = own
    .filter(({ rule }) => !rule.checkChange)
    .map(({ rule, files }) => {
      const affected = guarded(rule, 'this change', () => [
        ...(rule.affected?.(change, { ...policy.context(rule, head), change }) ?? []),
      ])
      return { rule, files: [...new Set([...files, ...selectFiles(rule, affected, policy)])] }
    })
  yield { snapshot: head, work: workFor(standing).flat() }

  const findings: Finding[][] = []
  for (const [done, assignment] of [...standing, ...own.filter(({ rule }) => rule.checkChange)].entries()) {
    const { rule } = assignment
    head.stores.onProgress?.(done, rules.length, rule.id)
    findings.push(rule.checkChange ? changeFindings(run, rule) : newlyStanding(assignment, change, policy))
    yield
  }
  head.stores.onProgress?.(rules.length, rules.length, '')
  return findings.flat()
}

export function changeFindings(run: ConfiguredChange, rule: Rule, hostOptions?: object): Finding[] {
  if (!rule.checkChange) return []
  const { change, configChange } = run
  // Moving a file to where a rule is off must not hide what the same change does to it.
  const byOldPath = formerPolicyOf(run)
  const context = {
    ...policyOf(run).context(rule, change.head, hostOptions),
    judges: (path: string) => byOldPath.levelOf(rule, path) !== 'off',
    change,
    config: configChange,
    evidence: <Value>(kind: EvidenceKind<Value>) => run.evidence?.get(kind) as Value | undefined,
  }
  const suspects = (): string[] =>
    change.files.map(({ path }) => path).filter((path) => (rule.selects?.(path) ?? true) && context.judges(path))
  const problems = guarded(rule, 'this change', () =>
    unlessTooDeep(() => rule.checkChange?.(change, context) ?? [], change.head, suspects),
  )
  const raised = run.config.isStrict
    ? problems.map((problem): Problem => (problem.review ? { ...problem, review: 'required' } : problem))
    : problems
  return toFindings(rule, raised, (path) => byOldPath.levelOf(rule, path), true)
}

const formerPolicyOf = oncePer(
  ({ change, config }: ConfiguredChange) => new Policy(config, change.base, (path) => change.pathBefore(path) ?? path),
)

const policyOf = oncePer((run: ConfiguredChange) =>
  run.isOutdated ? formerPolicyOf(run) : new Policy(run.config, run.change.base),
)

function newlyStanding(assignment: Assignment, change: Change, policy: Policy): Finding[] {
  const { rule } = assignment
  const context = { ...policy.context(rule, change.head), change }
  // The base is seen with the options that each file has now, so that a move alone makes nothing new.
  const baseContext = {
    ...new Policy(policy.config, change.base).context(rule, change.base),
    options: (path: string) => context.options(change.pathAfter(path) ?? path),
    optionsOf: <Other>(other: Rule<Other>, path: string) => context.optionsOf(other, change.pathAfter(path) ?? path),
  }
  const [isExempt, wasExempt] = [exemptionTest(rule, context), exemptionTest(rule, baseContext)]
  const isFreed = (path: string): boolean => {
    const before = change.pathBefore(path)
    return isExempt(path) && (before === undefined || wasExempt(before))
  }
  const problems = standingProblems(assignment, context).filter(({ file }) => !isFreed(file))
  const findings = toFindings(rule, problems, (path) => policy.levelOf(rule, path))
  if (findings.length === 0) return []

  const files = rule.checkFile
    ? [...new Set(findings.flatMap(({ file }) => change.pathBefore(file) ?? []))].filter(
        (path) => rule.selects?.(path) ?? true,
      )
    : []
  const base = change.base as ListedSnapshot
  base.prepare(workFor([{ rule, files }]).flat())
  return keepNew(findings, standingProblems({ rule, files }, baseContext), change).flatMap((finding) => {
    if (!rule.judgeGrowth) return finding
    const wording = guarded(rule, finding.file, () => rule.judgeGrowth?.(finding.problem, change, context))
    return wording ? { ...finding, message: printable(wording.message), fix: printable(wording.fix) } : []
  })
}
