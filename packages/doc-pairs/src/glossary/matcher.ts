import { escapeRegExp, oncePer } from '@jidoka/core'
import type { Term } from './terms.js'

export interface Occurrence {
  /** As the glossary writes it. */
  phrase: string
  index: number
  /** Its capitals differ from the glossary's, or it is joined to another word, so it may be part of a name. */
  mayBeAName: boolean
}

type Finder = (text: string) => Occurrence[]

/** The scripts in which a word must not be found inside a longer one. Korean joins its particles to the word. */
const SPACED = String.raw`\p{Script=Latin}\p{Script=Cyrillic}\p{Script=Greek}\d_`
const IS_SPACED = new RegExp(`[${SPACED}]`, 'u')

function simplify(phrase: string): string {
  return phrase.toLowerCase().replace(/[\s-]+/g, '')
}

function patternOf(phrase: string): string {
  const body = escapeRegExp(phrase).replace(/[\s-]+/g, String.raw`[\s\-]?`)
  if (!IS_SPACED.test(phrase.slice(-1))) return body
  const plural = /(?:[sxzo]|[cs]h)$/.test(body) ? '(?:e?s)?' : 's?'
  return `${body.replace(/(?<=[^aeiou])y$/, '(?:y|ie)')}${plural}(?![${SPACED}])`
}

/** Finds phrases and their plurals, whatever their case. Where two overlap, the longer one wins. */
export function finderOf(phrases: readonly string[]): Finder {
  const known = new Map(phrases.toReversed().map((phrase) => [simplify(phrase), phrase]))
  const longestFirst = [...known.values()].sort((a, b) => b.length - a.length)
  const startsSpaced = (phrase: string): boolean => IS_SPACED.test(phrase.charAt(0))
  const anyOf = (some: string[]): string => (some.length > 0 ? some.map(patternOf).join('|') : '(?!)')
  const pattern = new RegExp(
    `(?<![${SPACED}])(?:${anyOf(longestFirst.filter(startsSpaced))})|${anyOf(longestFirst.filter((phrase) => !startsSpaced(phrase)))}`,
    'giu',
  )
  return (text) =>
    Array.from(text.matchAll(pattern)).flatMap(({ 0: written, index }) => {
      const form = simplify(written)
      const forms = [form, form.slice(0, -1), form.slice(0, -2), form.replace(/ies$/, 'y')]
      const phrase = forms.map((one) => known.get(one)).find((one) => one !== undefined)
      if (phrase === undefined) return []
      const isFirst = index === 0 || /[.!?:]\s$/.test(text.slice(Math.max(0, index - 2), index))
      const startsSentence =
        isFirst && /^\s\p{Ll}/u.test(text.slice(index + written.length, index + written.length + 2))
      const isRecased = written[0] !== phrase[0] && !(startsSentence && written[0] === phrase[0]?.toUpperCase())
      const isJoined = /[-/@]/.test(text.charAt(index - 1) + text.charAt(index + written.length))
      return [{ phrase, index, mayBeAName: isRecased || isJoined }]
    })
}

/** Finders for both languages of a glossary. That of the translation knows the renderings to avoid too. */
export const findersOf = oncePer((terms: readonly Term[]) => ({
  inSource: finderOf(terms.map(({ term }) => term)),
  inTranslation: finderOf([
    ...terms.map(({ rendering }) => rendering),
    ...terms.flatMap((term) => [...term.avoid, ...exceptionsOf(term)]),
  ]),
}))

/** The phrases that a row's notes quote with a banned word inside. Being longer, they match in its place. */
function exceptionsOf({ avoid, notes }: Term): string[] {
  const quoted = notes.flatMap((note) =>
    Array.from(note.matchAll(/[「“"]([^」”"]{1,40})[」”"]/g), ([, phrase = '']) => phrase),
  )
  return quoted.filter((phrase) => avoid.some((wrong) => phrase.includes(wrong)))
}
