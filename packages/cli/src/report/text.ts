import { count, memoize } from '@jidoka/core'
import type { CheckResult, Finding } from '@jidoka/core/engine'
import { type Colors, isForTerminal, terminalColors } from '../terminal.js'
import { approvalRequest } from './approval.js'
import { codeFrame, removedFrame } from './frame.js'
import { describeRest, indent, labelOf, remarksOf, type Section, sectionsOf, showPath, summaryOf } from './summary.js'

export function textReport(result: CheckResult): string {
  const { head } = result
  const sections = sectionsOf(result)
  const findings = sections.flatMap(({ sample }) => sample)
  const colors = terminalColors()
  head.preload(findings.map(({ file }) => file))
  const linesOf = memoize((path) => head.peek(path)?.split('\n') ?? [])

  const blocks = sections.flatMap((section) => [
    ...section.sample.map((finding) => describe(finding, linesOf(finding.file), colors)),
    ...(section.rest.length > 0 ? [listRest(section)] : []),
  ])
  if (findings.length < result.findings.length) blocks.push(overview(sections))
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
  if (findings[0] && isForTerminal())
    closing.push(colors.dim('A person can make an exception: jidoka waive FINGERPRINT --reason TEXT'))
  if (result.approval) closing.push('', approvalRequest(result.approval).join('\n'))
  return `${[...blocks, closing.join('\n')].join('\n\n')}\n`
}

/** Every finding that can hold up a change keeps a line. */
function listRest(section: Section): string {
  if (section.label === 'warning') return describeRest(section)
  const lines = section.rest.map(
    ({ file, line, column, message }) => `  ${showPath(file)}:${line}:${column}  ${indent(message, '    ')}`,
  )
  return [`Also ${section.label} ${section.rule}:`, ...lines].join('\n')
}

/** It comes last, since that is the part that a terminal leaves in view. */
function overview(sections: readonly Section[]): string {
  const width = Math.max(...sections.map(({ label }) => label.length))
  return sections
    .map(({ label, rule, findings }) => {
      const files = count(new Set(findings.map(({ file }) => file)).size, 'file')
      return `${String(findings.length).padStart(5)}  ${label.padEnd(width)}  ${rule}, in ${files}`
    })
    .join('\n')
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
