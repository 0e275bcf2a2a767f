import { defineFacts, extensionOf, type Snapshot, type SourceFile } from '@jidoka/core'
import { parseMarkdown, walkMarkdown } from '@jidoka/syntax/markdown'
import type { Nodes } from 'mdast'
import { eachWord, shinglesOf, winnow } from './tokens.js'

/** A document's own prose, word by word. */
export interface Prose {
  words: number[]
  /** The line of each word. */
  lines: number[]
}

/** The least value of the rule's `minWords`, down to which the fingerprints miss nothing. */
export const SHORTEST_PASSAGE = 30
const FINGERPRINT_WORDS = 16

const LICENCE_TEXT =
  /permission is hereby granted|software is provided|copyright notice|licensed under|redistribution and use|free software|general public license|apache-2\.0 license|contributor covenant/i
const GENERATED_REGION = /\b(?:(begin|start)|end|stop)\b/i
const REGION_NAME = /generated|include|snippet|\btoc\b|doctoc|contributors/i

function proseIn(file: SourceFile): Prose {
  const prose: Prose = { words: [], lines: [] }
  let isGenerated = false
  walkMarkdown(parseMarkdown(file), (node) => {
    if (node.type === 'html' && node.value.startsWith('<!--') && REGION_NAME.test(node.value)) {
      const marker = GENERATED_REGION.exec(node.value)
      if (marker) isGenerated = marker[1] !== undefined
    }
    if (node.type !== 'paragraph') return !['blockquote', 'table', 'heading'].includes(node.type)
    if (!isGenerated) addParagraph(prose, node)
    return false
  })
  return prose
}

function addParagraph({ words, lines }: Prose, paragraph: Nodes): void {
  let text = ''
  walkMarkdown(paragraph, (node) => {
    if (node.type === 'text' || node.type === 'inlineCode') text += node.value
    else if (node.type === 'break') text += '\n'
  })
  if (LICENCE_TEXT.test(text)) return
  let [line, lineEnd] = [paragraph.position?.start.line ?? 1, text.indexOf('\n')]
  eachWord(text, (word, end) => {
    for (; lineEnd !== -1 && lineEnd < end; lineEnd = text.indexOf('\n', lineEnd + 1)) line += 1
    words.push(word)
    lines.push(line)
  })
}

export const fingerprintsOf = defineFacts({
  name: 'budget/fingerprints',
  version: 1,
  extract: (file) =>
    winnow(shinglesOf(proseIn(file).words, FINGERPRINT_WORDS), SHORTEST_PASSAGE - FINGERPRINT_WORDS + 1),
})

/** Too large to keep as facts, and needed only for the few documents that may share a passage. */
export function proseOf(snapshot: Snapshot, path: string): Prose {
  const isReadable = snapshot.facts(fingerprintsOf, path) !== undefined
  return isReadable
    ? proseIn({ text: snapshot.text(path) ?? '', extension: extensionOf(path) })
    : { words: [], lines: [] }
}
