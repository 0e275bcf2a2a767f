import type { Rule } from '@jidoka/core'
import type { CheckResult, Finding } from '@jidoka/core/engine'
import { VERSION } from '../version.js'
import { approvalRequest } from './approval.js'
import { blocks, messageWithReview, remarksOf } from './summary.js'

const LEVELS = { error: 'error', warn: 'warning', off: 'none' }
const MAX_DESCRIPTION = 1024

/** SARIF 2.1.0, with all that GitHub's code scanning requires. */
export function sarifReport(result: CheckResult): string {
  const { findings, approval, config } = result
  const { rules } = config
  const resultOf = (finding: Finding): object => ({
    ruleId: finding.rule,
    ruleIndex: rules.findIndex(({ id }) => id === finding.rule),
    // Code scanning fails its own check on an error.
    level: blocks(finding, result) ? 'error' : 'warning',
    message: messageOf(`${messageWithReview(finding)}\nFix: ${finding.fix}`),
    locations: [locationOf(finding)],
    partialFingerprints: { 'jidoka/v1': finding.fingerprint },
    properties: finding.review && { review: finding.review },
  })
  // GitHub ignores suppressions, and would show a waived finding as an open alert. So it is a notification.
  const toolExecutionNotifications = [
    ...(approval ? [{ level: 'error', message: messageOf(approvalRequest(approval).join('\n')) }] : []),
    ...[...new Set(remarksOf(result))].map((text) => ({ level: 'note', message: messageOf(text) })),
  ]
  const run = {
    tool: { driver: { name: 'jidoka', semanticVersion: VERSION, rules: rules.map(descriptorOf) } },
    invocations: [{ executionSuccessful: true, toolExecutionNotifications }],
    columnKind: 'utf16CodeUnits',
    results: findings.map(resultOf),
  }
  const log = { $schema: 'https://json.schemastore.org/sarif-2.1.0.json', version: '2.1.0', runs: [run] }
  return `${JSON.stringify(log, null, 2)}\n`
}

function descriptorOf({ id, summary, why, details, level }: Rule): object {
  const help = [`${summary} ${why}`, details].filter(Boolean).join('\n\n')
  return {
    id,
    shortDescription: { text: summary.slice(0, MAX_DESCRIPTION) },
    fullDescription: { text: `${summary} ${why}`.slice(0, MAX_DESCRIPTION) },
    help: { text: help, markdown: help },
    defaultConfiguration: { level: LEVELS[level] },
  }
}

function locationOf({ file, line, column, endLine, endColumn }: Finding): object {
  return {
    physicalLocation: {
      artifactLocation: { uri: file.split('/').map(encodeURIComponent).join('/'), uriBaseId: '%SRCROOT%' },
      region: { startLine: line, startColumn: column, endLine, endColumn },
    },
  }
}

/** In SARIF's plain text, `[a](b)` is a link and `{0}` a placeholder. */
function messageOf(text: string): { text: string } {
  const unlinked = text.includes('](') ? text.replace(/[\\[\]]/g, '\\$&') : text
  return { text: unlinked.replace(/\{\d+\}/g, '{$&}') }
}
