// The names and texts that tests and source have in common. A token is a string, so that it can be counted and looked up.
import { requiredTexts } from './patterns.js'
import { type Term, textOf, walkTerms } from './term.js'

/** A name as it is, or what `textToken` or `syntaxToken` gives. */
export type Token = string

export const textToken = (text: string): Token => `"${text}`
export const syntaxToken = (syntax: string): Token => `#${syntax}`
export const isText = (token: Token): boolean => token.startsWith('"')
export const isName = (token: Token): boolean => !isText(token) && !token.startsWith('#')
/** A name or a text as it is written. */
export const spellingOf = (token: Token): string => (isText(token) ? token.slice(1) : token)

export function tokensOf(terms: readonly Term[]): Set<Token> {
  const tokens = new Set<Token>()
  walkTerms(terms, (part) => {
    if (['name', 'member', 'field', 'module'].includes(part.kind)) tokens.add(part.name)
    const texts = part.kind === 'regex' ? requiredTexts(part.name) : [textOf(part) ?? '']
    for (const text of texts) if (text !== '') tokens.add(textToken(text))
  })
  return tokens
}

/** The items of `some` that are left when each of `others` cancels one. */
export function without<Item>(some: readonly Item[], others: readonly Item[]): Item[] {
  const counts = new Map<Item, number>()
  for (const item of others) counts.set(item, (counts.get(item) ?? 0) + 1)
  return some.filter((item) => {
    const left = counts.get(item) ?? 0
    counts.set(item, left - 1)
    return left <= 0
  })
}
