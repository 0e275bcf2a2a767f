import { count, Refusal } from '@jidoka/core'
import { type CheckResult, checkWithApproval, type Repository } from '@jidoka/core/engine'
import { plugins } from '@jidoka/preset'
import { APPROVAL_LABEL_PREFIX } from '../report/approval.js'
import { githubRun } from './github.js'
import { gitlabRun } from './gitlab.js'
import { isReviewed, rangeOf } from './range.js'

/** Judges the change that the CI system in the repository's environment names, or the one since `base`. */
export function judgeInCi(repository: Repository, base?: string, approved: readonly string[] = []): CheckResult {
  const run = githubRun(repository.env) ?? gitlabRun(repository.env)
  const labels = run?.labels.filter((label) => label.trim().toLowerCase().startsWith(APPROVAL_LABEL_PREFIX)) ?? []
  const options = { plugins, approvals: [...approved, ...labels], isReviewed: run && isReviewed(run) }
  if (base !== undefined) return checkWithApproval(repository, { ...options, base })
  if (run === undefined) {
    throw new Refusal(
      'This is neither GitHub Actions nor GitLab CI, so say where the change starts: pass --base REV, such as --base origin/main.',
    )
  }
  const { name, note, ...range } = rangeOf(repository.requireGit(), run)
  const result = checkWithApproval(repository, { ...options, ...range })
  const subject = `${count(result.change?.files.length ?? 0, 'changed file')} against ${name}`
  return { ...result, subject, notes: note === undefined ? result.notes : [...result.notes, note] }
}
