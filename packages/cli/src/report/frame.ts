import { count, printable, type Problem, type Span } from '@jidoka/core'
import type { Colors } from '../terminal.js'

const MAX_COLUMNS = 110
const MAX_REMOVED = 6
const WIDE = /[\u1100-\u115f\u2e80-\ua4cf\uac00-\ud7a3\uf900-\ufaff\uff00-\uff60]/g

/** The line of a finding with its span underlined, below the line before it. Empty for a finding on a whole file. */
export function codeFrame(
  lines: readonly string[],
  { line, column, endLine, endColumn }: Span,
  colors: Colors,
): string[] {
  const text = lines[line - 1]
  if (text === undefined || (line === 1 && endLine === 1 && endColumn === 1)) return []
  const from = column > MAX_COLUMNS - 30 && text.length > MAX_COLUMNS ? column - 31 : 0
  const visible = (source: string, start = from, end = from + MAX_COLUMNS): string =>
    printable(source.slice(start, Math.min(end, from + MAX_COLUMNS))).replaceAll('\t', '  ')
  const gutter = (label: number | ''): string => colors.dim(`${String(label).padStart(String(line).length)} │ `)

  const isPoint = endLine === line && endColumn <= column
  const start = isPoint && column === 1 ? Math.max(0, text.search(/\S/)) : column - 1
  const end = endLine > line || (isPoint && column === 1) ? text.length : endColumn - 1
  const underline =
    ' '.repeat(widthOf(visible(text, from, start))) +
    colors.red('^'.repeat(Math.max(1, widthOf(visible(text, start, end)))))
  const previous = lines[line - 2]
  return [
    ...(previous?.trim() && from === 0 ? [gutter(line - 1) + colors.dim(visible(previous))] : []),
    gutter(line) + visible(text),
    gutter('') + underline,
  ]
}

/** Lines that are gone, numbered as they were. */
export function removedFrame({ line, lines }: NonNullable<Problem['removed']>, colors: Colors): string[] {
  const shown = lines.slice(0, MAX_REMOVED)
  const gutter = (label: number | ''): string =>
    colors.dim(`${String(label).padStart(String(line + shown.length).length)} `)
  const rows = shown.map(
    (text, at) => gutter(line + at) + colors.red(`- ${printable(text.slice(0, MAX_COLUMNS)).replaceAll('\t', '  ')}`),
  )
  const left = lines.length - shown.length
  return left > 0 ? [...rows, gutter('') + colors.dim(`… and ${count(left, 'more line')}`)] : rows
}

function widthOf(text: string): number {
  return text.length + (text.match(WIDE)?.length ?? 0)
}
