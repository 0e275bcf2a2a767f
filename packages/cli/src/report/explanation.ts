import { printable } from '@jidoka/core'
import type { Finding } from '@jidoka/core/engine'
import { table } from '../help.js'
import { labelOf, showPath } from './summary.js'

/** One finding, with the facts that its rule decided on. */
export function explanationOf(finding: Finding): string {
  const { file, line, rule, fingerprint, message, why, fix, cell, problem } = finding
  const facts = (problem.decision?.facts ?? []).map(([name, text]) => [name, printable(text)] as const)
  const outcome = cell === undefined ? labelOf(finding) : `${labelOf(finding)}, by the policy cell ${cell}`
  const rows = [...facts, ['Outcome', outcome], ['Why', why], ['Fix', fix]] as const
  return `${showPath(file)}:${line}  ${rule}  ${fingerprint}\n  ${message}\n\n${table(rows)}\n`
}
