import { Unreadable } from '@jidoka/core'

/** The two comment lines around what jidoka adds to a file. */
export interface Markers {
  begin: string
  end: string
  /** The lines that jidoka writes between them. Any other is a person's, and stays. Without this, all are jidoka's. */
  own?: readonly (string | RegExp)[]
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
  if (found)
    return text.slice(0, found.start) + wrap(markers, merged(found.body, body, markers)) + text.slice(found.end)
  return `${text.slice(0, offset)}${wrap(markers, body)}\n${text.slice(offset)}`
}

/** Undoes `appendBlock` and `setBlock`. */
export function removeBlock(text: string, markers: Markers): string {
  const found = findBlock(text, markers)
  if (found === undefined) return text
  const [before, after] = [text.slice(0, found.start), text.slice(found.end)]
  const kept = foreignLines(found.body, markers)
  if (kept !== '') return before + kept + after
  if (after === '') return before.replace(/\n\n$/, '')
  return (/^\n(?:\n|$)/.test(after) ? before.replace(/\n\n$/, '\n') : before) + after.slice(1)
}

function foreignLines(body: string, { own }: Markers): string {
  if (own === undefined) return ''
  const lines = own.reduce<string>((rest, line) => (typeof line === 'string' ? rest : rest.replace(line, '')), body)
  const foreign = lines.split('\n').filter((line) => line === '' || !own.includes(line))
  return foreign.slice(Math.max(0, foreign.findIndex(Boolean)), foreign.findLastIndex(Boolean) + 1).join('\n')
}

/** The new body, with each line that a person added to the old one after the line that it followed. */
function merged(old: string, body: string, markers: Markers): string {
  const lines = body.split('\n')
  let at = 0
  for (const line of old.split('\n')) {
    const index = lines.indexOf(line, at)
    if (index >= 0 && (line !== '' || index === at)) at = index + 1
    else if (foreignLines(line, markers) !== '') lines.splice(at++, 0, line)
  }
  return lines.join('\n')
}

function wrap({ begin, end }: Markers, body: string): string {
  return `${begin}\n${body}\n${end}`
}

function findBlock(text: string, { begin, end }: Markers): { start: number; end: number; body: string } | undefined {
  const lines = `\n${text}\n`
  const start = lines.indexOf(`\n${begin}\n`)
  if (start < 0) return undefined
  const last = lines.indexOf(`\n${end}\n`, start)
  if (last < 0) throw new Unreadable(`the line "${begin}" has no "${end}" after it`)
  return { start, end: last + end.length, body: lines.slice(start + begin.length + 2, last) }
}
