import { resourceLimits } from 'node:worker_threads'
import { once } from '@jidoka/core'

/** The bytes of stack that oxc may take for one more of each, as measured on x64 Linux and rounded up. */
const STACK_BYTES: readonly (readonly [number, string])[] = [
  [2900, '<'],
  [2600, '( {'],
  [2000, '['],
  // A backslash may spell any keyword.
  [1600, '? : = do \\'],
  [1300, '! @ yield extends'],
  [600, '` new keyof readonly unique infer export declare'],
  [270, '+ - * / % & | ^ ~ . > await void typeof delete in instanceof'],
]
/** These take a brace's stack once more. Their last letters are too common to stand for them. */
const NAMESPACE = /(?:namespace|module|global)\b/g
/** The share of the stack that may go to the parser. */
const SHARE = 0.6
const MAIN_STACK_MEGABYTES = 8

/** Indexed by two characters in a row. A keyword is charged wherever its last two letters stand. */
const weights = once(() => {
  const table = new Uint16Array(128 * 128)
  for (const [bytes, tokens] of STACK_BYTES.toReversed()) {
    for (const token of tokens.split(' ')) {
      const row = token.charCodeAt(token.length - 1) * 128
      if (token.length === 1) table.fill(bytes, row, row + 128)
      else table[row + token.charCodeAt(token.length - 2)] = bytes
    }
  }
  return table
})

/** Whether oxc's stack holds the text even if all of it is code and nothing in it is ever closed. It needs no lexer. */
export function fitsStackUnread(text: string): boolean {
  const table = weights()
  const stack = (resourceLimits.stackSizeMb ?? MAIN_STACK_MEGABYTES) * 2 ** 20
  let room = Math.floor(stack * SHARE) - 2600 * (text.match(NAMESPACE)?.length ?? 0)
  for (let at = 0, previous = 0; at < text.length && room > 0; at += 1) {
    const code = text.charCodeAt(at) & 127
    room -= table[code * 128 + previous] ?? 0
    previous = code
  }
  return room > 0
}
