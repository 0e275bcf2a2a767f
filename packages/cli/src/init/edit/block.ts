import { Unreadable } from '@jidoka/core'

/** The two comment lines around what jidoka adds to a file. */
export interface Markers {
  begin: string
  end: string
}

export const hashMarkers = (label: string): Markers => ({ begin: `# ${label}:begin`, end: `# ${label}:end` })
export const htmlMarkers = (label: string): Markers => ({
  begin: `<!-- ${label}:begin -->`,
  end: `<!-- ${label}:end -->`,
})

export function hasBlock(text: string, markers: Markers): boolean {
  return findBlock(text, markers) !== undefined
}

/** Puts a block at the end of a file that has none, after a blank line. */
export function appendBlock(text: string, markers: Markers, body: string): string {
  if (hasBlock(text, markers)) return text
  const block = wrap(markers, body)
  if (text === '') return `${block}\n`
  return text.endsWith('\n') ? `${text}\n${block}\n` : `${text}\n\n${block}`
}

/** Brings a file's block up to date, or puts one in at `offset`, the start of a line. */
export function setBlock(text: string, markers: Markers, body: string, offset: number): string {
  const found = findBlock(text, markers)
  if (found) return text.slice(0, found.start) + wrap(markers, body) + text.slice(found.end)
  return `${text.slice(0, offset)}${wrap(markers, body)}\n${text.slice(offset)}`
}

/** Undoes `appendBlock` and `setBlock`. */
export function removeBlock(text: string, markers: Markers): string {
  const found = findBlock(text, markers)
  if (found === undefined) return text
  const [before, after] = [text.slice(0, found.start), text.slice(found.end)]
  if (after === '') return before.replace(/\n\n$/, '')
  return (/^\n(?:\n|$)/.test(after) ? before.replace(/\n\n$/, '\n') : before) + after.slice(1)
}

function wrap({ begin, end }: Markers, body: string): string {
  return `${begin}\n${body}\n${end}`
}

function findBlock(text: string, { begin, end }: Markers): { start: number; end: number } | undefined {
  const lines = `\n${text}\n`
  const start = lines.indexOf(`\n${begin}\n`)
  if (start < 0) return undefined
  const last = lines.indexOf(`\n${end}\n`, start)
  if (last < 0) throw new Unreadable(`the line "${begin}" has no "${end}" after it`)
  return { start, end: last + end.length }
}
