import { excerpt, type Option, option, optionGroup } from '@jidoka/core'

/** A term in each locale, and under `avoid` its wrong renderings, for all translations or by locale. */
export type GlossaryEntry = Readonly<Record<string, string | readonly string[] | Record<string, readonly string[]>>>

export interface Settings {
  files: readonly string[]
  locales: readonly string[]
  defaultLocale: string
  /** A string is the path of a Markdown file with tables. */
  glossary: string | readonly (string | GlossaryEntry)[]
}

const LOCALE = /^[a-z]{2,3}(?:[-_][a-z\d]{2,8}){0,2}$/i
const TEXT = { type: 'string', minLength: 1 }
const TEXTS = { type: 'array', items: TEXT }

const defaultLocale: Option<string> = {
  description: 'The language of the file without a suffix.',
  schema: TEXT,
  default: 'en',
  loosenings: () => [],
}

const glossary: Option<Settings['glossary']> = {
  description: 'The path of a Markdown file with tables of terms, or a list of terms and such paths.',
  schema: {
    ...TEXT,
    type: ['string', 'array'],
    items: {
      ...TEXT,
      type: ['string', 'object'],
      properties: { avoid: { ...TEXTS, type: ['array', 'object'], additionalProperties: TEXTS } },
      additionalProperties: TEXT,
    },
  },
  default: [],
  loosenings(before, after) {
    const kept = new Set([after].flat().flatMap(demandsOf))
    const lost = [before].flat().flatMap(demandsOf)
    return lost.filter((demand) => !kept.has(demand)).map((demand) => `loses ${excerpt(demand)}`)
  },
}

function demandsOf(entry: string | GlossaryEntry): string[] {
  if (typeof entry === 'string') return [entry]
  const { avoid = [], ...terms } = entry
  const banned = Object.values(avoid).flat()
  return [
    ...Object.values(terms).map((term) => JSON.stringify(term)),
    ...banned.map((rendering) => `the ban on "${rendering}"`),
  ]
}

export const settings: Option<Settings> = {
  ...optionGroup<Settings>('Documents that are kept in several languages.', {
    files: option.globs({
      description: 'The documents that must be translated. One that has a record is paired too.',
      default: [],
      looser: 'fewer',
    }),
    locales: option.strings({
      description: 'The suffixes of the translations, such as "zh" for foo.zh.md.',
      default: [],
      looser: 'fewer',
    }),
    defaultLocale,
    glossary,
  }),
  faultOf({ locales, defaultLocale, glossary }) {
    const keys = [glossary].flat().flatMap((entry) => (typeof entry === 'string' ? [] : Object.keys(entry)))
    const wrong = [...locales, defaultLocale].find((locale) => !LOCALE.test(locale))
    if (wrong !== undefined) return `"${excerpt(wrong)}" in pairs is not a locale such as "zh" or "pt-BR".`
    const unknownKey = keys.find((key) => key !== 'avoid' && !LOCALE.test(key))
    return unknownKey && `"${excerpt(unknownKey)}" in pairs.glossary is neither a locale nor "avoid".`
  },
}
