import { readFileSync, statSync } from 'node:fs'
import { excerpt, isRecord, Refusal } from '@jidoka/core'
import { decodeText, messageOf } from '@jidoka/core/engine'
import { postDigest } from '../ci/comment/post.js'
import { defineCommand } from '../command.js'
import { listAt, textAt, valueAt } from '../payload.js'
import { proofReport, type Shown } from '../report/digest.js'

const MAX_MEGABYTES = 50

export const commentCommand = defineCommand({
  name: 'comment',
  operands: 'FILE',
  summary: "Add what the tests showed to the pull request's digest",
  details:
    'FILE is the JSON report of `jidoka ci --prove`. Run this in another job, which runs no code of the change.\nIt needs no checkout.',
  flags: {
    project: {
      type: 'string',
      value: 'FOLDER',
      description: "The project's folder, where it is not the repository's root",
    },
  },
  async run({ project = '' }, [file, ...rest]) {
    if (file === undefined || rest.length > 0)
      throw new Refusal('Name one file: the JSON report of `jidoka ci --prove`.')
    const report = readReport(file)
    const shown = new Set(listAt(report, 'proof.findings'))
    const findings = listAt(report, 'findings').filter((finding) => shown.has(textAt(finding, 'fingerprint')))
    const gaps = listAt(report, 'proof.gaps').map(String)
    const digest = /^[\da-f]{20}$/.exec(textAt(report, 'approval.digest') ?? '')?.[0]
    await postDigest(project, 'proof', (maxBytes) => proofReport(findings.map(toShown), { gaps }, digest, maxBytes))
    return 0 as const
  },
})

function readReport(file: string): unknown {
  try {
    if (statSync(file).size > MAX_MEGABYTES * 1024 ** 2) throw new Error(`it is larger than ${MAX_MEGABYTES} MB`)
    const report: unknown = JSON.parse(decodeText(readFileSync(file)))
    if (isRecord(valueAt(report, 'proof'))) return report
    throw new Error('it holds no test runs')
  } catch (error) {
    throw new Refusal(
      `Could not read ${excerpt(file, 200)}: ${excerpt(messageOf(error), 200)}. Write it with \`jidoka ci --prove --report json=FILE\`.`,
    )
  }
}

/** The change's tests could have written the report, so nothing in it is taken for more than text. */
function toShown(finding: unknown): Shown {
  const text = (key: string, limit = 1000): string => excerpt(textAt(finding, key) ?? '', limit)
  return {
    rule: text('rule', 100),
    severity: text('severity') === 'error' ? 'error' : 'warning',
    review: (['required', 'advised'] as const).find((level) => level === text('review')),
    file: text('file'),
    line: Number(valueAt(finding, 'line')) || 1,
    message: text('message'),
    why: text('why'),
    fix: text('fix'),
    fingerprint: text('fingerprint', 16),
  }
}
