import { oncePer, type SourceFile } from '@jidoka/core'
import { parseMarkdown, walkMarkdown } from '@jidoka/syntax/markdown'
import type { Code, Nodes, Root } from 'mdast'
import { type Range, rangeOf } from './place.js'

/** The range is that of the text between the backticks. */
export interface InlineCode extends Range {
  text: string
  /** The link's address says what it means, and drift/link judges that. */
  isLinkText: boolean
}

/** The range is that of the lines between the fences, without the last line end. */
export interface Fence extends Range {
  lang: string
  meta: string
  /** Where the opening fence starts. */
  opening: number
  /** What stands in front of each line, inside a list or a quote. */
  margin: string
}

export interface Line extends Range {
  text: string
}

const codeOfTree = oncePer((tree: Root) => {
  const [spans, blocks]: [InlineCode[], Code[]] = [[], []]
  let linkEnd = 0
  walkMarkdown(tree, (node: Nodes) => {
    if (node.type === 'delete') return false
    if (node.type === 'link' || node.type === 'linkReference') linkEnd = rangeOf(node).end
    else if (node.type === 'code') blocks.push(node)
    else if (node.type === 'inlineCode') {
      const { start, end } = rangeOf(node)
      const ticks = Math.floor((end - start - node.value.length) / 2)
      spans.push({ text: node.value, start: start + ticks, end: end - ticks, isLinkText: start < linkEnd })
    }
    return true
  })
  return { spans, blocks }
})

/** A doc's inline code, but for what is struck through. */
export function inlineCodeIn(file: SourceFile): readonly InlineCode[] {
  return codeOfTree(parseMarkdown(file)).spans
}

export function fencesIn(file: SourceFile): Fence[] {
  const { text } = file
  return codeOfTree(parseMarkdown(file)).blocks.flatMap((node) => {
    const { start: opening, end: closing } = rangeOf(node)
    const start = text.indexOf('\n', opening) + 1
    if (!/^(?:```|~~~)/.test(text.slice(opening, opening + 3)) || start === 0 || start > closing) return []
    const lastLine = text.lastIndexOf('\n', closing - 1)
    const end = /^[\s>]*(?:`{3,}|~{3,})\s*$/.test(text.slice(lastLine, closing)) ? lastLine : closing
    const margin = text.slice(text.lastIndexOf('\n', opening) + 1, opening).replace(/[^>\t]/g, ' ')
    return { lang: node.lang ?? '', meta: node.meta ?? '', opening, margin, start, end: Math.max(start, end) }
  })
}

/** The lines of a fence without its margin. */
export function linesOf({ start, end, margin }: Pick<Fence, 'start' | 'end' | 'margin'>, text: string): Line[] {
  let next = start
  return text
    .slice(start, end)
    .split('\n')
    .map((line) => {
      const cut = margin === '' ? 0 : line.slice(0, margin.length).search(margin.includes('>') ? /[^\s>]|$/ : /\S|$/)
      const from = next
      next += line.length + 1
      return { text: line.slice(cut), start: from + cut, end: next - 1 }
    })
}
