import { Token } from './tokens.js'

/** What the grammar takes next. It tells a division from a regular expression, and a comparison from JSX. */
export const enum Expecting {
  Operand,
  Operator,
  Either,
}

/** Each `infer T extends` around a type doubles the times that the type is parsed, so few may be nested. */
const CONSTRAINED_INFER_TOKENS = 200

/**
 * The tokens directly inside one pair of brackets. Each level of a parser's recursion takes a token, and only the end of
 * a statement or of a list's item is sure to unwind it. So the longest run of tokens between such ends bounds it.
 */
export class Level {
  expecting = Expecting.Operand
  previous = Token.Semicolon
  #beforePrevious = Token.Semicolon
  #run = 0
  #longestRun = 0
  /** The runs up to each `if`: an `else` returns into one after its statement seemed over. */
  #runsBeforeIfs = 0
  // Where these hold, a comma or a line's end may lie in the middle of an expression.
  #openAngles = 0
  #mayBeInHeritage = false
  #hasDecorator = false
  /** After `as`, any word may name a type, and `?` may end one. */
  #hasCast = false

  /** How deep any token so far may lie. */
  get height(): number {
    return this.#runsBeforeIfs + Math.max(this.#longestRun, this.#run)
  }

  /** Counts a token, and returns how deep it may lie. */
  enter(token: Token, isAfterNewline: boolean): number {
    if (token === Token.Semicolon || (isAfterNewline && this.#mustStartStatement(token))) {
      this.#endRun()
      this.#openAngles = 0
      this.#mayBeInHeritage = this.#hasDecorator = this.#hasCast = false
    } else if (token === Token.Comma && this.#openAngles === 0 && !this.#mayBeInHeritage) this.#endRun()
    // The end of a line or of a block may have ended the statement.
    if ((isAfterNewline || this.previous === Token.OpenBrace) && this.expecting === Expecting.Operator)
      this.expecting = Expecting.Either
    return this.#runsBeforeIfs + ++this.#run
  }

  /** Takes note of its meaning. A bracket stands for all that it holds; a pattern, template or element is a literal. */
  leave(token: Token): void {
    this.expecting = token === Token.Name ? Expecting.Operator : this.#note(token)
    this.#beforePrevious = this.previous
    this.previous = token
  }

  #note(token: Token): Expecting {
    switch (token) {
      case Token.Literal:
      case Token.OpenBracket:
      case Token.OpenBrace:
        return Expecting.Operator
      case Token.OpenParen:
        return this.previous >= Token.If ? Expecting.Either : Expecting.Operator
      case Token.Affix:
        return this.expecting
      case Token.LessThan:
        this.#openAngles += 1
        return Expecting.Operand
      case Token.GreaterThan:
        if (this.#openAngles > 0) this.#openAngles -= 1
        return Expecting.Either
      case Token.At:
        this.#hasDecorator = true
        return Expecting.Operand
      case Token.Question:
      case Token.OperatorKeyword:
      case Token.StatementKeyword:
        return this.#hasCast ? Expecting.Either : Expecting.Operand
      case Token.Cast:
        this.#hasCast = true
        return Expecting.Either
      case Token.Heritage:
        this.#mayBeInHeritage = true
        if (this.#beforePrevious === Token.Infer) this.#run += CONSTRAINED_INFER_TOKENS
        return Expecting.Either
      case Token.If:
        this.#runsBeforeIfs += this.#run - 1
        return Expecting.Either
      default:
        return token < Token.Name ? Expecting.Operand : Expecting.Either
    }
  }

  #endRun(): void {
    if (this.#run > this.#longestRun) this.#longestRun = this.#run
    this.#run = 0
  }

  #mustStartStatement(token: Token): boolean {
    if (this.expecting !== Expecting.Operator || this.#openAngles > 0 || this.#hasDecorator) return false
    return token === Token.Name || token >= Token.StatementKeyword
  }
}
