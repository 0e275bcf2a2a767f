import { Expecting, Level } from './level.js'
import { Scanner } from './scanner.js'
import { Token } from './tokens.js'

/** oxc takes up to 2 KB of stack for a token, and a thread has 4 MB or more. */
const MAX_HEIGHT = 1200
/** oxc may parse a token again for each one that it is nested in, and frees nothing meanwhile. */
const MAX_WORK = 40_000_000
/** What a token's node costs, in the same unit. */
const WORK_PER_TOKEN = 25
/** For each import or export statement, oxc reserves room for every imported name. */
const MAX_RESERVED_NAMES = 4_000_000
/** For each exported name, it searches the imported names and the statements. */
const MAX_NAME_SEARCHES = 500_000_000

export interface Dialect {
  jsx: boolean
  types: boolean
}

/**
 * An upper bound on how many tokens deep a parser gets in the text. It is Infinity if the text may take oxc too much
 * stack, memory or time, and wherever only a parser could tell code from strings, patterns and comments.
 */
export function nestingBound(text: string, dialect: Dialect): number {
  const gauge = new Gauge(new Scanner(text), dialect)
  const height = gauge.code(Token.End, 0)
  const { tokens, importTokens, moduleStatements } = gauge
  const isLinkingCostly =
    moduleStatements * importTokens > MAX_RESERVED_NAMES ||
    (moduleStatements + importTokens) * tokens > MAX_NAME_SEARCHES
  return height === TOO_DEEP || isLinkingCostly ? Infinity : height
}

/** Stands for Infinity, since small integers keep the scan fast. */
const TOO_DEEP = MAX_HEIGHT + 1
/** No element starts so: its name is followed by a comma, or its text would hold `>`. */
const TYPE_PARAMETERS = /(?:const )?[\w$]+(?:,|>\([^<>{}]{0,200}>)/y
/** This starts an arrow function wherever one may stand, and an element elsewhere. */
const CONSTRAINED_PARAMETER = /\s*(?:const\s+)?[\w$]+\s+extends\s+[\w$[{('"]/y
const BEFORE_ARROW_FUNCTION = [Token.Semicolon, Token.Comma, Token.Colon, Token.Equals]
/** `<T>(` starts a function's type, or an element with text. The text `(optional)</` fits no type. */
const MAYBE_PARAMETERS = /\s*(?:\/[/*]|\((?![^\\'"`/<>()]{0,200}\)\s*<\/))/y
/** An attribute's string has no escapes, but a type parameter's default does. */
const ATTRIBUTE_VALUE = /\s*(?:"[^"]*(?<!\\)"|'[^']*(?<!\\)'|(?=\{))/y
const PLAIN_TYPE_ARGUMENTS = /[\w$.,|[\]\s]{1,100}>/y
const END_OF_TEXT = /[<{]/g
const CLOSING_TAG = /\/[\w$.:\s-]*>/y

/** Each method passes over the rest of one construct, which lies `depth` tokens deep, and returns its height. */
class Gauge {
  tokens = 0
  importTokens = 0
  moduleStatements = 0
  #work = 0
  /** Where the latest `<` between operands would end, if it were `<<`. */
  #endOfShift = 0

  constructor(
    private readonly scanner: Scanner,
    private readonly dialect: Dialect,
  ) {}

  code(closer: Token, depth: number): number {
    const { scanner } = this
    const level = new Level()
    let tallest = 0
    let importStart = -1
    for (let token = scanner.next(); token !== closer; token = scanner.next()) {
      const reached = depth + level.enter(token, scanner.isAfterNewline)
      if (!this.#canAfford(reached)) return TOO_DEEP
      if (token <= Token.LessThan) {
        const height = this.#startedBy(token, level, reached)
        if (height >= TOO_DEEP) return TOO_DEEP
        if (height > tallest) tallest = height
        if (height > 0 && token >= Token.Backtick) token = Token.Literal
      } else if (token === Token.Import || token === Token.Export) this.moduleStatements += 1
      if (token === Token.Import && importStart < 0) importStart = this.tokens
      else if (importStart >= 0 && (token === Token.Literal || token === Token.OpenParen || token === Token.Dot)) {
        this.importTokens += this.tokens - importStart
        importStart = -1
      }
      level.leave(token)
    }
    return Math.min(1 + level.height + tallest, TOO_DEEP)
  }

  #canAfford(depth: number): boolean {
    this.tokens += 1
    this.#work += depth + WORK_PER_TOKEN
    return depth <= MAX_HEIGHT && this.#work <= MAX_WORK
  }

  /** 0 for a token that starts nothing. */
  #startedBy(token: Token, level: Level, depth: number): number {
    switch (token) {
      case Token.OpenParen:
        return this.code(Token.CloseParen, depth)
      case Token.OpenBracket:
        return this.code(Token.CloseBracket, depth)
      case Token.OpenBrace:
        return this.code(Token.CloseBrace, depth)
      case Token.Backtick:
        return this.#template(depth)
      case Token.Slash:
        return this.#afterSlash(level)
      case Token.LessThan:
        return this.#afterAngle(level, depth)
      default:
        return TOO_DEEP
    }
  }

  #afterSlash({ expecting }: Level): number {
    if (expecting === Expecting.Operator) return 0
    if (expecting === Expecting.Operand) return this.scanner.skipPattern() ? 1 : TOO_DEEP
    // A pattern needs a second slash on its line.
    return this.scanner.isAt(/[^/\n]*\//y) ? TOO_DEEP : 0
  }

  #afterAngle({ expecting, previous }: Level, depth: number): number {
    const { scanner, dialect } = this
    if (expecting === Expecting.Operator) this.#endOfShift = scanner.at + 1
    if (!dialect.jsx || scanner.at <= this.#endOfShift || scanner.text[scanner.at] === '=') return 0
    if (dialect.types && scanner.isAt(TYPE_PARAMETERS)) return 0
    if (dialect.types && scanner.isAt(CONSTRAINED_PARAMETER))
      return BEFORE_ARROW_FUNCTION.includes(previous) ? 0 : TOO_DEEP
    return expecting === Expecting.Operand ? this.#element(depth, dialect.types) : TOO_DEEP
  }

  #template(depth: number): number {
    for (let tallest = 0; tallest < TOO_DEEP && this.#canAfford(depth);) {
      const reached = this.scanner.skipTemplateText()
      if (reached !== Token.OpenBrace) return reached === Token.Backtick ? tallest + 1 : TOO_DEEP
      tallest = Math.max(tallest, this.code(Token.CloseBrace, depth + 1))
    }
    return TOO_DEEP
  }

  #element(depth: number, mayBeType = false): number {
    const { scanner } = this
    let [own, tallest] = [1, 0]
    for (let token = scanner.next(); token !== Token.GreaterThan; token = scanner.next()) {
      if (tallest >= TOO_DEEP || !this.#canAfford(depth + own)) return TOO_DEEP
      if (token === Token.Slash) return scanner.next() === Token.GreaterThan ? own + tallest : TOO_DEEP
      if (token === Token.OpenBrace) tallest = Math.max(tallest, this.code(Token.CloseBrace, depth + 1))
      else if (token === Token.Dot) own += 1
      else if (token === Token.LessThan && scanner.skip(PLAIN_TYPE_ARGUMENTS)) own += 100
      else if (token === Token.Equals ? !scanner.skip(ATTRIBUTE_VALUE) : !this.#isInName(token)) return TOO_DEEP
    }
    if (tallest >= TOO_DEEP || (mayBeType && scanner.isAt(MAYBE_PARAMETERS))) return TOO_DEEP
    return own + Math.max(tallest, this.#children(depth + 1))
  }

  #isInName(token: Token): boolean {
    const { text, at } = this.scanner
    return token >= Token.Name || (token > Token.End && /[\w:-]/.test(text.charAt(at - 1)))
  }

  #children(depth: number): number {
    const { scanner } = this
    for (let tallest = 0; tallest < TOO_DEEP && this.#canAfford(depth) && scanner.skip(END_OF_TEXT);) {
      const isTag = scanner.text[scanner.at - 1] === '<'
      if (isTag && scanner.skip(CLOSING_TAG)) return tallest
      tallest = Math.max(tallest, isTag ? this.#element(depth) : this.code(Token.CloseBrace, depth))
    }
    return TOO_DEEP
  }
}
