import { findCommit, findMergeBase, mergingCommits } from '../git/revisions.js'
import { groupBy, once } from '../memo.js'
import { differingPaths } from '../snapshot/amended.js'
import type { Repository } from '../snapshot/repository.js'
import type { AfterWaivers } from '../waivers/ledger.js'
import { type Finding, gravityOf, unite } from './finding.js'
import { judgeChange, type JudgeOptions, judgingChange, type Verdict } from './judge.js'
import { findBranchPoint } from './scope.js'
import type { Steps } from './steps.js'

/**
 * A commit answers for what is new against each of its parents, and against the branch point too, so that undoing the
 * branch's own work is free. A merge also answers for dropping what one side brought.
 */
export function* judgingStaged(repository: Repository, options: JudgeOptions): Steps<Verdict> {
  const [index, location] = [repository.index(), repository.requireGit()]
  const [tip, merging] = [findCommit(location, 'HEAD'), mergingCommits(location, repository.env)]
  // The branch point only ever clears findings, so a commit is judged without one too.
  const branchPoint = once(() => findBranchPoint(repository, {}, tip).commit)
  const merged = once(() => repository.commit(branchPoint(), index))
  const verdicts = new Map([[tip, yield* judgingChange(repository.commit(tip, index), index, { ...options, merged })]])
  const against = (commit: string | undefined): Verdict => {
    const verdict = verdicts.get(commit) ?? judgeChange(repository.commit(commit, index), index, { ...options, merged })
    verdicts.set(commit, verdict)
    return verdict
  }
  const alsoAgainst = (nearer: AfterWaivers, commit: () => string | undefined): AfterWaivers => {
    if (nearer.findings.length === 0) return nearer
    const further = against(commit())
    return {
      findings: confirmedBy(further.findings, nearer.findings),
      waived: unite([...nearer.waived, ...confirmedBy(further.waived, nearer.findings)]),
    }
  }

  /** What is new against one side, in the files that this side changed, and was not the doing of the other side. */
  const droppedFrom = (side: string, other: string): AfterWaivers => {
    const { findings, waived, change } = against(side)
    const fork = findings.length + waived.length > 0 ? findMergeBase(location, side, [other]) : undefined
    if (fork === undefined || change === undefined) return { findings: [], waived: [] }
    const start = repository.commit(fork, index)
    const brought = new Set(differingPaths(start.entries, change.base.entries))
    const ofOther = once(() => {
      const verdict = judgeChange(start, repository.commit(other, index), options)
      return new Set([...verdict.findings, ...verdict.waived].flatMap(identitiesOf))
    })
    const isDropped = (finding: Finding): boolean =>
      brought.has(change.pathBefore(finding.file) ?? finding.file) &&
      !identitiesOf(finding).some((identity) => ofOther().has(identity))
    return { findings: findings.filter(isDropped), waived: waived.filter(isDropped) }
  }

  const parts = [
    [...merging.map((commit) => () => commit), branchPoint].reduce<AfterWaivers>(alsoAgainst, against(tip)),
    ...merging.flatMap((other) =>
      tip === undefined ? [] : [droppedFrom(other, tip), alsoAgainst(droppedFrom(tip, other), branchPoint)],
    ),
  ]
  return {
    ...against(tip),
    findings: unite(parts.flatMap(({ findings }) => findings)),
    waived: unite(parts.flatMap(({ waived }) => waived)),
  }
}

/** What a rule on changes says depends on the base, so for such a rule the same loss in any file is enough. */
function identitiesOf({ fingerprint, fromChange, rule, problem, alike = [] }: Finding): string[] {
  return [fingerprint, ...(fromChange ? [`${rule} ${problem.key}`] : []), ...alike.flatMap(identitiesOf)]
}

/** The findings against a further base that the nearer ones bear out. The further form is kept, since CI will report that one. */
function confirmedBy<Kind extends Finding>(further: readonly Kind[], nearer: readonly Finding[]): Kind[] {
  const marksOf = (finding: Finding): string[] => {
    const { fromChange, rule, file, line } = finding
    return [...identitiesOf(finding), ...(fromChange ? [`${rule.split('/')[0]} ${file}:${line}`] : [])]
  }
  const byMark = groupBy(
    nearer.flatMap((finding) => marksOf(finding).map((mark) => ({ mark, finding }))),
    ({ mark }) => mark,
  )
  return unite(
    further.flatMap((finding) => {
      const alike = marksOf(finding).flatMap((mark) => byMark.get(mark)?.map((one) => one.finding) ?? [])
      const [gravest] = alike.sort((a, b) => gravityOf(b) - gravityOf(a))
      if (gravest === undefined) return []
      const { severity, review } = gravityOf(gravest) < gravityOf(finding) ? gravest : finding
      return { ...finding, severity, review }
    }),
  )
}
