import { walkMarkdown } from '@jidoka/syntax/markdown'
import type { Nodes } from 'mdast'
import { type Range, rangeOf } from '../docs/place.js'

export interface Reference extends Range {
  label: string
  /** It may as well be plain text, as `[optional]` or `[0][1]` is. */
  ambiguous?: true
}

const BRACKETS = /(?<![\w\\\])])\[([^[\]]{1,200})\](?:\[([^[\]]{0,100})\])?/g
/** An index, a character class, a citation, a tag in capitals, a footnote or a path that rustdoc resolves. */
const NOT_A_NAME = /^(?:\d+|(?:\w-\w)+\W*|[A-Z]+|["'].*|[-^\\].*|\W+)$/

export function normalizeLabel(label: string): string {
  return label.trim().replace(/\s+/g, ' ').toLowerCase()
}

/** As in `[Step 1][Step 2]`. */
function isSeries(first: string, second: string): boolean {
  return (
    first !== second && first.replace(/\d+/, '') === second.replace(/\d+/, '') && /\d/.test(first) && /\d/.test(second)
  )
}

/** They are looked for in the source of a block of prose, which tells an escaped bracket from a plain one. */
export function undefinedReferences(block: Nodes, text: string): Reference[] {
  const { start, end } = rangeOf(block)
  const matches = [...text.slice(start, end).matchAll(BRACKETS)].filter(
    (match) => text[start + match.index + match[0].length] !== '(',
  )
  if (matches.length === 0) return []

  const prose = new Set<number>()
  walkMarkdown(block, (node) => {
    if (node.type !== 'text' || !/[[\]]/.test(node.value)) return
    const range = rangeOf(node)
    for (const { index } of text.slice(range.start, range.end).matchAll(/(?<!\\)[[\]]/g)) prose.add(range.start + index)
  })
  return matches.flatMap(({ 0: whole, 1: words = '', 2: label, index }) => {
    const range = { start: start + index, end: start + index + whole.length }
    if (!prose.has(range.start) || !prose.has(range.end - 1)) return []
    const ambiguous =
      label === undefined ||
      text[range.end] === '[' ||
      isSeries(words, label) ||
      (NOT_A_NAME.test(words) && (label === '' || NOT_A_NAME.test(label))) ||
      /^\^|^["']|::/.test(label || words)
    return { label: normalizeLabel(label || words), ...range, ...(ambiguous && { ambiguous }) }
  })
}
