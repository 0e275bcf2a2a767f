import { defineFacts, excerpt } from '@jidoka/core'
import { parseMarkdown, plainText, spanOf, walkMarkdown } from '@jidoka/syntax/markdown'
import type { Nodes, Paragraph } from 'mdast'
import { findNarration, mayNarrate, type Voice } from './narration-phrases.js'

export interface Narration {
  voice: Voice
  line: number
  /** From the telling phrase to the end of its sentence. */
  sentence: string
}

const QUOTED =
  /"[^"]{1,600}"|“[^“”]{1,600}”|「[^「」]{1,600}」|『[^『』]{1,600}』|(?<!\w)['‘](?:[^'‘’]|\b['’]\b){1,200}['’](?!\w)/g
/** An exclamation such as "Sure!" says too little by itself. */
const SENTENCE_END = /(?<=[^]{12})(?:[.!?](?!\S)|[。！？])|$/
/** A turn in a dialogue that the document shows, or a sample of how to write. */
const SPOKEN =
  /^\W{0,4}(?:user|human|you|assistant|agent|ai|model|claude|bot|q|question|prompt|bad|good|example|用户|助手|问)\s?[:：]/i
/** Under such a heading, "I" is the reader. */
const READERS_VOICE = /\bfaqs?\b|frequently asked|troubleshoot|example (?:prompt|conversation|dialog)|常见问题/i

export const narrationOf = defineFacts({
  name: 'budget/narration',
  version: 1,
  extract(file): Narration[] {
    const found: Narration[] = []
    let quietBelow = Infinity
    walkMarkdown(parseMarkdown(file), (node) => {
      if (node.type === 'heading' && node.depth <= quietBelow)
        quietBelow = READERS_VOICE.test(plainText(node)) ? node.depth : Infinity
      if (node.type === 'paragraph' && quietBelow === Infinity) found.push(...narrationIn(node))
      return mayHoldOwnWords(node)
    })
    return found
  },
})

function mayHoldOwnWords(node: Nodes): boolean {
  // A ticked box speaks for whoever fills in the form.
  if (node.type === 'listItem') return typeof node.checked !== 'boolean'
  return !['blockquote', 'table', 'heading', 'paragraph'].includes(node.type)
}

function narrationIn(paragraph: Paragraph): Narration[] {
  let own = ''
  walkMarkdown(paragraph, (node) => {
    if (node.type === 'text') own += node.value
    else if (node.type === 'break') own += '\n'
    else if (node.type === 'inlineCode') own += `"${node.value.replaceAll('"', "'")}"`
  })
  if (!mayNarrate(own) || SPOKEN.test(own)) return []
  const prose = own.replace(QUOTED, (quote) => '_'.repeat(quote.length))
  const hit = findNarration(prose.replaceAll('\n', ' ').replaceAll('’', "'"))
  if (hit === undefined) return []
  const length = prose.slice(hit.index).search(SENTENCE_END) + 1
  const line = spanOf(paragraph).line + own.slice(0, hit.index).split('\n').length - 1
  return [{ voice: hit.voice, line, sentence: excerpt(own.slice(hit.index, hit.index + length), 80) }]
}
