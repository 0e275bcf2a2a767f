import { excerpt, inWords, Refusal } from '@jidoka/core'
import type { CheckResult } from '@jidoka/core/engine'
import type { ExitCode, Flags } from '../command.js'
import { print, printJson, printVerbatim } from '../terminal.js'
import { agentReport } from './agent.js'
import { markdownReport } from './digest.js'
import { githubReport } from './github.js'
import { gitlabReport } from './gitlab.js'
import { jsonReport } from './json.js'
import { sarifReport } from './sarif.js'
import { blocks } from './summary.js'
import { textReport } from './text.js'

export type Reporter = (result: CheckResult) => string

const REPORTERS = new Map<string, Reporter>([
  ['text', textReport],
  ['agent', agentReport],
  ['json', jsonReport],
  ['markdown', markdownReport],
  ['github', githubReport],
  ['gitlab', gitlabReport],
  ['sarif', sarifReport],
])
const NAMES = inWords([...REPORTERS.keys()], 'or', Infinity)

export const FORMAT_FLAG = { format: { type: 'string', value: 'NAME', description: NAMES } } as const satisfies Flags

export function reporterFor(format = 'text'): Reporter {
  const reporter = REPORTERS.get(format)
  if (reporter === undefined) throw new Refusal(`Unknown format "${excerpt(format)}". Use ${NAMES}.`)
  return reporter
}

export function printReport(reporter: Reporter, result: CheckResult): void {
  const isJson = [jsonReport, gitlabReport, sarifReport].includes(reporter)
  const write = isJson ? printJson : reporter === githubReport ? printVerbatim : print
  write(reporter(result))
}

export function exitCodeOf(result: CheckResult): ExitCode {
  return result.approval || result.findings.some((finding) => blocks(finding, result)) ? 1 : 0
}
