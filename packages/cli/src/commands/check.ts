import { Refusal } from '@jidoka/core'
import { check, type CheckResult } from '@jidoka/core/engine'
import { plugins } from '@jidoka/preset'
import { defineCommand, wholeNumber } from '../command.js'
import { applyFixes } from '../fix.js'
import { narrow } from '../narrow.js'
import { CACHE_FLAG, openRepository } from '../open-repository.js'
import { exitCodeOf, FORMAT_FLAG, printReport, reporterFor } from '../report/index.js'
import { requireKnownRules, RULE_FLAG, ruleFilter } from '../rule-filter.js'
import { SCOPE_FLAGS, scopeOf } from '../scope.js'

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
    'max-warnings': { type: 'string', value: 'N', description: 'Exit 1 with more warnings than this' },
    ...CACHE_FLAG,
    ...FORMAT_FLAG,
  },
  run(flags, operands) {
    const scope = scopeOf(flags)
    const reporter = reporterFor(flags.format)
    const maxWarnings =
      flags['max-warnings'] === undefined ? Infinity : wholeNumber('--max-warnings', flags['max-warnings'])
    if (flags.fix && scope.head !== undefined)
      throw new Refusal('--fix edits the working tree, so it does not go with --head.')
    const repository = openRepository(process.cwd(), { cache: !flags['no-cache'] })
    const judge = (): CheckResult =>
      narrow(check(repository, { ...scope, plugins, only: ruleFilter(flags.rule) }), repository, operands)

    const first = judge()
    requireKnownRules(flags.rule, first.config.rules)
    const result = flags.fix ? applyFixes(repository, first, scope.staged ? undefined : judge) : first
    const hasTooMany = exitCodeOf(result) === 0 && result.findings.length > maxWarnings
    if (hasTooMany) result.notes.push(`The check fails, because --max-warnings allows ${maxWarnings}.`)
    printReport(reporter, result)
    return hasTooMany ? 1 : exitCodeOf(result)
  },
})
