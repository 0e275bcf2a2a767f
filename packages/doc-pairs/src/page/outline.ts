import { hash } from 'node:crypto'
import { count, defineFacts, excerpt, type SourceFile } from '@jidoka/core'
import { nodesOfType, parseMarkdown, plainText, spanOf, withoutExtensions } from '@jidoka/syntax/markdown'
import type { Definition, Link, Nodes, Root } from 'mdast'

export type Range = [start: number, end: number]

/** A root-level heading and what follows it up to the next. The first section is what precedes them all. */
export interface Section {
  title: string
  /** 0 for the first section. */
  depth: number
  line: number
  endLine: number
  start: number
  end: number
  /** The blocks that its hash covers. */
  blocks: Range[]
}

/** Something that every language must have alike. */
export interface Part {
  /** Equal for equal parts. For a code block it is a hash; for the others it is fit to show. */
  value: string
  line: number
}

export interface CodeBlock extends Part {
  range: Range
  firstLine: string
}

export interface Outline {
  sections: Section[]
  /** Where links that may lead to a document have their destinations. */
  destinations: Range[]
  code: CodeBlock[]
  tables: Part[]
  lists: Part[]
  links: Part[]
  images: Part[]
}

const REGION_MARKER = /^<!-- (BEGIN|END) GENERATED \S+(?: [^>\n]*)? -->$/gm
const MAY_BE_A_DOCUMENT = /^(?![a-z][a-z\d+.-]*:|\/)[^?#]*\.(?:mdx?|markdown|mdown|mkd)(?:[?#]|$)/i

export const outlineOf = defineFacts({ name: 'pairs/outline', version: 1, extract: readOutline })

export function readOutline(file: SourceFile): Outline {
  const tree = parseMarkdown(file)
  const outline: Outline = {
    sections: sectionsOf(tree, file.text),
    destinations: [],
    code: [],
    tables: [],
    lists: [],
    links: [],
    images: [],
  }
  const definitions = new Map<string, Definition>()
  for (const node of nodesOfType(tree, 'definition').toReversed()) definitions.set(node.identifier, node)
  for (const node of nodesOfType(tree, 'table', 'list')) addBlock(outline, node)
  for (const node of nodesOfType(parseMarkdown(withoutExtensions(file)), 'code')) addBlock(outline, node)

  const targets = new Set<Link | Definition>()
  for (const node of nodesOfType(tree, 'link', 'linkReference', 'image', 'imageReference')) {
    const target = 'identifier' in node ? definitions.get(node.identifier ?? '') : node
    if (!target || !('url' in target)) continue
    const isLink = node.type.startsWith('link')
    outline[isLink ? 'links' : 'images'].push({ value: target.url, line: spanOf(node).line })
    if (isLink && target.type !== 'image' && MAY_BE_A_DOCUMENT.test(target.url)) targets.add(target)
  }
  outline.destinations = [...targets].flatMap((target) => destinationOf(target, file.text)).sort((a, b) => a[0] - b[0])
  return outline
}

function addBlock({ code, tables, lists }: Outline, node: Nodes): void {
  if (node.type === 'code') {
    const value = hash('sha1', `${node.lang ?? ''} ${node.meta ?? ''}\n${node.value}`, 'base64')
    const firstLine = excerpt(node.value.trimStart().split('\n', 1)[0] ?? '', 40)
    code.push({ value, line: spanOf(node).line, range: rangeOf(node), firstLine })
  } else if (node.type === 'table') {
    const [rows, columns] = [node.children.length - 1, node.children[0]?.children.length ?? 0]
    tables.push({ value: `${count(rows, 'row')} and ${count(columns, 'column')}`, line: spanOf(node).line })
  } else if (node.type === 'list') {
    const from = (node.start ?? 1) === 1 ? '' : ` from ${node.start}`
    const value = count(node.children.length, node.ordered ? 'numbered item' : 'bullet') + from
    lists.push({ value, line: spanOf(node).line })
  }
}

function sectionsOf(tree: Root, text: string): Section[] {
  const regions = text.includes(' GENERATED ') ? generatedRegions(text) : []
  let section: Section = { title: '', depth: 0, line: 1, endLine: 1, start: 0, end: 0, blocks: [] }
  const sections = [section]
  for (const node of tree.children) {
    const [start, end] = rangeOf(node)
    const { line, endLine } = spanOf(node)
    if (node.type === 'heading') {
      section = { title: plainText(node), depth: node.depth, line, endLine, start, end, blocks: [] }
      sections.push(section)
    }
    section.end = end
    section.endLine = endLine
    const isGenerated = regions.some(([from, to]) => start >= from && end <= to)
    if (node.type !== 'code' && !isGenerated) section.blocks.push([start, end])
  }
  return sections
}

/** What lies between each pair of marker lines. A region that is never closed is none. */
function generatedRegions(text: string): Range[] {
  const regions: Range[] = []
  let start: number | undefined
  for (const { 0: line, 1: kind, index } of text.matchAll(REGION_MARKER)) {
    if (kind === 'END' && start !== undefined) regions.push([start, index])
    start = kind === 'BEGIN' ? (start ?? index + line.length) : undefined
  }
  return regions
}

/** The tree has no position for a destination, so it is found after the link's text or the definition's label. */
function destinationOf(node: Link | Definition, text: string): Range[] {
  const [start, end] = rangeOf(node)
  const lastChild = node.type === 'link' ? node.children.at(-1) : undefined
  const from = lastChild ? rangeOf(lastChild)[1] : start
  const match = /\][(:]\s*(?:<([^<>\n]*)>|(\S+))/d.exec(text.slice(from, node.type === 'link' ? end - 1 : end))
  const found = match?.indices?.[1] ?? match?.indices?.[2]
  return found ? [[from + found[0], from + found[1]]] : []
}

export function rangeOf({ position }: Nodes): Range {
  return [position?.start.offset ?? 0, position?.end.offset ?? 0]
}
