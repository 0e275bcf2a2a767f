import type { CheckResult, Finding } from '@jidoka/core/engine'
import { withoutCommands } from '../runner-commands.js'
import { approvalRequest } from './approval.js'
import { blocks, describeWaived, errorsFirst, messageWithReview, remarksOf, showPath, summaryOf } from './summary.js'

/** GitHub's workflow commands. It shows ten annotations of each level, so what matters most comes first. */
export function githubReport(result: CheckResult): string {
  const { findings, waived, approval } = result
  const request = approval && approvalRequest(approval).join('\n')
  const lines = [
    ...(request ? [command('error', { title: 'Awaiting approval' }, request)] : []),
    ...errorsFirst(findings).map((finding) =>
      annotation(blocks(finding, result) ? 'error' : 'warning', finding, describe(finding)),
    ),
    ...waived.map((finding) => annotation('notice', finding, describeWaived(finding))),
    ...[...remarksOf({ ...result, waived: [] }), summaryOf(result)].map(withoutCommands),
  ]
  return `${lines.join('\n')}\n`
}

/** The log shows only an annotation's message, so that names the place too. */
function describe(finding: Finding): string {
  const { file, line, rule, fingerprint, why, fix } = finding
  return `${messageWithReview(finding)}\nWhy: ${why}\nFix: ${fix}\n${showPath(file)}:${line} ${rule} ${fingerprint}`
}

function annotation(level: string, { file, line, endLine, column, endColumn, rule }: Finding, message: string): string {
  // GitHub takes columns only within one line.
  const columns = line === endLine && endColumn > column ? { col: column, endColumn } : {}
  return command(level, { file, line, endLine, ...columns, title: rule }, message)
}

function command(name: string, properties: object, message: string): string {
  const pairs = Object.entries(properties).map(([key, value]) => `${key}=${escape(String(value), /[%\r\n:,]/g)}`)
  return `::${name} ${pairs.join(',')}::${escape(withoutCommands(message), /[%\r\n]/g)}`
}

function escape(text: string, special: RegExp): string {
  return text.replace(special, encodeURIComponent)
}
