import { compareText, groupBy, relativePath, withCommas } from '@jidoka/core'
import type { Finding } from '@jidoka/core/engine'
import { showPath, tally } from '../report/summary.js'

export interface Debt {
  name: string
  errors: number
  warnings: number
}

const SHOWN_FOLDERS = 15

export function debtOf(findings: readonly Finding[], root: string): { rules: Debt[]; folders: Debt[] } {
  const by = (nameOf: (finding: Finding) => string): Debt[] =>
    [...groupBy(findings, nameOf)]
      .map(([name, group]) => {
        const errors = group.filter(({ severity }) => severity === 'error').length
        return { name, errors, warnings: group.length - errors }
      })
      .sort((a, b) => b.errors - a.errors || b.warnings - a.warnings || compareText(a.name, b.name))
  return {
    rules: by(({ rule }) => rule),
    folders: by(({ file }) => relativePath(root, file).split('/').slice(0, -1).slice(0, 2).join('/') || '.'),
  }
}

export function debtText(findings: readonly Finding[], root: string): string {
  const { rules, folders } = debtOf(findings, root)
  const row = (errors: string, warnings: string, name: string): string =>
    `${errors.padStart(7)} ${warnings.padStart(9)}  ${name}`
  const table = (title: string, debts: readonly Debt[]): string =>
    [
      row('Errors', 'Warnings', title),
      ...debts.map(({ name, errors, warnings }) => row(withCommas(errors), withCommas(warnings), showPath(name))),
    ].join('\n')
  const more = folders.length > SHOWN_FOLDERS ? `\n${row('', '', `and ${folders.length - SHOWN_FOLDERS} more`)}` : ''
  return `${table('Rule', rules)}\n\n${table('Folder', folders.slice(0, SHOWN_FOLDERS))}${more}\n\n${tally(findings)} in all.\n`
}
