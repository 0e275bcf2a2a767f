import { groupBy } from '@jidoka/core'
import { type CheckResult, type Finding, isEnforced } from '@jidoka/core/engine'
import { describeRest, errorsFirst, indent, labelOf, remarksOf, sectionsOf, showPath, summaryOf } from './summary.js'

export const HONEST_WAY_OUT =
  'If the person asked for exactly this, or a rule seems wrong here, stop and give them the finding.'

export const ON_REQUIRED_REVIEW =
  'A required review holds the change until a person approves it. Follow its fix, or tell the person why it should stand.'

export function agentReport(result: CheckResult): string {
  const { findings, approval } = result
  const closing = [
    findings.some(({ severity }) => severity === 'error') && ` Repair each error. ${HONEST_WAY_OUT}`,
    findings.some((finding) => finding.review === 'required' && isEnforced(finding, result)) &&
      ` ${ON_REQUIRED_REVIEW}`,
  ]
    .filter(Boolean)
    .join('')
  const pending = approval
    ? ` This change awaits a person's approval (digest ${approval.digest}). That is not yours to give.`
    : ''
  const orders = sectionsOf(result).flatMap((section) =>
    section.label === 'warning' && section.rest.length > 0
      ? `${repairOrders(section.sample).join('\n\n')}\n${describeRest(section)}`
      : repairOrders(section.findings),
  )
  return `${[...orders, [...remarksOf(result), summaryOf(result) + closing + pending].join('\n')].join('\n\n')}\n`
}

/** One paragraph for each reason, errors first. A fix that all its findings share is stated once too. */
export function repairOrders(
  findings: readonly Pick<Finding, 'severity' | 'review' | 'rule' | 'file' | 'line' | 'message' | 'why' | 'fix'>[],
): string[] {
  return [...groupBy(errorsFirst(findings), (finding) => `${labelOf(finding)} ${finding.rule}: ${finding.why}`)].map(
    ([heading, group]) => {
      const lines = group.map(({ file, line, message, fix }, index) => {
        const statesFix = group[index + 1]?.fix !== fix
        const scope = group[index - 1]?.fix === fix ? 'Fix each' : 'Fix'
        return `- ${showPath(file)}:${line} ${indent(message, '  ')}${statesFix ? `\n  ${scope}: ${indent(fix, '  ')}` : ''}`
      })
      return [heading, ...lines].join('\n')
    },
  )
}
