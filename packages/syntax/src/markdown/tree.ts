import type { Span } from '@jidoka/core'
import type { Nodes } from 'mdast'

/** Visits nodes in document order, without recursion. Returning false skips a node's children. */
export function walkMarkdown(root: Nodes, visit: (node: Nodes) => unknown): void {
  for (let pending: Nodes[] = [root], node; (node = pending.pop());) {
    if (visit(node) === false || !('children' in node)) continue
    for (let index = node.children.length - 1; index >= 0; index -= 1) pending.push(node.children[index] as Nodes)
  }
}

/** The text that a reader sees in a node, without images and HTML tags. */
export function plainText(root: Nodes): string {
  let text = ''
  walkMarkdown(root, (node) => {
    if (node.type === 'text' || node.type === 'inlineCode') text += node.value
    else if (node.type === 'break') text += '\n'
  })
  return text
}

export function spanOf({ position }: Nodes): Span {
  const { start, end } = position ?? { start: { line: 1, column: 1 }, end: { line: 1, column: 1 } }
  return { line: start.line, column: start.column, endLine: end.line, endColumn: end.column }
}
