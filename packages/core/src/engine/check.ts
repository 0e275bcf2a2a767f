import type { Setup } from '../config/load.js'
import type { Plugin } from '../rule/plugin.js'
import type { ListedSnapshot } from '../snapshot/listed-snapshot.js'
import type { Repository } from '../snapshot/repository.js'
import { count } from '../text/quote.js'
import { type Finding, unite } from './finding.js'
import { judgeChange, type JudgeOptions, judgeSnapshot, type Verdict } from './judge.js'
import { branchPointOf, headOf, parentsOf, type Scope } from './scope.js'

export interface CheckOptions extends Scope, Pick<JudgeOptions, 'only'> {
  plugins: readonly Plugin[]
}

export interface CheckResult extends Verdict {
  /** What was judged, for people: "3 changed files against main". */
  subject: string
}

export function setupOf(repository: Repository, plugins: readonly Plugin[]): Setup {
  return { plugins, folder: repository.folder, top: repository.top ?? repository.requireGit().gitDir }
}

/** Does what `jidoka check` does. Throws `Refusal` where that exits with 2. */
export function check(repository: Repository, { plugins, only, ...scope }: CheckOptions): CheckResult {
  const options = { ...setupOf(repository, plugins), only }
  if (scope.all) {
    const verdict = judgeSnapshot(repository.workingTree(), options)
    return { ...verdict, subject: count(verdict.head.files.length, 'file') }
  }
  if (scope.staged) return checkStaged(repository, repository.index(), options)

  const base = branchPointOf(repository, scope)
  const verdict = judgeChange(repository.commit(base.commit), headOf(repository, scope), options)
  if (base.note) verdict.notes.push(base.note)
  return { ...verdict, subject: `${count(verdict.change?.files.length ?? 0, 'changed file')} against ${base.name}` }
}

/** A commit answers for what is new against each of its parents, and against the branch point too. */
function checkStaged(repository: Repository, index: ListedSnapshot, options: JudgeOptions): CheckResult {
  const [tip, ...merging] = parentsOf(repository)
  const verdict = judgeChange(repository.commit(tip), index, options)
  let { findings } = verdict
  const others = findings.length === 0 ? [] : [...merging, branchPointOf(repository, {}).commit]
  for (const commit of new Set(others)) {
    if (commit === tip || findings.length === 0) continue
    findings = confirmedBy(judgeChange(repository.commit(commit), index, options).findings, findings)
  }
  return { ...verdict, findings, subject: count(verdict.change?.files.length ?? 0, 'staged file') }
}

/**
 * The findings against a further base that the nearer ones bear out. The further form is kept, since CI will report
 * that one. What a rule on changes says depends on the base, so there the same place or the same loss is enough.
 */
function confirmedBy(further: readonly Finding[], nearer: readonly Finding[]): Finding[] {
  const marksOf = ({ fingerprint, fromChange, rule, file, line, problem }: Finding): string[] =>
    fromChange ? [fingerprint, `${rule.split('/')[0]} ${file}:${line}`, `${rule} ${problem.key}`] : [fingerprint]
  const seen = new Set(nearer.flatMap(marksOf))
  const blocking = new Set(nearer.filter(({ severity }) => severity === 'error').flatMap(marksOf))
  const kept = further.filter((finding) => marksOf(finding).some((mark) => seen.has(mark)))
  return unite(
    kept.map((finding) =>
      marksOf(finding).some((mark) => blocking.has(mark)) ? finding : { ...finding, severity: 'warning' },
    ),
  )
}
