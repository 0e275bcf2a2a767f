import { defineFacts, type Snapshot } from '@jidoka/core'
import { isMarkdown, parseMarkdown, plainText, scanHtml, walkMarkdown } from '@jidoka/syntax/markdown'
import type { Nodes } from 'mdast'
import { countWords } from './count.js'

/** A heading and what follows it up to the next one, of any depth. */
export interface Section {
  /** Empty for what precedes the first heading. */
  title: string
  line: number
  words: number
}

export const sectionsOf = defineFacts({
  name: 'budget/sections',
  version: 1,
  extract(file): Section[] {
    let section: Section = { title: '', line: 1, words: 0 }
    const sections = [section]
    for (const block of parseMarkdown(file).children) {
      if (block.type === 'heading') {
        section = { title: plainText(block), line: block.position?.start.line ?? 1, words: 0 }
        sections.push(section)
      }
      section.words += countWords(visibleProse(block))
    }
    return sections
  },
})

export function sectionsIn(snapshot: Snapshot, file: string | undefined): readonly Section[] {
  return (file !== undefined && isMarkdown(file) && snapshot.facts(sectionsOf, file)) || []
}

export function wordsIn(sections: readonly Section[]): number {
  return sections.reduce((sum, section) => sum + section.words, 0)
}

const INLINE = new Set(['emphasis', 'strong', 'delete', 'link', 'linkReference'])

export function visibleProse(block: Nodes): string {
  let prose = ''
  walkMarkdown(block, (node) => {
    if (node.type === 'text' || node.type === 'inlineCode') prose += node.value
    else if (node.type === 'html') prose += scanHtml(node.value).prose
    else if (!INLINE.has(node.type)) prose += ' '
    return !isBareAddress(node)
  })
  return prose
}

/** `<name@example.com>` and `www.example.com` show their address as their text. */
function isBareAddress(node: Nodes): boolean {
  return (
    node.type === 'link' &&
    [node.url, node.url.replace(/^(?:mailto:|http:\/\/)/, '')].includes(plainText(node)) &&
    node.url.includes(':')
  )
}
