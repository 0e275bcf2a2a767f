import { type Context, memoize, nameOf, once, saysGenerated, type Snapshot } from '@jidoka/core'

const RECORD_NAME =
  /(?:^|[-_. ])(?:change[-_ ]?logs?|release[-_ ]?notes|licen[cs]es?|unlicense|third[-_ ]?party[-_ ]?notices?)(?:[-_. ]|$)|^(?:changes|history|news|releases|copying|notices?|authors|contributors)\./i
const RECORD_FOLDER = /(?:^|\/)(?:change[-_]?logs?|release[-_]?notes|licen[cs]es|\.changeset)\//i

const JOURNAL_FOLDER =
  /(?:^|\/)[._]?(?:(?:[a-z]+[-_])?plans?|planning|(?:dev|work)?[-_]?logs?|journals?|diary|blogs?|posts|archived?s?|transcripts?|meetings?|minutes|hand-?(?:offs?|overs?)|post-?mortems?|retro(?:spective)?s?)\//i
const JOURNAL_NAME =
  /(?:^|[-_. ])(?:plans?|(?:dev|work)?log|journal|diary|transcript|minutes|hand-?(?:off|over)|post-?mortem|scratchpad)(?:[-_ ][\d-]+)?\./i
const SPECIMEN =
  /(?:^|\/)(?:(?:__)?(?:fixtures?|snapshots?)(?:__)?|test[-_]?data|goldens?|_?templates?|(?:issue|pull_request|merge_request)_templates?)[/.]|[._-](?:expected|golden|snap|template)\.[a-z]+$/i

/** Changelogs and licences grow by nature, a tool's output is not written by hand, and a translation follows its twin. */
export function hasNoBudget(path: string, context: Context): boolean {
  return hasNoBudgetByName(path, context) || isGenerated(path, context.snapshot)
}

export function hasNoBudgetByName(path: string, { snapshot }: Context): boolean {
  return isRecord(path) || isTranslation(path, snapshot)
}

export function isRecord(path: string): boolean {
  return RECORD_NAME.test(nameOf(path)) || RECORD_FOLDER.test(path)
}

/** A plan, a log or a post, whose job is to tell how the work went. */
export function isJournal(path: string): boolean {
  return JOURNAL_FOLDER.test(path) || JOURNAL_NAME.test(nameOf(path))
}

/** A test's data or a template, which nobody reads as a document. */
export function isSpecimen(path: string): boolean {
  return SPECIMEN.test(path)
}

export function isGenerated(path: string, snapshot: Snapshot): boolean {
  return saysGenerated(snapshot.peek(path) ?? '')
}

export function isTranslation(path: string, snapshot: Snapshot): boolean {
  return originalOf(path).some((twin) => snapshot.kindOf(twin) === 'file')
}

/** The docs that `foo.zh.md`, `foo.pt-BR.md` or `README_ja.md` would translate. */
function originalOf(path: string): string[] {
  const match = /^(.+?)[._-]([a-z]{2})(?:[-_][a-z\d]{2,4}){0,2}(\.[a-z]+)$/i.exec(nameOf(path))
  const [, stem = '', language = '', extension = ''] = match ?? []
  return match && isLanguage(language) ? [path.slice(0, -nameOf(path).length) + stem + extension] : []
}

const languageNames = once(() => new Intl.DisplayNames('en', { type: 'language', fallback: 'none' }))
/** Country codes, but usual in the names of translations. */
const MISNOMERS = new Set(['cn', 'jp', 'kr'])

/** Takes two letters. */
export const isLanguage = memoize((code) => MISNOMERS.has(code.toLowerCase()) || languageNames().of(code) !== undefined)
