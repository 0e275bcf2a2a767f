import type { Setup } from '../config/load.js'
import type { Plugin } from '../rule/plugin.js'
import type { Repository } from '../snapshot/repository.js'
import { count } from '../text/quote.js'
import type { WaivedFinding } from '../waivers/ledger.js'
import type { Waiver } from '../waivers/waiver.js'
import type { Finding } from './finding.js'
import { judgeChange, type JudgeOptions, judgeSnapshot, type Verdict } from './judge.js'
import { branchPointOf, headOf, type Scope } from './scope.js'
import { judgeStaged } from './staged.js'

export interface CheckOptions extends Scope, Pick<JudgeOptions, 'only' | 'honours' | 'now' | 'evidenceFor'> {
  plugins: readonly Plugin[]
  /** The folder on disk from which the config's plugins and presets are loaded, in place of the working tree. */
  top?: string
}

/** What `jidoka prove` ran. */
export interface RunSummary {
  /** How many times a runner or a command was started. */
  readonly runs: number
  readonly seconds: number
  /** The test files that the change touches or reaches. */
  readonly files: readonly string[]
  /** What did not run or finish, in sentences. */
  readonly gaps: readonly string[]
}

export interface CheckResult extends Verdict {
  proof?: RunSummary
  /** What was judged, for people: "3 changed files against main". */
  subject: string
  /** Set in CI while new waivers or required reviews await a person. `excused` is what the waivers would excuse. */
  approval?: { digest: string; waivers: Waiver[]; reviews: Finding[]; excused: WaivedFinding[] }
}

export function setupOf(repository: Repository, plugins: readonly Plugin[]): Setup {
  return { plugins, folder: repository.folder, top: repository.top ?? repository.requireGit().gitDir }
}

/** Does what `jidoka check` does. Throws `Refusal` where that exits with 2. */
export function check(
  repository: Repository,
  { plugins, top, only, honours, now, evidenceFor, ...scope }: CheckOptions,
): CheckResult {
  const options = {
    ...setupOf(repository, plugins),
    ...(top !== undefined && { top }),
    only,
    honours,
    now,
    evidenceFor,
  }
  if (scope.all) {
    const verdict = judgeSnapshot(repository.workingTree(), options)
    return { ...verdict, subject: count(verdict.head.files.length, 'file') }
  }
  if (scope.staged) {
    const verdict = judgeStaged(repository, options)
    return { ...verdict, subject: count(verdict.change?.files.length ?? 0, 'staged file') }
  }

  const base = branchPointOf(repository, scope)
  const head = headOf(repository, scope)
  const verdict = judgeChange(repository.commit(base.commit, head), head, options)
  return { ...verdict, subject: `${count(verdict.change?.files.length ?? 0, 'changed file')} against ${base.name}` }
}
