import { type Context, nameOf, saysGenerated } from '@jidoka/core'

const RECORD_NAME =
  /(?:^|[-_. ])(?:change[-_ ]?logs?|release[-_ ]?notes|licen[cs]es?|unlicense|third[-_ ]?party[-_ ]?notices?)(?:[-_. ]|$)|^(?:changes|history|news|releases|copying|notices?|authors|contributors)\./i
const RECORD_FOLDER = /(?:^|\/)(?:change[-_]?logs?|release[-_]?notes|licen[cs]es|\.changeset)\//i

/** Changelogs and licences grow by nature, a tool's output is not written by hand, and a translation follows its twin. */
export function hasNoBudget(path: string, { snapshot }: Context): boolean {
  if (RECORD_NAME.test(nameOf(path)) || RECORD_FOLDER.test(path)) return true
  const original = originalOf(path)
  if (original.some((twin) => snapshot.kindOf(twin) === 'file')) return true
  return saysGenerated(snapshot.peek(path) ?? '')
}

/** The docs that `foo.zh.md`, `foo.pt-BR.md` or `README_ja.md` would translate. */
function originalOf(path: string): string[] {
  const match = /^(.+?)[._-]([a-z]{2})(?:[-_][a-z\d]{2,4}){0,2}(\.[a-z]+)$/i.exec(nameOf(path))
  const [, stem = '', language = '', extension = ''] = match ?? []
  return match && isLanguage(language) ? [path.slice(0, -nameOf(path).length) + stem + extension] : []
}

function isLanguage(code: string): boolean {
  // Country codes, but usual in the names of translations.
  if (['cn', 'jp', 'kr'].includes(code.toLowerCase())) return true
  return new Intl.DisplayNames('en', { type: 'language', fallback: 'none' }).of(code) !== undefined
}
