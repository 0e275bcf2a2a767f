import { memoize } from '@jidoka/core'
import type { CheckResult, Finding } from '@jidoka/core/engine'
import { type Colors, terminalColors } from '../terminal.js'
import { approvalRequest } from './approval.js'
import { codeFrame, removedFrame } from './frame.js'
import { indent, labelOf, remarksOf, showPath, summaryOf } from './summary.js'

export function textReport(result: CheckResult): string {
  const { findings, head } = result
  const colors = terminalColors()
  head.preload(findings.map(({ file }) => file))
  const linesOf = memoize((path) => head.peek(path)?.split('\n') ?? [])

  const blocks = findings.map((finding) => describe(finding, linesOf(finding.file), colors))
  const paint = findings.some(({ severity }) => severity === 'error')
    ? colors.red
    : findings.length > 0
      ? colors.yellow
      : colors.green
  const closing = [...remarksOf(result), colors.bold(paint(summaryOf(result)))]
  if (findings[0])
    closing.push(
      colors.dim(
        `More on a rule or a finding: jidoka explain ${findings[0].rule}, jidoka explain ${findings[0].fingerprint}`,
      ),
    )
  // An agent reads through a pipe, and is not shown the way around.
  if (findings[0] && process.stdout.isTTY)
    closing.push(colors.dim('A person can make an exception: jidoka waive FINGERPRINT --reason TEXT'))
  if (result.approval) closing.push('', approvalRequest(result.approval).join('\n'))
  return `${[...blocks, closing.join('\n')].join('\n\n')}\n`
}

function describe(finding: Finding, lines: readonly string[], colors: Colors): string {
  const { file, line, column, severity, rule, message, why, fix, fingerprint, problem } = finding
  const label = severity === 'error' ? colors.red(severity) : colors.yellow(labelOf(finding))
  return [
    `${colors.bold(`${showPath(file)}:${line}:${column}`)}  ${label}  ${rule}  ${colors.dim(fingerprint)}`,
    indent(message, '  '),
    ...(problem.removed ? removedFrame(problem.removed, colors) : codeFrame(lines, finding, colors)),
    `${colors.dim('Why:')} ${why}`,
    `${colors.cyan('Fix:')} ${indent(fix, '       ')}`,
  ].join('\n  ')
}
