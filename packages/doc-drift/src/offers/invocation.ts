// The command line that a mention is part of.
import { oncePer } from '@jidoka/core'
import { callsIn } from '@jidoka/syntax/shell'
import { lineAround, type Mention } from './mentions.js'
import type { Invocation } from './programs.js'

const MARK = 'JIDOKAMARK'
const MAX_LENGTH = 2000
/** A prompt, a quote's margin, or the key of a step in a CI file. */
const LEAD =
  /^[\s>]*(?:(?:\([\w.-]+\) )?[$%❯] +|PS[^>]{0,80}> +|(?:- )?(?:run|command|cmd|script|entry): +|- (?=\w)|RUN |[Uu]sage: +)?/

/** Undefined where the mention stands alone, in prose, in a comment or at the start of a line of help. */
export const invocationAround = oncePer((mention: Mention): Invocation | undefined => {
  const { text, code, start } = mention
  if (!code) return undefined
  let from = code.lang === undefined ? code.start : lineAround(text, mention).start
  while (from > code.start && text.startsWith('\\\n', from - 2))
    from = lineAround(text, { start: from - 1, end: from }).start
  const isListed = code.lang !== undefined && /["']/.test(text.charAt(start - 1))
  const before =
    (isListed && wordsOfList(text.slice(Math.max(code.start, start - MAX_LENGTH), start - 1))) ||
    text.slice(from, start)
  if (before.length > MAX_LENGTH) return undefined
  const line = before
    .replace(LEAD, '')
    .replace(/<[^<>]{1,60}>|\$\{[^}]{0,60}\}|\$\([^)]{0,200}\)/g, 'X')
    .replace(/[[\]]|\\\|/g, ' ')
  // A substitution or a quote that is still open holds the command.
  const call = callsIn(`${line.replace(/^[^]*(?:\$\(|`)/, '')}${MARK}`).find(({ args }) => args.at(-1) === MARK)
  return call && !call.program.startsWith('-') ? { program: call.program, args: call.args.slice(0, -1) } : undefined
})

/** A command that a config gives as a list, as in `"command": "npx", "args": ["tool", "--flag"]`. */
function wordsOfList(before: string): string | undefined {
  const at = before.search(/\b(?:command|CMD|ENTRYPOINT)\b(?![^]*\bcommand["']?\s*[:=])/)
  if (at === -1) return undefined
  const words = [
    ...before
      .slice(at)
      .replace(/^\w+["']?/, '')
      .matchAll(/"([^"\n]*)"(\s*:)?/g),
  ]
  return `${words.flatMap(([, word = '', isKey]) => (isKey ? [] : word.replace(/\s/g, '_'))).join(' ')} `
}
