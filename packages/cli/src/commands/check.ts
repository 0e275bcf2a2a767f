import { Refusal } from '@jidoka/core'
import { check, type CheckResult, setupOf } from '@jidoka/core/engine'
import { plugins } from '@jidoka/preset'
import { type EvidenceFor, prove } from '@jidoka/prove/run'
import { defineCommand, type ExitCode, type Flags, type Values, wholeNumber } from '../command.js'
import { applyFixes } from '../fix.js'
import { logRun, outcomeOf } from '../gate-log.js'
import { narrow } from '../narrow.js'
import { CACHE_FLAG, cacheKeyFor, openWorkspace } from '../open-repository.js'
import { LISTENERS, SECONDS_FLAG, secondsOf, withRuns } from '../proving.js'
import { exitCodeOf, FORMAT_FLAG, printReport, reporterFor } from '../report/index.js'
import { startResident } from '../resident/start.js'
import { requireKnownRules, RULE_FLAG, ruleFilter } from '../rule-filter.js'
import { SCOPE_FLAGS, scopeOf } from '../scope.js'

const FLAGS = {
  ...SCOPE_FLAGS,
  ...RULE_FLAG,
  fix: { type: 'boolean', description: 'Apply safe edits to the working tree, then report what remains' },
  'max-warnings': { type: 'string', value: 'N', description: 'Exit 1 with more warnings than this' },
  ...CACHE_FLAG,
  ...FORMAT_FLAG,
} as const satisfies Flags

export const checkCommand = defineCommand({
  name: 'check',
  operands: '[PATH...]',
  summary: 'Report what a change introduces',
  details:
    'With no flag, judges the working tree against its merge base with the default branch.\nPaths narrow what is reported.',
  flags: FLAGS,
  run: (flags, operands) => run(flags, operands),
})

export const proveCommand = defineCommand({
  name: 'prove',
  operands: '[PATH...]',
  summary: 'Check, with runs of the old and new tests as further evidence',
  details: 'It runs code of the repository, in scratch copies. Its report and exit codes are those of check.',
  flags: { ...FLAGS, ...SECONDS_FLAG },
  run: ({ seconds, ...flags }, operands) => run(flags, operands, { seconds: secondsOf(seconds) }),
})

async function run(flags: Values<typeof FLAGS>, operands: string[], proving?: { seconds?: number }): Promise<ExitCode> {
  const scope = scopeOf(flags)
  const reporter = reporterFor(flags.format)
  const maxWarnings =
    flags['max-warnings'] === undefined ? Infinity : wholeNumber('--max-warnings', flags['max-warnings'])
  if (flags.fix && scope.head !== undefined)
    throw new Refusal('--fix edits the working tree, so it does not go with --head.')
  const cache = !flags['no-cache']
  const workspace = openWorkspace(process.cwd(), { cache })
  const { repository } = workspace
  const options = { ...scope, plugins, only: ruleFilter(flags.rule) }
  const narrowed = (judged: CheckResult): CheckResult => {
    requireKnownRules(flags.rule, judged.config.rules)
    return narrow(judged, repository, operands)
  }
  const judge = (evidenceFor?: EvidenceFor): CheckResult => narrowed(check(repository, { ...options, evidenceFor }))

  const fixed = flags.fix ? applyFixes(repository, judge(), scope.staged ? undefined : judge) : undefined
  const proved =
    proving &&
    (await prove(repository, judge, {
      ...proving,
      only: ruleFilter(flags.rule),
      cacheKey: cacheKeyFor(cache),
      ...LISTENERS,
    }))
  const result = proved ? withRuns(proved.result, proved) : (fixed ?? narrowed(await workspace.check(options)))
  if (proved && fixed) result.notes = [...new Set([...fixed.notes, ...result.notes])]
  const hasTooMany = !result.reportOnly && exitCodeOf(result) === 0 && result.findings.length > maxWarnings
  if (hasTooMany) result.notes.push(`The check fails, because --max-warnings allows ${maxWarnings}.`)
  printReport(reporter, result)
  startResident(result.head, setupOf(repository, plugins))
  // Git names the index to a commit hook. A run by hand stops nothing.
  if (scope.staged && process.env.GIT_INDEX_FILE) logRun(repository.requireGit(), 'commit', outcomeOf(result))
  return hasTooMany ? 1 : exitCodeOf(result)
}
