import { printable, type Span } from '@jidoka/core'
import type { Colors } from '../terminal.js'

const MAX_COLUMNS = 110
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

function widthOf(text: string): number {
  return text.length + (text.match(WIDE)?.length ?? 0)
}
