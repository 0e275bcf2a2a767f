import { count, excerpt, groupBy, inWords } from '@jidoka/core'
import type { CheckResult, Finding, Waiver } from '@jidoka/core/engine'
import { showPath } from './summary.js'

export const APPROVAL_LABEL_PREFIX = 'jidoka-approve:'

/** For the reviewer: what is being waived, and how to approve it. It quotes the findings, not what a waiver claims. */
export function approvalRequest({ digest, waivers, reviews, covered }: NonNullable<CheckResult['approval']>): string[] {
  const byWaiver = groupBy(covered, ({ waiver }) => waiver.id)
  const lines = waivers.flatMap((waiver) => {
    const findings = (byWaiver.get(waiver.id) ?? []).map((finding) => `    ${describeFinding(finding)}`)
    return [
      `  ${describeWaiver(waiver)}`,
      ...(findings.length > 0 ? findings : ['    It waives nothing in this change.']),
    ]
  })
  const subjects = [
    ...(waivers.length > 0 ? [count(waivers.length, 'waiver')] : []),
    ...(reviews.length > 0 ? [count(reviews.length, 'finding')] : []),
  ]
  return [
    // How to approve comes first, since a forge cuts a long text short.
    `This change has ${inWords(subjects)} that a person must approve. To approve exactly these, someone other than its author adds the label ${APPROVAL_LABEL_PREFIX}${digest}, or runs \`jidoka ci --approve ${digest}\`.`,
    ...lines,
    ...reviews.map((finding) => `  ${describeFinding(finding)}`),
  ]
}

function describeFinding({ rule, file, line, message }: Finding): string {
  return `${rule} at ${showPath(file)}:${line}: ${excerpt(message, 300)}`
}

export function describeWaiver({ finding, reason, by, at, expires }: Waiver): string {
  const subject = finding === 'everything' ? 'EVERYTHING' : `${excerpt(finding.rule)} in ${excerpt(finding.file, 200)}`
  const limit = finding !== 'everything' && finding.upTo !== undefined ? ` up to ${finding.upTo}` : ''
  const until = expires === undefined ? '' : `, until ${expires.slice(0, 10)}`
  return `${subject}${limit}, by ${excerpt(by, 80)} on ${at.slice(0, 10)}${until}: "${excerpt(reason, 300)}"`
}
