import type { Setup } from '../config/load.js'
import { Refusal } from '../errors.js'
import type { Plugin } from '../rule/plugin.js'
import type { ListedSnapshot } from '../snapshot/listed-snapshot.js'
import type { Repository } from '../snapshot/repository.js'
import { count } from '../text/quote.js'
import type { WaivedFinding } from '../waivers/ledger.js'
import type { Waiver } from '../waivers/waiver.js'
import type { Finding } from './finding.js'
import { type JudgeOptions, judgingChange, judgingSnapshot, type Verdict } from './judge.js'
import { type Base, findBranchPoint, headOf, type Scope } from './scope.js'
import { judgingStaged } from './staged.js'
import { finish, type Steps } from './steps.js'

export interface CheckOptions
  extends Scope, Pick<JudgeOptions, 'only' | 'mayLoad' | 'honours' | 'now' | 'evidenceFor'> {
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
  /** Set in CI while new waivers or required reviews await a person. `covered` is what the waivers would waive. */
  approval?: { digest: string; waivers: Waiver[]; reviews: Finding[]; covered: WaivedFinding[] }
}

export function setupOf(repository: Repository, plugins: readonly Plugin[]): Setup {
  const { folder, top = repository.requireGit().gitDir, refusesPackages } = repository
  return { plugins, folder, top, refusesPackages }
}

/** Where the two sides of a change come from. */
export interface Sides {
  workingTree(): ListedSnapshot
  branchPoint(scope: Scope): Base
  commit(id: string | undefined, near?: ListedSnapshot): ListedSnapshot
}

/** Does what `jidoka check` does, in one go. Throws `Refusal` where that exits with 2. */
export function check(repository: Repository, options: CheckOptions): CheckResult {
  const sides: Sides = {
    workingTree: () => repository.workingTree(),
    branchPoint: (scope) => findBranchPoint(repository, scope),
    commit: (id, near) => repository.commit(id, near),
  }
  return finish(checking(repository, options, sides))
}

export function* checking(
  repository: Repository,
  { plugins, top, only, mayLoad, honours, now, evidenceFor, ...scope }: CheckOptions,
  sides: Sides,
): Steps<CheckResult> {
  const options = {
    ...setupOf(repository, plugins),
    ...(top !== undefined && { top }),
    only,
    mayLoad,
    honours,
    now,
    evidenceFor,
  }
  if (scope.all) {
    const verdict = yield* judgingSnapshot(sides.workingTree(), options)
    return { ...verdict, subject: count(verdict.head.files.length, 'file') }
  }
  if (scope.staged) {
    const verdict = yield* judgingStaged(repository, options)
    return { ...verdict, subject: count(verdict.change?.files.length ?? 0, 'staged file') }
  }

  const base = sides.branchPoint(scope)
  if (base.fault !== undefined) throw new Refusal(base.fault)
  const head = scope.head === undefined ? sides.workingTree() : headOf(repository, scope)
  const verdict = yield* judgingChange(sides.commit(base.commit, head), head, options)
  return { ...verdict, subject: `${count(verdict.change?.files.length ?? 0, 'changed file')} against ${base.name}` }
}
