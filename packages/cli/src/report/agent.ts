import { groupBy } from '@jidoka/core'
import type { CheckResult, Finding } from '@jidoka/core/engine'
import { errorsFirst, indent, remarksOf, showPath, summaryOf } from './summary.js'

export const HONEST_WAY_OUT =
  'If the person asked for exactly this, or a rule seems wrong here, stop and give them the finding.'

export function agentReport(result: CheckResult): string {
  const closing = result.findings.some(({ severity }) => severity === 'error')
    ? ` Repair each error. ${HONEST_WAY_OUT}`
    : ''
  const pending = result.approval
    ? ` New waivers await a person's approval (digest ${result.approval.digest}). That is not yours to give.`
    : ''
  return `${[...repairOrders(result.findings), [...remarksOf(result), summaryOf(result) + closing + pending].join('\n')].join('\n\n')}\n`
}

/** One paragraph for each reason, errors first. A fix that all its findings share is stated once too. */
export function repairOrders(
  findings: readonly Pick<Finding, 'severity' | 'rule' | 'file' | 'line' | 'message' | 'why' | 'fix'>[],
): string[] {
  return [...groupBy(errorsFirst(findings), ({ severity, rule, why }) => `${severity} ${rule}: ${why}`)].map(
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
