import { requiredTexts } from '../model/patterns.js'
import { type Term, textOf, walkTerms } from '../model/term.js'
import type { Test } from '../model/test.js'

export const termsOf = ({ steps, checks }: Test): Term[] => [
  ...steps,
  ...checks.flatMap(({ subject, constraint }) => [subject, constraint]),
]

/** The names and strings in some terms, written as the tokens of a declaration are. */
export function wordsOf(terms: readonly Term[]): Set<string> {
  const words = new Set<string>()
  walkTerms(terms, (part) => {
    if (['name', 'member', 'field', 'module'].includes(part.kind)) words.add(part.name)
    const texts = part.kind === 'regex' ? requiredTexts(part.name) : [textOf(part) ?? '']
    for (const text of texts) if (text !== '') words.add(`"${text}`)
  })
  return words
}

/** The lower-case parts of names and sentences: `maxAge` has `max` and `age`. */
export function stemsOf(text: string): string[] {
  const parts = text.slice(0, 2000).match(/\p{Lu}{1,100}(?!\p{Ll})|\p{Lu}?\p{Ll}+|\p{Lo}{1,4}/gu) ?? []
  return parts
    .map((part) => part.toLowerCase().replace(/(?<=.{3})(ing|ed|es|s|e)$/, ''))
    .filter(({ length }) => length > 2)
}
