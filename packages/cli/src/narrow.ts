import { excerpt, isWithin, Refusal } from '@jidoka/core'
import type { CheckResult, Repository } from '@jidoka/core/engine'
import { repositoryPath } from './repository-path.js'

/** Keeps what lies in the paths that the user named. A misspelt path is refused, since it would pass. */
export function narrow(result: CheckResult, repository: Repository, operands: readonly string[]): CheckResult {
  if (operands.length === 0) return result
  const { head, change } = result
  const onceExisted = (path: string): boolean =>
    Boolean(repository.location?.git.attempt(['--literal-pathspecs', 'rev-list', '-1', 'HEAD', '--', path]))
  const paths = operands.map((given) => {
    const path = repositoryPath(repository, given)
    if (
      head.entries.has(path) ||
      head.kindOf(path) ||
      change?.base.kindOf(path) ||
      head.isGitIgnored(path) ||
      onceExisted(path)
    )
      return path
    throw new Refusal(`${excerpt(given)} is no file or folder of what was judged. Check its spelling.`)
  })
  const isWanted = ({ file }: { file: string }): boolean => paths.some((path) => isWithin(path, file))
  const { findings, waived, skipped } = result
  return {
    ...result,
    findings: findings.filter(isWanted),
    waived: waived.filter(isWanted),
    skipped: skipped.filter(isWanted),
  }
}
