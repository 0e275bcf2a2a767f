import type { Setup } from '../config/load.js'
import { once } from '../memo.js'
import type { Plugin } from '../rule/plugin.js'
import type { ListedSnapshot } from '../snapshot/listed-snapshot.js'
import type { Repository } from '../snapshot/repository.js'
import { count } from '../text/quote.js'
import type { WaivedFinding } from '../waivers/ledger.js'
import type { Waiver } from '../waivers/waiver.js'
import { type Finding, unite } from './finding.js'
import { judgeChange, type JudgeOptions, judgeSnapshot, type Verdict } from './judge.js'
import { branchPointOf, headOf, parentsOf, type Scope } from './scope.js'

export interface CheckOptions extends Scope, Pick<JudgeOptions, 'only' | 'honours' | 'now'> {
  plugins: readonly Plugin[]
}

export interface CheckResult extends Verdict {
  /** What was judged, for people: "3 changed files against main". */
  subject: string
  /** Set in CI while new waivers await a person. `excused` is what they would excuse. */
  approval?: { digest: string; waivers: Waiver[]; excused: WaivedFinding[] }
}

export function setupOf(repository: Repository, plugins: readonly Plugin[]): Setup {
  return { plugins, folder: repository.folder, top: repository.top ?? repository.requireGit().gitDir }
}

/** Does what `jidoka check` does. Throws `Refusal` where that exits with 2. */
export function check(repository: Repository, { plugins, only, honours, now, ...scope }: CheckOptions): CheckResult {
  const options = { ...setupOf(repository, plugins), only, honours, now }
  if (scope.all) {
    const verdict = judgeSnapshot(repository.workingTree(), options)
    return { ...verdict, subject: count(verdict.head.files.length, 'file') }
  }
  if (scope.staged) return checkStaged(repository, repository.index(), options)

  const base = branchPointOf(repository, scope)
  const head = headOf(repository, scope)
  const verdict = judgeChange(repository.commit(base.commit, head), head, options)
  if (base.note) verdict.notes.push(base.note)
  return { ...verdict, subject: `${count(verdict.change?.files.length ?? 0, 'changed file')} against ${base.name}` }
}

/** A commit answers for what is new against each of its parents, and against the branch point too. */
function checkStaged(repository: Repository, index: ListedSnapshot, options: JudgeOptions): CheckResult {
  const [tip, ...merging] = parentsOf(repository)
  const branchPoint = once(() => branchPointOf(repository, {}, tip).commit)
  const merged = once(() => repository.commit(branchPoint(), index))
  const verdict = judgeChange(repository.commit(tip, index), index, { ...options, merged })
  let { findings, waived } = verdict
  for (const commit of new Set(findings.length === 0 ? [] : [...merging, branchPoint()])) {
    if (commit === tip || findings.length === 0) continue
    const further = judgeChange(repository.commit(commit, index), index, { ...options, merged })
    waived = unite([...waived, ...confirmedBy(further.waived, findings)])
    findings = confirmedBy(further.findings, findings)
  }
  return { ...verdict, findings, waived, subject: count(verdict.change?.files.length ?? 0, 'staged file') }
}

/**
 * The findings against a further base that the nearer ones bear out. The further form is kept, since CI will report
 * that one. What a rule on changes says depends on the base, so there the same place or the same loss is enough.
 */
function confirmedBy<Kind extends Finding>(further: readonly Kind[], nearer: readonly Finding[]): Kind[] {
  const marksOf = ({ fingerprint, fromChange, rule, file, line, problem }: Finding): string[] =>
    fromChange ? [fingerprint, `${rule.split('/')[0]} ${file}:${line}`, `${rule} ${problem.key}`] : [fingerprint]
  const seen = new Set(nearer.flatMap(marksOf))
  const blocking = new Set(nearer.filter(({ severity }) => severity === 'error').flatMap(marksOf))
  const kept = further.filter((finding) => marksOf(finding).some((mark) => seen.has(mark)))
  return unite(
    kept.map((finding) =>
      marksOf(finding).some((mark) => blocking.has(mark)) ? finding : { ...finding, severity: 'warning' as const },
    ),
  )
}
