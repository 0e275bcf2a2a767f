// Fences hold fragments that no parser accepts, and a comparison needs only tokens, so one small lexer serves them all.
import type { Language } from './language.js'

export interface Token {
  kind: 'word' | 'string' | 'sign'
  text: string
  start: number
  end: number
  /** The indentation of its line, if it is the first token there. */
  indent?: number
}

const WORD = /[\p{L}\p{N}\p{M}_$]+/uy
const C_COMMENT = /\/\/.*|\/\*[^]*?(?:\*\/|$(?![^]))/y
const QUOTED = String.raw`"[^"\\\n]*(?:\\[^][^"\\\n]*)*"|'[^'\\\n]*(?:\\[^][^'\\\n]*)*'`
const TEMPLATE_PART = /[`}][^`\\$]*(?:(?:\\[^]|\$(?!\{))[^`\\$]*)*(?:`|\$\{)/y
const REGEX = /\/(?![*/>])(?:[^/\\[\n]|\\.|\[(?:[^\]\\\n]|\\.){0,500}\]){1,2000}\/[a-z]*/y
const BEFORE_REGEX = /^(?:[(,=:[!&|?{;]|=>|return|case)$/

// These spare most characters the patterns.
const COMMENT_STARTS = new Set('/#\\')
const LONE_SIGNS = new Set(',:;()[]<>?|&')

const GRAMMARS: Record<Language, { comment?: RegExp; string?: RegExp }> = {
  script: { comment: C_COMMENT, string: new RegExp(QUOTED, 'y') },
  python: {
    comment: /#.*|\\\n/y,
    string: new RegExp(String.raw`[a-zA-Z]{0,2}(?:("""|''')[^]*?(?<!\\)(?:\\\\)*\1|${QUOTED})`, 'y'),
  },
  go: { comment: C_COMMENT, string: new RegExp(`${QUOTED}|\`[^\`]*\``, 'y') },
  rust: { comment: C_COMMENT, string: /b?r(#*)"[^]*?"\1|"[^"\\]*(?:\\[^][^"\\]*)*"|'(?:[^'\\\n]|\\.[^'\n]{0,8})'/uy },
  java: { comment: C_COMMENT, string: new RegExp(String.raw`"""[^]*?(?<!\\)"""|${QUOTED}`, 'y') },
  text: {},
}

/** The tokens of a text, without its comments. It never fails: whatever it does not know is a sign of one character. */
export function lex(text: string, language: Language): Token[] {
  const { comment, string } = GRAMMARS[language]
  const tokens: Token[] = []
  /** For each open brace, whether it belongs to a template literal. */
  const braces: boolean[] = []
  let at = 0
  let lineStart: number | undefined = 0

  const lengthOf = (pattern: RegExp | undefined): number => {
    if (!pattern) return 0
    pattern.lastIndex = at
    return pattern.test(text) ? pattern.lastIndex - at : 0
  }
  const scriptLiteral = (character: string): number => {
    if (character === '/') return BEFORE_REGEX.test(tokens.at(-1)?.text ?? ';') ? lengthOf(REGEX) : 0
    if (character === '{') braces.push(false)
    if (character !== '`' && !(character === '}' && braces.pop())) return 0
    const length = lengthOf(TEMPLATE_PART)
    if (length > 0 && text[at + length - 1] === '{') braces.push(true)
    return length
  }

  while (at < text.length) {
    const character = text.charAt(at)
    if (character === '\n') lineStart = at + 1
    const isBlank = character <= ' ' || character === '\u00a0'
    const skipped = isBlank ? 1 : COMMENT_STARTS.has(character) ? lengthOf(comment) : 0
    if (skipped > 0) {
      at += skipped
      continue
    }
    const isLone = LONE_SIGNS.has(character)
    const literal = isLone ? 0 : lengthOf(string) || (language === 'script' ? scriptLiteral(character) : 0)
    const word = isLone ? 0 : literal || lengthOf(WORD)
    const end = at + (word || (isLone ? 1 : text.startsWith('=>', at) ? 2 : text.startsWith('...', at) ? 3 : 1))
    const indent = lineStart === undefined ? undefined : indentAt(text, lineStart)
    tokens.push({
      kind: literal ? 'string' : word ? 'word' : 'sign',
      text: text.slice(at, end),
      start: at,
      end,
      indent,
    })
    at = end
    lineStart = undefined
  }
  return tokens
}

function indentAt(text: string, lineStart: number): number {
  let end = lineStart
  while (text[end] === ' ' || text[end] === '\t') end += 1
  return end - lineStart
}

/** How a token changes the depth of brackets. */
export function nestingOf({ kind, text }: Token): number {
  if (kind === 'string') return Number(text.endsWith('${')) - Number(text.startsWith('}'))
  return kind === 'word' ? 0 : '([{'.includes(text) ? 1 : ')]}'.includes(text) ? -1 : 0
}

/** The index of the bracket that closes the one at `open`; the last index if none does. */
export function closerOf(tokens: readonly Token[], open: number): number {
  let depth = 0
  for (let index = open, token; (token = tokens[index]); index += 1) {
    depth += nestingOf(token)
    if (depth <= 0) return index
  }
  return tokens.length - 1
}
