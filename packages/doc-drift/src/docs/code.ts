import { oncePer, type SourceFile } from '@jidoka/core'
import { nodesOfType, parseMarkdown, withoutExtensions } from '@jidoka/syntax/markdown'
import type { Root } from 'mdast'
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

const inlineCodeOf = oncePer((tree: Root) => {
  const spans: InlineCode[] = []
  let [linkEnd, struckEnd] = [0, 0]
  for (const node of nodesOfType(tree, 'delete', 'link', 'linkReference', 'inlineCode')) {
    const { start, end } = rangeOf(node)
    if (start < struckEnd) continue
    if (node.type === 'delete') struckEnd = end
    else if (node.type !== 'inlineCode') linkEnd = end
    else {
      const ticks = Math.floor((end - start - node.value.length) / 2)
      spans.push({ text: node.value, start: start + ticks, end: end - ticks, isLinkText: start < linkEnd })
    }
  }
  return spans
})

/** A doc's inline code, but for what is struck through. */
export function inlineCodeIn(file: SourceFile): readonly InlineCode[] {
  return inlineCodeOf(parseMarkdown(withoutExtensions(file)))
}

export function fencesIn(file: SourceFile): Fence[] {
  const { text } = file
  return nodesOfType(parseMarkdown(withoutExtensions(file)), 'code').flatMap((node) => {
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
