import { count } from '@jidoka/core'
import type { CheckResult, Finding, WaivedFinding } from '@jidoka/core/engine'
import { approvalRequest } from './approval.js'
import { errorsFirst, remarksOf, showPath, summaryOf } from './summary.js'

/** GitHub drops a summary of more than 1 MiB. The rest is room for the step's other commands. */
const MAX_BYTES = 1_000_000

/**
 * The page of a GitHub Actions run, with every finding. Each part is one line of HTML, inside which Markdown has no
 * meaning, so text from the repository stays text.
 */
export function stepSummary(result: CheckResult): string {
  const { findings, waived, approval } = result
  const open = errorsFirst(findings)
  const opening = ['## jidoka', paragraph(summaryOf(result))]
  const parts = [
    ...(approval ? approvalPart(approval) : []),
    ...open.map(describeOpen),
    ...waived.map(describeWaived),
    ...remarksOf({ ...result, waived: [] }).map(paragraph),
  ]
  const closing = open[0]?.severity === 'error' && !approval ? [paragraph(HOW_TO_WAIVE)] : []

  let room = MAX_BYTES
  const shown = parts.filter((part) => (room -= Buffer.byteLength(part) + 2) > 0)
  if (shown.length < parts.length)
    shown.push(paragraph(`The log has ${count(parts.length - shown.length, 'more entry', 'more entries')}.`))
  return `${[...opening, ...shown, ...closing].join('\n\n')}\n`
}

const HOW_TO_WAIVE = 'A person can make an exception with `jidoka waive FINGERPRINT --reason TEXT`.'

function approvalPart(approval: NonNullable<CheckResult['approval']>): string[] {
  const [request, ...waivers] = approvalRequest(approval)
  const byComment = `A review or comment that quotes \`${approval.digest}\` approves them too, if the step has a token. Run this job again after it.`
  return ['### Awaiting approval', paragraph(`${request}\n${byComment}`), ...waivers.map(paragraph)]
}

function describeOpen(finding: Finding): string {
  const { severity, review, message, why, fix } = finding
  const label = severity === 'error' ? '❌ Error' : review ? `👀 Review ${review}` : '⚠️ Warning'
  return entry(label, finding, `${inline(message)}<br><b>Why:</b> ${inline(why)}<br><b>Fix:</b> ${inline(fix)}`)
}

function describeWaived(finding: WaivedFinding): string {
  const { message, waiver } = finding
  return entry('Waived', finding, `${inline(message)}<br><b>By</b> ${escape(waiver.by)}: ${escape(waiver.reason)}`)
}

function entry(label: string, { rule, file, line, fingerprint }: Finding, body: string): string {
  const place = `<code>${escape(showPath(file))}:${line}</code>`
  return `<p><b>${label}</b> ${escape(rule)} at ${place} <sub>${fingerprint}</sub></p><blockquote>${body}</blockquote>`
}

function paragraph(text: string): string {
  return `<p>${inline(text.trim())}</p>`
}

function inline(text: string): string {
  return escape(text).replace(/`([^`]+)`/g, '<code>$1</code>')
}

function escape(text: string): string {
  return text
    .replaceAll('&', '&amp;')
    .replaceAll('<', '&lt;')
    .replaceAll('>', '&gt;')
    .replace(/\r\n?|\n/g, '<br>')
}
