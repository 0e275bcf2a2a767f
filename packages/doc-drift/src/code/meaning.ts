// Stamps in users' docs are hashes of this normal form. Whatever changes it needs a new version in covers/stamp.ts.
import type { Language } from './language.js'
import { nestingOf, type Token } from './lex.js'

const BEFORE_WRAPPED = new Set(['return', '=', '=>', '&', '?', ':'])
const AFTER_WRAPPED = /^(?:[;,:)\]}]|)$/

/** Tokens without what a formatter may change: separators, the kind of quotes, and parentheses that only wrap. */
export function meaningOf(tokens: readonly Token[], language: Language): Token[] {
  if (language === 'text') return [...tokens]
  const dropped = idleParentheses(tokens)
  const kept: Token[] = []
  const layout = language === 'python' ? blockMarks() : undefined

  tokens.forEach((token, index) => {
    if (layout) kept.push(...layout(token))
    if (dropped.has(index) || isSeparator(tokens, index) || (layout && isDocstring(tokens, index))) return
    if (token.kind !== 'string') kept.push(token)
    else
      kept.push({ ...token, text: language === 'script' || layout ? requoted(token.text, tokens, index) : token.text })
  })
  return kept
}

export function textsOf(tokens: readonly Token[]): string[] {
  return tokens.map(({ text }) => text)
}

function isSeparator(tokens: readonly Token[], index: number): boolean {
  const text = tokens[index]?.text
  // A union that is laid out over several lines starts with a bar.
  return text === ';' || text === ',' || (text === '|' && /^[=:(<]$/.test(tokens[index - 1]?.text ?? ''))
}

/** The indices of parentheses that only wrap. Those around a list do more. */
function idleParentheses(tokens: readonly Token[]): Set<number> {
  const idle = new Set<number>()
  const open: { at: number; isList: boolean }[] = []
  tokens.forEach((token, index) => {
    if (token.kind === 'word') return
    const [nesting, innermost] = [nestingOf(token), open.at(-1)]
    if (nesting > 0) open.push({ at: index, isList: false })
    else if (innermost && token.text === ',') innermost.isList = true
    else if (nesting < 0 && open.pop() && innermost && !innermost.isList && onlyWraps(tokens, innermost.at, index))
      idle.add(innermost.at).add(index)
  })
  return idle
}

/** As in `(x) => …`, or around the whole of a value that spans lines. */
function onlyWraps(tokens: readonly Token[], open: number, close: number): boolean {
  if (tokens[open]?.text !== '(' || close === open + 1) return false
  const next = tokens[close + 1]
  if (next?.text === '=>' && close === open + 2) return true
  const endsValue = AFTER_WRAPPED.test(next?.text ?? '') || (next?.indent !== undefined && next.kind === 'word')
  return endsValue && BEFORE_WRAPPED.has(tokens[open - 1]?.text ?? '')
}

function requoted(literal: string, tokens: readonly Token[], index: number): string {
  const [, prefix = '', , content] = /^([a-z]{0,2})("""|'''|["'])([^]*)\2$/i.exec(literal) ?? []
  if (content === undefined) return literal
  const isKey =
    tokens[index + 1]?.text === ':' && /^[{,;]$/.test(tokens[index - 1]?.text ?? '') && /^\w+$/.test(content)
  return isKey ? content : `${prefix.toLowerCase()}"${content.replace(/\\(["'])/g, '$1')}"`
}

function isDocstring(tokens: readonly Token[], index: number): boolean {
  const [token, next] = [tokens[index], tokens[index + 1]]
  if (token?.kind !== 'string' || token.indent === undefined || !/(?:"""|''')$/.test(token.text)) return false
  return (index === 0 || tokens[index - 1]?.text === ':') && (next === undefined || next.indent !== undefined)
}

/** In Python the end of a block is meaning. Returns a function that gives a mark for each block that ends at a token. */
function blockMarks(): (token: Token) => Token[] {
  const indents: number[] = []
  let depth = 0
  return (token) => {
    const marks: Token[] = []
    if (depth <= 0 && token.indent !== undefined) {
      while (token.indent < (indents.at(-1) ?? 0) && indents.pop() !== undefined)
        marks.push({ kind: 'sign', text: '⇤', start: token.start, end: token.start })
      if (token.indent !== indents.at(-1)) indents.push(token.indent)
    }
    depth += nestingOf(token)
    return marks
  }
}
