/** The tokens that bear on nesting. Keywords that act alike share a kind. */
export const enum Token {
  /** Whatever only a parser could make sense of. */
  Unclear,
  End,
  CloseParen,
  CloseBracket,
  CloseBrace,
  OpenParen,
  OpenBracket,
  OpenBrace,
  Backtick,
  Slash,
  LessThan,
  GreaterThan,
  Comma,
  Semicolon,
  /** `:` and `=>`. */
  Colon,
  Dot,
  /** Not that of a comparison. */
  Equals,
  Question,
  At,
  /** `!`, `++` and `--`, which stand before or after an operand. */
  Affix,
  OtherMark,
  Literal,
  // Words, from here on.
  Name,
  /** May be a name, or may come before an operand or a type. */
  SoftKeyword,
  Infer,
  Cast,
  Heritage,
  /** Reserved, and followed by an operand. */
  OperatorKeyword,
  // Words that never continue a whole expression, from here on.
  /** Reserved, and followed by an operand. */
  StatementKeyword,
  Declaration,
  Import,
  Export,
  If,
  /** A statement may follow its parentheses. */
  Loop,
}

const KEYWORDS: readonly (readonly [Token, string])[] = [
  [Token.SoftKeyword, 'asserts is keyof of unique void yield'],
  [Token.Infer, 'infer'],
  [Token.Cast, 'as satisfies'],
  [Token.Heritage, 'extends implements'],
  [Token.OperatorKeyword, 'default delete do else in instanceof typeof'],
  [Token.StatementKeyword, 'case new return throw'],
  [Token.Declaration, 'abstract class const function readonly'],
  [Token.Import, 'import'],
  [Token.Export, 'export'],
  [Token.If, 'if'],
  [Token.Loop, 'await for while with'],
]

const LONGEST_KEYWORD = 10
/** No two keywords share their first letter, their last and their length. */
const shapeOf = (first: number, last: number, length: number): number => ((first & 31) * 32 + (last & 31)) * 16 + length
const SPELLINGS: string[] = ['']
const KINDS: Token[] = [Token.Name]
const PLACES = new Uint8Array(32 * 32 * 16)
for (const [kind, words] of KEYWORDS) {
  for (const word of words.split(' ')) {
    PLACES[shapeOf(word.charCodeAt(0), word.charCodeAt(word.length - 1), word.length)] = SPELLINGS.push(word) - 1
    KINDS.push(kind)
  }
}

/** Tells a keyword from a name without cutting it out of the text, which would take most of a scan's time. */
export function kindOfWord(codes: Uint16Array, start: number, end: number): Token {
  const length = end - start
  const place = length > LONGEST_KEYWORD ? 0 : PLACES[shapeOf(codes[start] ?? 0, codes[end - 1] ?? 0, length)]
  if (!place) return Token.Name
  const spelling = SPELLINGS[place] ?? ''
  for (let at = 0; at < length; at += 1) if (codes[start + at] !== spelling.charCodeAt(at)) return Token.Name
  return KINDS[place] ?? Token.Name
}
