// What a reviewer should read first, for a pull request's comment, the job summary and `--format markdown`.
import { type Addition, count, excerpt, groupBy, type Problem, type Rule, type Snapshot } from '@jidoka/core'
import {
  type CheckResult,
  describeStage,
  Policy,
  type ReportedFinding,
  type RunSummary,
  type WaivedFinding,
  type Waiver,
} from '@jidoka/core/engine'
import { APPROVAL_LABEL_PREFIX } from './approval.js'
import { code, paragraph, prose } from './html.js'
import { errorsFirst, remarksOf, showPath, shownByRuns, summaryOf } from './summary.js'

/** GitHub drops a job summary of more than 1 MiB. The rest is room for the step's other commands. */
const SUMMARY_BYTES = 1_000_000
/** Kept free for the line that counts what did not fit. */
const CLOSING_BYTES = 200
const MAX_TEXT = 1000
const MAX_WAIVED = 10
const HOW_TO_WAIVE = 'A person can make an exception with `jidoka waive FINGERPRINT --reason TEXT`.'

export type Shown = Pick<
  ReportedFinding,
  'rule' | 'severity' | 'review' | 'file' | 'line' | 'message' | 'why' | 'fix' | 'fingerprint'
> & { problem?: Problem }

/** Each entry is one line of HTML. */
interface Section {
  title: string
  entries: readonly string[]
}

/** Empty where there is nothing to say. */
export function markdownReport(result: CheckResult, maxBytes = SUMMARY_BYTES): string {
  const sections = sectionsOf(result)
  if (sections.every(({ entries }) => entries.length === 0)) return ''
  const { config, reportOnly, approval, findings } = result
  const stage = reportOnly ? [describeStage(reportOnly)] : []
  const notes = remarksOf({ ...result, waived: [] }).filter((note) => !stage.includes(note))
  if (!approval && findings.some(({ severity }) => severity === 'error')) notes.push(HOW_TO_WAIVE)
  const opening = [
    `<h2>jidoka${config.root === '' ? '' : ` in ${code(showPath(config.root))}`}</h2>`,
    ...[summaryOf(result), ...stage].map(paragraph),
  ]
  return fit(opening, [...sections, { title: 'Notes', entries: notes.map(paragraph) }], maxBytes)
}

/** The part of the digest that another job's test runs add. `digest` is what approves that job's required reviews. */
export function proofReport(
  findings: readonly Shown[],
  { gaps }: Pick<RunSummary, 'gaps'>,
  digest: string | undefined,
  maxBytes: number,
): string {
  if (findings.length === 0) return ''
  const isHeld = digest !== undefined && findings.some(({ review }) => review === 'required')
  const { title, entries } = proofSection(findings)
  const request = isHeld ? [howToApprove(digest, false)] : []
  return fit(
    [],
    [{ title, entries: [...request, ...entries, ...gaps.map((gap) => paragraph(excerpt(gap, MAX_TEXT)))] }],
    maxBytes,
  )
}

/** A finding is listed once, in the first section that takes it. */
function sectionsOf(result: CheckResult): Section[] {
  const { approval, findings, waived, addedWaivers } = result
  const listed = new Set(
    [...(approval?.reviews ?? []), ...(approval?.covered ?? [])].map(({ fingerprint }) => fingerprint),
  )
  const take = (wanted: readonly Shown[]): Shown[] => {
    const fresh = errorsFirst(wanted.filter(({ fingerprint }) => !listed.has(fingerprint)))
    for (const { fingerprint } of fresh) listed.add(fingerprint)
    return fresh
  }
  const proved = take(shownByRuns(result))
  const checks = take(
    findings.filter(
      ({ rule, severity, review }) => /^(?:tests|ratchet)\//.test(rule) && (severity === 'error' || review),
    ),
  )
  const others = take(findings.filter(({ severity, review }) => severity === 'error' || review))
  const byPlace = groupBy(findings, ({ rule, file, line }) => `${rule.split('/')[0]} ${file}:${line}`)
  // A plugin's warning about its own addition says more than the addition does.
  const describeAddition = ({ prefix, file, line, text }: Addition & { prefix: string }): string[] => {
    const warnings = take(byPlace.get(`${prefix} ${file}:${line}`) ?? [])
    return warnings.length > 0 ? warnings.map(describeWarning) : [`<p>${placeOf(file, line)}: ${prose(text)}</p>`]
  }
  const waivers = new Map([...addedWaivers, ...waived.map(({ waiver }) => waiver)].map((waiver) => [waiver.id, waiver]))
  const awaiting = approval && [
    howToApprove(approval.digest, approval.waivers.length > 0),
    ...approval.waivers.map((waiver) => describeWaiver(waiver, approval.covered)),
    ...approval.reviews.map(describeFinding),
  ]
  for (const { id } of approval?.waivers ?? []) waivers.delete(id)
  return [
    { title: 'Awaiting approval', entries: awaiting ?? [] },
    { title: 'Checks lost or changed', entries: checks.map(describeFinding) },
    proofSection(proved),
    { title: 'Other errors and reviews', entries: others.map(describeFinding) },
    ...[...groupBy(additionsOf(result), ({ kind }) => kind)].map(([title, alike]) => ({
      title,
      entries: alike.flatMap(describeAddition),
    })),
    { title: 'Waivers', entries: [...waivers.values()].map((waiver) => describeWaiver(waiver, waived)) },
    { title: 'Warnings', entries: take(findings).map(describeWarning) },
  ]
}

const proofSection = (findings: readonly Shown[]): Section => ({
  title: 'What running the tests showed',
  entries: errorsFirst(findings).map(describeFinding),
})

function additionsOf({ change, config }: CheckResult): (Addition & { prefix: string })[] {
  if (change === undefined) return []
  const policy = new Policy(config, change.base)
  const contextOf = (rule: Rule, snapshot: Snapshot): ReturnType<Policy['context']> => policy.context(rule, snapshot)
  return config.plugins.flatMap((plugin) =>
    (plugin.additions?.(change, contextOf) ?? []).map((addition) => ({ ...addition, prefix: plugin.prefix })),
  )
}

/** It names both the label and the flag, which is how a pasted copy is told from an approval. */
function howToApprove(digest: string, hasWaivers: boolean): string {
  const ways = [
    ...(hasWaivers ? [] : ['approve the last commit in a review']),
    `add the label ${code(APPROVAL_LABEL_PREFIX + digest)}`,
    `on GitHub, write ${code(digest)} in a review or comment`,
    `on another CI system, run ${code(`jidoka ci --approve ${digest}`)}`,
  ]
  const list = ways.map((way) => `<li>${way}</li>`).join('')
  return `<p>Someone with write access, other than the author, must approve what follows. Do one of these, and run the job again if it does not start by itself:</p><ul>${list}</ul>`
}

const placeOf = (file: string, line?: number): string => code(excerpt(showPath(file), 300) + (line ? `:${line}` : ''))

const sentences = (text: string): string => prose(text.length > MAX_TEXT ? excerpt(text, MAX_TEXT) : text)

function describeFinding(finding: Shown): string {
  const { severity, review, rule, file, line, message } = finding
  const label = severity === 'error' ? '❌ Error' : review ? `👀 Review ${review}` : '⚠️ Warning'
  const details = `<details><summary>Why, and the fix</summary>${repairOf(finding)}</details>`
  return `<p><b>${label}</b> ${code(rule)} at ${placeOf(file, line)}</p><blockquote><p>${sentences(message)}</p>${beforeAndAfter(finding)}${details}</blockquote>`
}

function describeWarning(finding: Shown): string {
  const { rule, file, line, message } = finding
  return `<details><summary>${code(rule)} at ${placeOf(file, line)}: ${sentences(message)}</summary>${repairOf(finding)}</details>`
}

const repairOf = ({ why, fix, fingerprint }: Shown): string =>
  `<p><b>Why:</b> ${sentences(why)}<br><b>Fix:</b> ${sentences(fix)}<br><b>Fingerprint:</b> ${code(fingerprint)}</p>`

function beforeAndAfter({ problem }: Shown): string {
  const facts = new Map(problem?.decision?.facts)
  const [before, after] = [facts.get('Before'), facts.get('After')]
  if (before === undefined || after === undefined) return ''
  return `<table><tr><th>Before</th><th>After</th></tr><tr><td>${sentences(before)}</td><td>${sentences(after)}</td></tr></table>`
}

/** It shows the findings themselves, not what the waiver claims of them. */
function describeWaiver(waiver: Waiver, waived: readonly WaivedFinding[]): string {
  const { id, finding, by, reason, expires } = waiver
  const limit = finding !== 'everything' && finding.upTo !== undefined ? ` up to ${finding.upTo}` : ''
  const subject =
    finding === 'everything'
      ? '<b>everything</b>'
      : `${code(excerpt(finding.rule))} in ${placeOf(finding.file)}${limit}`
  const until = expires === undefined ? '' : `, until ${expires.slice(0, 10)}`
  const covered = waived.filter((one) => one.waiver.id === id)
  const lines = covered
    .slice(0, MAX_WAIVED)
    .map(
      (one) =>
        `<p>${code(one.rule)} at ${placeOf(one.file, one.line)}: ${prose(excerpt(one.message, 300))}</p>${beforeAndAfter(one)}`,
    )
  if (covered.length > MAX_WAIVED)
    lines.push(paragraph(`It waives ${count(covered.length - MAX_WAIVED, 'more finding')}.`))
  const body = lines.join('') || paragraph('It waives nothing in this change.')
  return `<p><b>Waiver</b> of ${subject}, by ${code(excerpt(by, 80))}${until}: ${code(excerpt(reason, 300))}</p><blockquote>${body}</blockquote>`
}

/** The entries in order, as far as they fit, and then a count of the rest. */
function fit(opening: readonly string[], sections: readonly Section[], maxBytes: number): string {
  const entries = sections.flatMap(({ title, entries }) =>
    entries.map((entry, index) => (index === 0 ? `<h3>${prose(title)}</h3>\n\n${entry}` : entry)),
  )
  let room = maxBytes - CLOSING_BYTES - Buffer.byteLength(opening.join('\n\n'))
  const shown = entries.filter((entry) => (room -= Buffer.byteLength(entry) + 2) > 0)
  const left = entries.length - shown.length
  const closing =
    left > 0
      ? [paragraph(`${count(left, 'more entry', 'more entries')} did not fit. The job's log has every finding.`)]
      : []
  return `${[...opening, ...shown, ...closing].join('\n\n')}\n`
}
