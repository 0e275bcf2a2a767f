import type { SourceFile } from '@jidoka/core'
import { rewriteProse } from './prose.js'

/** The first line of an admonition or a tab, whose body is indented like that of a list item. */
const BLOCK_OPENER = /^([ \t]*)(?:!!!|\?\?\?\+?|===[!+]{0,2}) +(?=["\w])/gm
const MDX_COMMENT = /\{\/\*(?:(?!\{\/\*)[^])*?\*\/\}/g

/**
 * Respells, at the same offsets, two extensions that mean the same on every site: the body of an admonition or a tab is
 * prose and not code, and an MDX comment is nothing.
 */
export function withoutExtensions({ text, extension }: SourceFile): SourceFile {
  if (!/!!! |\?\?\?|===[!+ ]|\{\/\*/.test(text)) return { text, extension }
  const listed = rewriteProse(text, BLOCK_OPENER, (all) => all.replace(/\S.*/, '-   ').padEnd(all.length, 'x'))
  return { extension, text: rewriteProse(listed, MDX_COMMENT) }
}
