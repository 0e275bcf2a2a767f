import { stripVTControlCharacters } from 'node:util'
import { count, inWords, printable } from '@jidoka/core'
import { describeStage } from '@jidoka/core/engine'
import { type Gate, GATES } from '../git-gates/gates.js'
import { indent, showPath } from '../report/summary.js'
import { type Colors, terminalColors } from '../terminal.js'
import type { CiCall } from './ci-calls.js'
import type { Outcome } from './copy.js'
import type { DrillResult } from './index.js'

const SHOWN_LINES = 12
const UNSEEN = `The drill cannot see branch protection: whether the CI job is a required check, and who may bypass it.
It starts no coding agent and no CI job. To see that the job installs and blocks, open a pull request with a defect.`

/** What is wrong, each with its cure. The drill fails if there is any. */
export function faultsOf(result: DrillResult): string[] {
  const { defects, clean, ci } = result
  const open = GATES.filter((gate) =>
    defects.some(({ rule, outcomes }) => outcomes[gate].passed && !isReported(rule, outcomes[gate], result)),
  )
  const shut = GATES.filter((gate) => !clean[gate].passed)
  const faults = []
  if (open.length > 0)
    faults.push(`Defects got through ${inWords(open)}. Run \`jidoka init\`, and look for what skips these hooks.`)
  if (shut[0] !== undefined)
    faults.push(
      `The clean change did not get through ${inWords(shut)}. The ${shut[0]} hook said:\n${tailOf(clean[shut[0]])}`,
    )
  if (defects.length === 0) faults.push('No rule blocks a defect under this config, so the gates stop nothing.')
  if (ci.length === 0)
    faults.push('No CI file runs `jidoka ci`, so `--no-verify` gets past every gate. Run `jidoka init`.')
  if (ci.every(({ fault }) => fault !== undefined))
    faults.push(
      ...ci.map(({ file, fault = '' }) => `${showPath(file)} runs \`jidoka ci\` but cannot fail: ${printable(fault)}.`),
    )
  return faults
}

/** In the report-only stage, a hook works if it names the defect. */
const isReported = (rule: string, { output }: Outcome, { reportOnly }: DrillResult): boolean =>
  reportOnly !== undefined && output.includes(rule)

export function drillReport(result: DrillResult): string {
  const colors = terminalColors()
  const faults = faultsOf(result)
  const verdict =
    faults.length > 0
      ? colors.red(`The drill found ${count(faults.length, 'fault')}.`)
      : colors.green(`The git hooks ${result.reportOnly ? 'report' : 'close'}. The CI job was read, not run.`)
  const remarks = [
    ...result.skipped.map(({ prefix, reason }) => `Skipped ${prefix}/: ${reason}.`),
    ...result.ci.filter(({ fault }) => fault === undefined).map(describeCall),
    ...(result.reportOnly ? [describeStage(result.reportOnly)] : []),
    UNSEEN,
  ]
  return `${[tableOf(result, colors), remarks.join('\n'), ...faults, colors.bold(verdict)].join('\n\n')}\n`
}

function tableOf(result: DrillResult, { bold, green, red, yellow }: Colors): string {
  const { defects, clean } = result
  const width = Math.max(...['clean change', ...defects.map(({ rule }) => rule)].map(({ length }) => length))
  const pad = (text: string, gate: Gate): string => (gate === GATES.at(-1) ? text : text.padEnd(16))
  const row = (title: string, cell: (gate: Gate) => string): string =>
    [title.padEnd(width), ...GATES.map(cell)].join('  ')
  return [
    bold(row('', (gate) => pad(gate, gate))),
    ...defects.map(({ rule, outcomes }) =>
      row(rule, (gate) => {
        const { passed, output } = outcomes[gate]
        if (passed && isReported(rule, outcomes[gate], result)) return green(pad('reported', gate))
        if (passed) return red(pad('GOT THROUGH', gate))
        return output.includes(rule) ? green(pad('blocked', gate)) : yellow(pad('other failure', gate))
      }),
    ),
    row('clean change', (gate) => (clean[gate].passed ? green(pad('passed', gate)) : red(pad('BLOCKED', gate)))),
  ].join('\n')
}

function describeCall({ file, isUnverified, isReplaceable }: CiCall): string {
  const rest = isUnverified ? '; the drill cannot tell when this CI system runs it' : ' and can fail'
  const hole = isReplaceable ? ' But it takes jidoka from the checkout, so a change can replace its judge.' : ''
  return `As written, ${showPath(file)} runs \`jidoka ci\`${rest}.${hole}`
}

function tailOf({ output }: Outcome): string {
  const lines = printable(stripVTControlCharacters(output).replaceAll('\r', '')).trim().split('\n')
  return `  ${indent(lines.slice(-SHOWN_LINES).join('\n') || '(nothing)', '  ')}`
}
