import { createRequire } from 'node:module'
import { extensionOf, Unreadable } from '@jidoka/core'
import type { Root } from 'mdast'
import type * as Satteri from 'satteri'
import { sharingLastParse } from '../last-parse.js'

const require = createRequire(import.meta.url)

const EXTENSIONS = new Set(['.md', '.markdown', '.mdown', '.mkd', '.mdx'])
const OPTIONS = { features: { gfm: true, frontmatter: true } }
const MAX_NESTING = 500
/** Each quote or list marker at the start of a line opens a container, and the parser's time is quadratic in them. */
const TOO_NESTED = new RegExp(String.raw`^ *(?:> *|(?:[-+*]|\d{1,9}[.)])[ \t]+){${MAX_NESTING}}`, 'm')

export function isMarkdown(path: string): boolean {
  return EXTENSIONS.has(extensionOf(path))
}

/** GitHub Flavored Markdown or MDX, with front matter, as mdast. Do not mutate the tree: it is shared. */
export const parseMarkdown = sharingLastParse(({ text, extension }): Root => {
  if (TOO_NESTED.test(text)) throw new Unreadable(`nested more than ${MAX_NESTING} levels deep`)
  const { markdownToMdast, mdxToMdast } = require('satteri') as typeof Satteri
  if (extension === '.mdx') {
    try {
      return mdxToMdast(text, OPTIONS)
    } catch {
      // Site generators accept more than MDX does, such as `{#id}` and HTML comments. Markdown is the nearest reading.
    }
  }
  return markdownToMdast(text, OPTIONS) as Root
})
