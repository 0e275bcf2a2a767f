import { defineFacts, locator, type Span } from '@jidoka/core'
import { isElision } from '../phrases/elision.js'
import { narratesEdit } from '../phrases/narration.js'
import { admitsStandIn } from '../phrases/stand-in.js'
import { readerOf } from './reader.js'

export interface SlopComment {
  kind: 'elision' | 'stand-in' | 'narration'
  text: string
  at: Span
}

/** Whatever may be a line of a comment. Strings match too, so a parser has the last word. */
const SLASH_COMMENT_LINE = /(?:\/{2,300}!?|\/\*{1,300}|\n[ \t]*\*(?!\/))[ \t]*([^\n]{4,300})/g
const HASH_COMMENT_LINE = /#{1,300}[ \t]*([^\n]{4,300})/g

/** The lines of comments that give slop away. A file without a suspect line is not parsed. */
export const slopCommentsOf = defineFacts({
  name: 'code/remarks',
  version: 1,
  extract(file): SlopComment[] {
    const { text } = file
    const suspects: (Omit<SlopComment, 'at'> & { start: number })[] = []
    for (const { 0: whole, 1: line = '', index } of text.matchAll(
      file.extension === '.py' ? HASH_COMMENT_LINE : SLASH_COMMENT_LINE,
    )) {
      const words = (line.split('*/')[0] ?? '').trimEnd()
      const kind = kindOf(words)
      if (kind) suspects.push({ kind, text: words, start: index + whole.length - line.length })
    }
    if (suspects.length === 0) return []

    const comments = readerOf(file).comments()
    const locate = locator(text)
    let next = 0
    return suspects.flatMap(({ kind, text: words, start }) => {
      while ((comments[next]?.end ?? Infinity) <= start) next += 1
      const comment = comments[next]
      if (!comment || comment.start > start) return []
      // Documentation shortens its examples, and speaks to its reader.
      const isDocumentation = /^(?:\/\*\*|\/\/[/!])/.test(text.slice(comment.start, comment.start + 3))
      const isNested = /(?:\/\/|#)\s*$/.test(text.slice(Math.max(comment.start + 2, start - 4), start))
      return isNested || (isDocumentation && kind === 'elision')
        ? []
        : { kind, text: words, at: locate(start, start + words.length) }
    })
  },
})

function kindOf(line: string): SlopComment['kind'] | undefined {
  if (isElision(line)) return 'elision'
  if (admitsStandIn(line)) return 'stand-in'
  return narratesEdit(line) ? 'narration' : undefined
}
