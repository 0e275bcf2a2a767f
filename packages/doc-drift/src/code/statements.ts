import type { Language } from './language.js'
import { closerOf, nestingOf, type Token } from './lex.js'

const CONTINUES = /^(?:[|&?:.{=>)\]}+,]|=>|where|extends|implements|throws|else|elif|catch|except|finally)$/
const AWAITS_MORE = /^(?:[=|&.+]|=>)$/
const STARTS_ANEW =
  /^(?:export|function|class|interface|type|enum|const|let|func|fn|pub|impl|struct|public|private|def)$/

/** Splits the tokens of a file or of a body into statements or members, by brackets, semicolons and indentation. */
export function statementsOf(tokens: readonly Token[], language: Language): Token[][] {
  const statements: Token[][] = []
  let [start, depth] = [0, 0]
  let [head, indent] = [0, 0]
  tokens.forEach((token, index) => {
    if (index === start) [head, indent] = [skipAnnotations(tokens, index), token.indent ?? indent]
    depth = Math.max(0, depth + nestingOf(token))
    const next = tokens[index + 1]
    if (next && (depth > 0 || index < head || !endsBetween(token, next, indent, language))) return
    statements.push(tokens.slice(start, index + 1))
    start = index + 1
  })
  return statements
}

function endsBetween(last: Token, next: Token, indent: number, language: Language): boolean {
  if (last.text === ';' && language !== 'python') return true
  if (next.indent === undefined) return last.text === '}' && STARTS_ANEW.test(next.text)
  return next.indent <= indent && !CONTINUES.test(next.text) && (language === 'python' || !AWAITS_MORE.test(last.text))
}

/** The index after the decorators, annotations and attributes that start at `from`. */
export function skipAnnotations(tokens: readonly Token[], from = 0): number {
  let index = from
  for (;;) {
    const [sign, next] = [tokens[index]?.text, tokens[index + 1]?.text]
    if (sign === '#' && next === '[') index = closerOf(tokens, index + 1) + 1
    else if (sign === '@' && next !== 'interface') {
      index += 2
      while (tokens[index]?.text === '.') index += 2
      if (tokens[index]?.text === '(') index = closerOf(tokens, index) + 1
    } else return index
  }
}

/** The tokens inside a statement's block. */
export function bodyOf(statement: readonly Token[], language: Language): Token[] {
  let body: Token[] = []
  for (let index = skipAnnotations(statement), token; (token = statement[index]); index += 1) {
    if (language === 'python' && token.text === ':') return statement.slice(index + 1)
    if (nestingOf(token) <= 0) continue
    const close = closerOf(statement, index)
    if (token.text === '{') body = statement.slice(index + 1, close)
    index = close
  }
  return body
}
