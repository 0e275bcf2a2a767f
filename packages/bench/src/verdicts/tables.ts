import { readFileSync, writeFileSync } from 'node:fs'

const FOLDER = new URL('../../verdicts/', import.meta.url)

/** `subject` is what the label speaks of: `tests`, `config`, or `any` for an ordinary commit. */
export const COMMIT_COLUMNS = ['repository', 'commit', 'split', 'label', 'kind', 'subject'] as const
export const FINDING_COLUMNS = ['repository', 'commit', 'outcome', 'rule', 'fingerprint', 'file'] as const

export type Commit = Record<(typeof COMMIT_COLUMNS)[number], string>
/** `outcome` is `error`, `required`, `advised` or `warning`; `refused` stands for a run that could not judge. */
export type Finding = Record<(typeof FINDING_COLUMNS)[number], string>

export function readTable<Column extends string>(name: string, columns: readonly Column[]): Record<Column, string>[] {
  const [, ...lines] = readFileSync(new URL(name, FOLDER), 'utf8').trimEnd().split(/\r?\n/)
  const cellsOf = (line: string): [Column, string][] => columns.map((key, at) => [key, line.split('\t')[at] ?? ''])
  return lines.map((line) => Object.fromEntries(cellsOf(line)) as Record<Column, string>)
}

export const lineOf = (finding: Finding): string => FINDING_COLUMNS.map((column) => finding[column]).join('\t')

export function writeFindings(findings: readonly Finding[]): void {
  const lines = [FINDING_COLUMNS.join('\t'), ...[...new Set(findings.map(lineOf))].sort()]
  writeFileSync(new URL('findings.tsv', FOLDER), `${lines.join('\n')}\n`)
}
