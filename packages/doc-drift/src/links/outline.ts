import { defineFacts } from '@jidoka/core'
import { nodesOfType, parseMarkdown, plainText, scanHtml } from '@jidoka/syntax/markdown'
import { rangeOf } from '../docs/place.js'
import { ELEMENT_TYPES, elementsOf } from './elements.js'

/** What a link can point at in a doc. */
export interface Outline {
  /** Their visible text, which each renderer turns into anchors in its own way. */
  headings: string[]
  /** From HTML, which every renderer keeps. */
  ids: string[]
  /** From `{#id}` and the like, which only a docs site reads. */
  siteIds: string[]
  /** A docs site puts more into the page, with anchors that we cannot know. */
  includes: boolean
  /** The front matter's say in the page's address. */
  slug?: string
  id?: string
}

const HTML_HEADING = /<h([1-6])\b[^>]{0,500}>([^]{0,1000}?)<\/h\1>/gi
const SITE_ID = /(?:\{(?::|\/\*)? *(?:\.[\w-]+ +)*#|\[#|^\((?=[\w.-]+\)=$))([^\s{}()[\]*]{1,200})/gm
const SITE_ID_OPENING = /\{[:/ .#]|\[#|\)=/
const INCLUDE =
  /^ *(?:::: +[\w]+\.[\w.]+$|-+8<-+|\{[%!] *include|\{!|\{\{ *#include|<!-- *@include|import .{1,200}\.mdx?['"])/m

export const outlineOf = defineFacts({
  name: 'drift/outline',
  version: 1,
  extract(file): Outline {
    const outline: Outline = { headings: [], ids: [], siteIds: [], includes: INCLUDE.test(file.text) }
    const mayHaveSiteIds = SITE_ID_OPENING.test(file.text)
    const paragraphs = mayHaveSiteIds ? (['paragraph'] as const) : []
    for (const node of nodesOfType(parseMarkdown(file), 'heading', 'yaml', ...ELEMENT_TYPES, ...paragraphs)) {
      if (node.type === 'heading') outline.headings.push(plainText(node))
      if (mayHaveSiteIds && (node.type === 'heading' || node.type === 'paragraph')) {
        const { start, end } = rangeOf(node)
        for (const [, id = ''] of file.text.slice(start, end).matchAll(SITE_ID)) outline.siteIds.push(id)
      } else if (node.type === 'html') {
        for (const [, , inner = ''] of node.value.matchAll(HTML_HEADING))
          outline.headings.push(scanHtml(inner).prose.trim())
      } else if (node.type === 'yaml') {
        for (const [, key, value] of node.value.matchAll(/^(slug|id): *["']?([^\s"']+)/gm))
          outline[key === 'id' ? 'id' : 'slug'] = value
      }
      for (const { attributes } of elementsOf(node, file.text))
        outline.ids.push(...[attributes.id, attributes.name].filter((id) => id !== undefined))
    }
    return outline
  },
})
