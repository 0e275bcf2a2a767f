import type { Command } from './command.js'

export function overview(commands: readonly Command[]): string {
  return `jidoka stops slop in a change and says how to repair it.

Usage: jidoka COMMAND [FLAGS]

${table(commands.map(({ name, summary }) => [name, summary]))}

${table([
  ['--help', 'Show this, or after a command its flags'],
  ['--version', 'Show the version'],
])}

Exit 0: no error. Exit 1: at least one error. Exit 2: could not judge.
`
}

export function helpFor({ name, operands, summary, details, flags }: Command): string {
  const rows = Object.entries(flags).map(([flag, { value, description }]): Row => [
    value ? `--${flag} ${value}` : `--${flag}`,
    description,
  ])
  const usage = ['Usage: jidoka', name, rows.length > 0 && '[FLAGS]', operands].filter(Boolean).join(' ')
  return `${[`${summary}.`, usage, details, table(rows)].filter(Boolean).join('\n\n')}\n`
}

type Row = readonly [string, string]

export function table(rows: readonly Row[]): string {
  const width = Math.max(0, ...rows.map(([left]) => left.length))
  return rows.map(([left, right]) => `  ${left.padEnd(width)}  ${right}`).join('\n')
}
