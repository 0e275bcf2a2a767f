import { count, excerpt, inWords, isWithin, Refusal } from '@jidoka/core'
import { check, type CheckResult, type Repository } from '@jidoka/core/engine'
import { plugins } from '@jidoka/preset'
import { defineCommand } from '../command.js'
import { applyFixes } from '../fix.js'
import { exitCodeOf, FORMAT_FLAG, reporterFor } from '../report/index.js'
import {
  CACHE_FLAG,
  openRepository,
  repositoryPath,
  requireKnownRules,
  RULE_FLAG,
  ruleFilter,
  SCOPE_FLAGS,
  scopeOf,
} from '../scope.js'
import { print } from '../terminal.js'

const MAX_FIX_ROUNDS = 5

export const checkCommand = defineCommand({
  name: 'check',
  operands: '[PATH...]',
  summary: 'Report what a change introduces',
  details:
    'With no flag, judges the working tree against its merge base with the default branch.\nPaths narrow what is reported.',
  flags: {
    ...SCOPE_FLAGS,
    ...RULE_FLAG,
    fix: { type: 'boolean', description: 'Apply safe edits to the working tree, then report what remains' },
    ...CACHE_FLAG,
    ...FORMAT_FLAG,
  },
  run(flags, operands) {
    const scope = scopeOf(flags)
    const reporter = reporterFor(flags.format)
    if (flags.fix && scope.head !== undefined)
      throw new Refusal('--fix edits the working tree, so it does not go with --head.')
    const repository = openRepository(process.cwd(), { cache: !flags['no-cache'] })
    const judge = (): CheckResult =>
      narrow(check(repository, { ...scope, plugins, only: ruleFilter(flags.rule) }), repository, operands)

    let result = judge()
    requireKnownRules(flags.rule, result.config.rules)
    const fixed = new Set<string>()
    for (let round = 0; flags.fix && round < MAX_FIX_ROUNDS; round += 1) {
      const files = applyFixes(repository, result)
      for (const file of files) fixed.add(file)
      if (files.length === 0 || scope.staged) break
      result = judge()
    }
    if (fixed.size > 0) {
      const reminder = scope.staged ? ' The index is as it was: stage them and check again.' : ''
      result.notes.push(`Fixed ${count(fixed.size, 'file')}: ${inWords([...fixed])}.${reminder}`)
    }
    print(reporter(result))
    return exitCodeOf(result)
  },
})

function narrow(result: CheckResult, repository: Repository, operands: readonly string[]): CheckResult {
  if (operands.length === 0) return result
  const { head, change } = result
  const paths = operands.map((given) => {
    const path = repositoryPath(repository, given)
    const isKnown = head.entries.has(path) || head.kindOf(path) || change?.base.kindOf(path)
    if (!isKnown && !head.isGitIgnored(path))
      throw new Refusal(`${excerpt(given)} is no file or folder of what was judged.`)
    return path
  })
  const isWanted = ({ file }: { file: string }): boolean => paths.some((path) => isWithin(path, file))
  return {
    ...result,
    findings: result.findings.filter(isWanted),
    waived: result.waived.filter(isWanted),
    skipped: result.skipped.filter(isWanted),
  }
}
