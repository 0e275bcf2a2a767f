import { type CheckResult, describeStage, type Finding } from '@jidoka/core/engine'
import type { Issue, Severity } from 'codeclimate-types'
import { approvalRequest } from './approval.js'
import { describeWaived, messageWithReview } from './summary.js'

type Subject = Pick<Finding, 'rule' | 'fingerprint' | 'file' | 'line' | 'endLine'>

/** A Code Quality report. GitLab shows only the description, so that holds the reason and the fix too. */
export function gitlabReport({ findings, waived, approval, reportOnly, config }: CheckResult): string {
  const stage = { rule: 'reportOnly', fingerprint: 'reportOnly', file: config.file ?? '', line: 1, endLine: 1 }
  const issues = [
    ...(approval ? [pending(approval)] : []),
    ...(reportOnly ? [issueOf(stage, 'info', describeStage(reportOnly))] : []),
    ...findings.map((finding) => {
      const { severity, why, fix } = finding
      return issueOf(
        finding,
        severity === 'error' ? 'major' : 'minor',
        `${messageWithReview(finding)} Why: ${why} Fix: ${fix}`,
      )
    }),
    ...waived.map((finding) => issueOf(finding, 'info', describeWaived(finding))),
  ]
  return `${JSON.stringify(issues, null, 2)}\n`
}

function pending(approval: NonNullable<CheckResult['approval']>): Issue {
  const subject = { rule: 'waivers/approval', fingerprint: approval.digest, line: 1, endLine: 1 }
  return issueOf(
    { ...subject, file: approval.waivers[0]?.path ?? approval.reviews[0]?.file ?? '' },
    'blocker',
    approvalRequest(approval).join('\n'),
  )
}

function issueOf({ rule, fingerprint, file, line, endLine }: Subject, severity: Severity, description: string): Issue {
  return {
    type: 'issue',
    check_name: rule,
    description,
    categories: ['Bug Risk'],
    severity,
    fingerprint,
    location: { path: file, lines: { begin: line, end: endLine } },
  }
}
