import { createRequire } from 'node:module'
import { extensionOf, Unreadable } from '@jidoka/core'
import type { Root } from 'mdast'
import type * as Satteri from 'satteri'
import { fitsStackUnread } from '../javascript/stack.js'
import { sharingLastParse } from '../last-parse.js'
import { matchesMoreThan, requireCode, trialParse } from '../trial-parse.js'

const require = createRequire(import.meta.url)

const EXTENSIONS = new Set(['.md', '.markdown', '.mdown', '.mkd', '.mdx'])
const OPTIONS = { features: { gfm: true, frontmatter: true } }
const MAX_NESTING = 500
/** Each quote or list marker at the start of a line opens a container, and the parser's time is quadratic in them. */
const TOO_NESTED = new RegExp(String.raw`^[ \t]*(?:>[ \t]*|(?:[-+*]|\d{1,9}[.)])[ \t]+){${MAX_NESTING}}`, 'm')

export function isMarkdown(path: string): boolean {
  return EXTENSIONS.has(extensionOf(path))
}

/** GitHub Flavored Markdown or MDX, with front matter, as mdast. Do not mutate the tree: it is shared. */
export const parseMarkdown = sharingLastParse(({ text, extension }): Root => {
  if (TOO_NESTED.test(text)) throw new Unreadable(`nested more than ${MAX_NESTING} levels deep`)
  if (mayOverwhelmParser(text, extension)) {
    const call = (name: string): string => `satteri.${name}(text, ${JSON.stringify(OPTIONS)})`
    const asMarkdown = call('markdownToMdast')
    const code = extension === '.mdx' ? `try { ${call('mdxToMdast')} } catch { ${asMarkdown} }` : asMarkdown
    trialParse(text, `const satteri = ${requireCode(require.resolve('satteri'))}; ${code}`)
  }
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

/** The tree takes up to 500 bytes for a character, and pairing emphasis, tags or quotes can take quadratic time. */
function mayOverwhelmParser(text: string, extension: string): boolean {
  if (text.length > 1_000_000 || matchesMoreThan(20_000, /[*_~<>]/g, text)) return true
  // MDX has its JavaScript parsed by recursion, and again at each brace or blank line that could end it.
  return extension === '.mdx' && (!fitsStackUnread(text) || matchesMoreThan(1000, /\}|\n\n/g, text))
}
