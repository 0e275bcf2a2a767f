import { oncePer, type Span } from '@jidoka/core'
import type { Nodes, Root } from 'mdast'

/** Visits nodes in document order, without recursion. Returning false skips a node's children. */
export function walkMarkdown(root: Nodes, visit: (node: Nodes) => unknown): void {
  for (let pending: Nodes[] = [root], node; (node = pending.pop());) {
    if (visit(node) === false || !('children' in node)) continue
    for (let index = node.children.length - 1; index >= 0; index -= 1) pending.push(node.children[index] as Nodes)
  }
}

type OfType<Type> = Extract<Nodes, { type: Type }>

const indexOf = oncePer((root: Root) => {
  const byType = new Map<string, Nodes[]>()
  walkMarkdown(root, (node) => {
    const alike = byType.get(node.type)
    if (alike) alike.push(node)
    else byType.set(node.type, [node])
  })
  return byType
})

/** The nodes of some types, in document order. All who ask this of a tree share one walk. */
export function nodesOfType<Type extends Nodes['type']>(root: Root, ...types: Type[]): readonly OfType<Type>[] {
  const lists = types.map((type) => indexOf(root).get(type)).filter((list) => list !== undefined) as OfType<Type>[][]
  if (lists.length < 2) return lists[0] ?? []
  const [startOf, endOf] = [
    ({ position }: Nodes) => position?.start.offset ?? 0,
    ({ position }: Nodes) => position?.end.offset ?? 0,
  ]
  return ([] as OfType<Type>[]).concat(...lists).sort((a, b) => startOf(a) - startOf(b) || endOf(b) - endOf(a))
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
