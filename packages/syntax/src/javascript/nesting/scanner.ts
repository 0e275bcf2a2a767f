import { kindOfWord, Token } from './tokens.js'

const SPACE = 100
const NEWLINE = 101
const QUOTE = 102
/** What each ASCII character starts. */
const STARTS = new Uint8Array(128).fill(Token.OtherMark, 33, 127)
for (const [kind, characters] of [
  [SPACE, ' \t\v\f'],
  [NEWLINE, '\n\r'],
  [QUOTE, '\'"'],
  [Token.Unclear, '\\'],
  [Token.Name, 'abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_$#'],
  [Token.Literal, '0123456789'],
  [Token.Affix, '!+-'],
] as const) {
  for (const character of characters) STARTS[character.charCodeAt(0)] = kind
}
for (const [index, mark] of [...')]}([{`/<>,;:.=?@'].entries()) STARTS[mark.charCodeAt(0)] = Token.CloseParen + index

const enum Code {
  LineFeed = 10,
  Return = 13,
  Bang = 33,
  Hash = 35,
  Dollar = 36,
  Star = 42,
  Minus = 45,
  Dot = 46,
  Slash = 47,
  Greater = 62,
  Backslash = 92,
  Backtick = 96,
  Brace = 123,
}
const LETTER = /[\p{ID_Continue}\ud800-\udfff]/u
const REST_OF_LINE = /.*/y
const FRACTION = /\.\d\w*/y
const REST_OF_PATTERN = /(?:[^/[\\\n\r\u2028\u2029]|\\.|\[(?:[^\]\\\n\r\u2028\u2029]|\\.)*\]){1,5000}\/\w*/y

function kindOf(code: number): number {
  if (code < 128) return STARTS[code] as number
  return LETTER.test(String.fromCharCode(code)) ? Token.Name : Token.Unclear
}

function codesOf(text: string): Uint16Array {
  const bytes = Buffer.allocUnsafeSlow(text.length * 2)
  bytes.write(text, 'utf16le')
  return new Uint16Array(bytes.buffer)
}

/** Cuts JavaScript into tokens. What a slash, a backtick or a `<` starts depends on the grammar, so the caller decides. */
export class Scanner {
  at = 0
  /** Whether a line ends between the latest token and the one before it. */
  isAfterNewline = false
  #isAfterDot = false

  /** Reading these is faster than reading a string, which V8 stores in several ways. */
  readonly #codes: Uint16Array

  constructor(readonly text: string) {
    this.#codes = codesOf(text)
    if (text.startsWith('#!')) this.skip(REST_OF_LINE)
  }

  next(): Token {
    const codes = this.#codes
    const isMember = this.#isAfterDot
    this.isAfterNewline = this.#isAfterDot = false
    for (let { at } = this; at < codes.length; at += 1) {
      const code = codes[at] as number
      const kind = kindOf(code)
      if (kind === SPACE) continue
      if (kind === NEWLINE) this.isAfterNewline = true
      else if (kind === Token.Name) {
        this.at = this.#endOfWord(at)
        return isMember ? Token.Name : kindOfWord(codes, at, this.at)
      } else {
        this.at = at + 1
        if (kind !== Token.Slash || !this.#skipComment()) return this.#finish(kind, code)
        at = this.at - 1
      }
    }
    this.at = codes.length
    return Token.End
  }

  /** Passes over the next match of a sticky or global pattern, if there is one. */
  skip(pattern: RegExp): boolean {
    const isFound = this.isAt(pattern)
    if (isFound) this.at = pattern.lastIndex
    return isFound
  }

  isAt(pattern: RegExp): boolean {
    pattern.lastIndex = this.at
    return pattern.test(this.text)
  }

  /** Passes over the rest of a regular expression. */
  skipPattern(): boolean {
    return this.skip(REST_OF_PATTERN)
  }

  /** Passes over a template's text. Returns `Backtick` at its end, and `OpenBrace` at a substitution. */
  skipTemplateText(): Token {
    const codes = this.#codes
    for (let { at } = this; at < codes.length; at += 1) {
      const code = codes[at] as number
      if (code === Code.Backslash) at += 1
      else if (code === Code.Backtick || (code === Code.Dollar && codes[at + 1] === Code.Brace)) {
        this.at = at + (code === Code.Backtick ? 1 : 2)
        return code === Code.Backtick ? Token.Backtick : Token.OpenBrace
      }
    }
    return Token.Unclear
  }

  /** Passes over the rest of a token that starts with `code`. */
  #finish(kind: number, code: number): Token {
    const following = this.#codes[this.at]
    switch (kind) {
      case QUOTE:
        return this.#string(code)
      case Token.Literal:
        this.at = this.#endOfWord(this.at - 1)
        // Whether any other dot starts a member depends on the kind of number.
        return this.#codes[this.at] !== Code.Dot || this.skip(FRACTION) ? kind : Token.Unclear
      case Token.Dot:
        this.#isAfterDot = following !== Code.Dot
        if (following === Code.Dot) this.at += 2
        return following !== Code.Dot || this.#codes[this.at - 1] === Code.Dot ? kind : Token.Unclear
      case Token.Equals:
        if (following !== Code.Greater) return '=!<>'.includes(this.text.charAt(this.at - 2)) ? Token.OtherMark : kind
        this.at += 1
        return Token.Colon
      case Token.Affix:
        if (code === Code.Bang) return kind
        if (following !== code) return Token.OtherMark
        this.at += 1
        // In a script, `-->` and `<!--` start comments.
        return code === Code.Minus && this.#codes[this.at] === Code.Greater ? Token.Unclear : kind
      case Token.LessThan:
        return following === Code.Bang && this.text.startsWith('!--', this.at) ? Token.Unclear : kind
      default:
        return kind
    }
  }

  #endOfWord(start: number): number {
    const codes = this.#codes
    let end = start + 1
    for (; end < codes.length; end += 1) {
      const code = codes[end] as number
      const kind = kindOf(code)
      if (kind === Token.Name ? code === Code.Hash : kind !== Token.Literal) break
    }
    return end
  }

  #string(quote: number): Token {
    const codes = this.#codes
    for (let { at } = this; at < codes.length; at += 1) {
      const code = codes[at] as number
      if (code === quote) {
        this.at = at + 1
        return Token.Literal
      }
      if (code === Code.Backslash) at += 1
      else if (code === Code.LineFeed || code === Code.Return) break
    }
    return Token.Unclear
  }

  #skipComment(): boolean {
    const { text, at } = this
    const following = this.#codes[at]
    if (following === Code.Slash) return this.skip(REST_OF_LINE)
    if (following !== Code.Star) return false
    const end = text.indexOf('*/', at + 1)
    this.at = end === -1 ? text.length : end + 2
    this.isAfterNewline ||= /[\n\r\u2028\u2029]/.test(text.slice(at, this.at))
    return true
  }
}
