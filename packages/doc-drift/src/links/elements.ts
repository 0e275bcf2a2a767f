import { scanHtml } from '@jidoka/syntax/markdown'
import type { Nodes } from 'mdast'
import { type Range, rangeOf } from '../docs/place.js'

/** An opening tag of HTML or JSX, with the attributes that are plain text. */
export interface Element extends Range {
  name: string
  attributes: Readonly<Record<string, string>>
}

/** The nodes that can hold one. */
export const ELEMENT_TYPES = ['html', 'mdxJsxFlowElement', 'mdxJsxTextElement'] as const

/** The tags in a node that may link or be linked to. */
export function elementsOf(node: Nodes, text: string): Element[] {
  if (node.type === 'html') {
    if (!/\b(?:href|src|srcset|poster|id|name)\s*=/i.test(node.value)) return []
    // The source, unlike the node's value, still has the marks of the quotes around it, so that offsets hold.
    const { start, end } = rangeOf(node)
    const source = text.slice(start, end).replace(/\n[ \t]*>[> \t]*/g, blankIf(!text.startsWith(node.value, start)))
    return scanHtml(source).tags.map((tag) => ({ ...tag, start: start + tag.start, end: start + tag.end }))
  }
  if (node.type !== 'mdxJsxFlowElement' && node.type !== 'mdxJsxTextElement') return []
  const attributes: Record<string, string> = {}
  for (const attribute of node.attributes) {
    if ('name' in attribute && typeof attribute.value === 'string') attributes[attribute.name] = attribute.value
  }
  return [{ name: node.name ?? '', attributes, ...rangeOf(node) }]
}

function blankIf(isNested: boolean): (marks: string) => string {
  return (marks) => (isNested ? marks.replaceAll('>', ' ') : marks)
}
