import { extensionOf } from '@jidoka/core'
import { parseMarkdown, spanOf, walkMarkdown } from '@jidoka/syntax/markdown'
import type { Nodes } from 'mdast'
import type { Part } from './outline.js'
import type { Page } from './page.js'

/** The text of a page outside code and addresses, in pieces. */
export function proseOf({ text, path }: Page): Part[] {
  const pieces: Part[] = []
  walkMarkdown(parseMarkdown({ text, extension: extensionOf(path) }), (node) => {
    if (node.type === 'text') pieces.push({ value: node.value, line: spanOf(node).line })
    return !showsItsAddress(node)
  })
  return pieces
}

export function showsItsAddress(node: Nodes): boolean {
  const [label] = node.type === 'link' ? node.children : []
  return node.type === 'link' && label?.type === 'text' && label.value.includes('.') && node.url.endsWith(label.value)
}

/** The line of an offset in a piece. */
export function lineIn({ value, line }: Part, offset: number): number {
  for (let at = value.indexOf('\n'); at !== -1 && at < offset; at = value.indexOf('\n', at + 1)) line += 1
  return line
}
