import { defineFacts, type SourceFile } from '@jidoka/core'
import { nodesOfType, parseMarkdown, plainText, scanHtml } from '@jidoka/syntax/markdown'
import { rangeOf } from '../docs/place.js'
import { ELEMENT_TYPES, elementsOf } from './elements.js'

/** What a link can point at in a doc. */
export interface Outline {
  /** Their visible text, which each renderer turns into anchors in its own way. */
  headings: string[]
  /** From HTML, which every renderer keeps. */
  ids: string[]
  /** From `{#id}` and the like, which only a docs site reads. A `*` stands for any text. */
  siteIds: string[]
}

const HTML_HEADING = /<h([1-6])\b[^>]{0,500}>([^]{0,1000}?)<\/h\1>/gi
const SITE_ID =
  /(?:\{(?::|\/\*)? *(?:[^\s{}#]{1,80} +){0,8}(?:#|id=["']?)|\[#|^\((?=[\w.-]+\)=$))([^\s{}()[\]*"']{1,200})/gm
const SITE_ID_OPENING = /\{[^{}\n]{0,200}(?:#|id=)|\[#|\)=/

/** As GitHub reads a doc. */
export const outlineOf = defineFacts({ name: 'drift/outline', version: 2, extract: readOutline })

export function readOutline(file: SourceFile): Outline {
  const outline: Outline = { headings: [], ids: [], siteIds: [] }
  const mayHaveSiteIds = SITE_ID_OPENING.test(file.text)
  const prose = mayHaveSiteIds ? (['paragraph', 'tableCell'] as const) : []
  for (const node of nodesOfType(parseMarkdown(file), 'heading', ...ELEMENT_TYPES, ...prose)) {
    if (node.type === 'heading') outline.headings.push(plainText(node))
    if (node.type === 'html') {
      for (const [, , inner = ''] of node.value.matchAll(HTML_HEADING))
        outline.headings.push(scanHtml(inner).prose.trim())
    } else if (mayHaveSiteIds && !node.type.startsWith('mdx')) {
      const { start, end } = rangeOf(node)
      for (const [, id = ''] of file.text.slice(start, end).matchAll(SITE_ID)) outline.siteIds.push(id)
    }
    for (const { attributes } of elementsOf(node, file.text))
      outline.ids.push(...[attributes.id, attributes.name].filter((id) => id !== undefined))
  }
  return outline
}
