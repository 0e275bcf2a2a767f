// HTML for a forge's Markdown. Markdown has no meaning inside a line of HTML, but the forges still turn its text into
// mentions, references, links and emoji everywhere except in <code>. No line starts with text, so none is a quick action.
import { printable } from '@jidoka/core'
import { withoutCommands } from '../runner-commands.js'

/** Letters or a short number, with the punctuation of a sentence. No forge gives such a word a meaning. */
const PLAIN_WORD = /^["'(]*(?:\p{L}+(?:['-]\p{L}+)*|\d{1,3}(?:[.,]\d{1,3})*|[),.:;?])["'),.:;?]*$/u

export function code(text: string): string {
  return `<code>${escape(text)}</code>`
}

/** Sentences that may quote the repository. What is in backticks, and each word that is not plain, is shown as code. */
export function prose(text: string): string {
  const guard = (word: string): string => {
    if (PLAIN_WORD.test(word)) return word
    const end = /[,.:;]$/.test(word) ? -1 : word.length
    return code(word.slice(0, end)) + word.slice(end)
  }
  return printable(text.trim())
    .split(/`([^`]+)`/)
    .map((piece, index) => (index % 2 === 1 ? code(piece) : withoutCommands(piece).replace(/\S+/g, guard)))
    .join('')
    .replaceAll('</code> <code>', ' ')
    .replaceAll('\n', '<br>')
}

export function paragraph(text: string): string {
  return `<p>${prose(text)}</p>`
}

function escape(text: string): string {
  return withoutCommands(printable(text).replaceAll('\n', ' '))
    .replaceAll('&', '&amp;')
    .replaceAll('<', '&lt;')
    .replaceAll('>', '&gt;')
}
