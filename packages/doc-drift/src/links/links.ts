import { defineFacts, type SourceFile } from '@jidoka/core'
import { nodesOfType, parseMarkdown } from '@jidoka/syntax/markdown'
import type { Nodes } from 'mdast'
import { type Range, rangeOf } from '../docs/place.js'
import { ELEMENT_TYPES, elementsOf } from './elements.js'
import { formulaFinder } from './masks.js'
import { normalizeLabel, type Reference, undefinedReferences } from './references.js'

/** The range is that of the address if it stands in the text as it is, and of the whole link otherwise. */
export interface Link extends Range {
  url: string
  /** The name of the site's directive that holds it. */
  directive?: string
  /** A link to a file, or to a route below the base; the text or the code of a file; or a component or template, which a package may supply. */
  role?: 'link' | 'route' | 'text' | 'code' | 'component'
}

export interface Links {
  /** Those that point into the repository. */
  links: Link[]
  /** The labels that the doc defines. */
  labels: string[]
  /** Bracketed text that would be a link if its label were defined. */
  references: Reference[]
}

const EXTERNAL = /^(?:[a-z][a-z\d+.-]*:|\/\/)/i
const PLACEHOLDER = /[{}<>*|]|\$[A-Z_(]|^%\w+%|^@[A-Z_]+@|…|(?:^|\/)\.{3}(?:\/|$)/
const LINKING_TAGS = new Set([
  'a',
  'area',
  'img',
  'source',
  'video',
  'audio',
  'track',
  'iframe',
  'embed',
  'Link',
  'LinkCard',
  'LinkButton',
])

/** As GitHub reads a doc. */
export const linksOf = defineFacts({ name: 'drift/links', version: 2, extract: (file) => readLinks(file, false) })

export function readLinks(file: SourceFile, withTex: boolean): Links {
  const [tree, { text }] = [parseMarkdown(file), file]
  const isInFormula = formulaFinder(text, withTex)
  const isProse = ({ start }: Range): boolean => !isInFormula(start)
  // The parser leaves a reference without a definition as text, and most docs have no bracket left there.
  const mayLackDefinitions = nodesOfType(tree, 'text').some(({ value }) => value.includes(']'))
  const prose = mayLackDefinitions ? nodesOfType(tree, 'paragraph', 'heading', 'tableCell') : []
  return {
    links: nodesOfType(tree, 'link', 'image', 'definition', ...ELEMENT_TYPES)
      .flatMap((node) => linksIn(node, text))
      .filter((link) => isLocal(link.url) && isProse(link))
      .map((link) => narrowed(link, text)),
    labels: nodesOfType(tree, 'definition').map(({ identifier }) => normalizeLabel(identifier)),
    references: prose.flatMap((block) => undefinedReferences(block, text)).filter(isProse),
  }
}

function linksIn(node: Nodes, text: string): Link[] {
  if (node.type === 'link' || node.type === 'image') return [{ url: node.url, ...rangeOf(node) }]
  if (node.type === 'definition') return isComment(node.identifier) ? [] : [{ url: node.url, ...rangeOf(node) }]
  return elementsOf(node, text)
    .filter(({ name }) => LINKING_TAGS.has(name))
    .flatMap(({ attributes: { href, to, src, poster, srcset }, start, end }) => {
      const candidates = srcset?.includes(':') ? [] : (srcset?.split(',') ?? [])
      return [href, to, src, poster, ...candidates.map((candidate) => candidate.trim().split(/\s/)[0])]
        .filter((url) => url !== undefined)
        .map((url) => ({ url: url.trim(), start, end }))
    })
}

/** `[//]: words` and `[comment]: words` are the usual ways to write a comment without HTML. */
function isComment(label: string): boolean {
  return label === '//' || label === 'comment' || label.startsWith('_metadata_')
}

export function isLocal(url: string): boolean {
  return url !== '' && !EXTERNAL.test(url) && !PLACEHOLDER.test(url)
}

function narrowed(link: Link, text: string): Link {
  const source = text.slice(link.start, link.end)
  // The same words may stand in the link's text or title, but only the address follows one of these.
  const openers = source.startsWith('<') ? ['="', "='", '=', ', '] : ['](', '](<', ']: ', ']: <', ']:']
  for (const opener of openers) {
    const at = source.startsWith('<') ? source.indexOf(opener + link.url) : source.lastIndexOf(opener + link.url)
    const start = link.start + at + opener.length
    if (at !== -1) return { url: link.url, start, end: start + link.url.length }
  }
  return link
}
