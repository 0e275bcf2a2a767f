import { type Context, isChangelog, isGenerated, isInArchive, isTestData, nameOf, type Snapshot } from '@jidoka/core'

const LEGAL_NAME =
  /(?:^|[-_. ])(?:licen[cs]es?|unlicense|third[-_ ]?party[-_ ]?notices?)(?:[-_. ]|$)|^(?:copying|notices?|authors|contributors)\./i
const LEGAL_FOLDER = /(?:^|\/)licen[cs]es\//i

const JOURNAL_FOLDER =
  /(?:^|\/)[._]?(?:(?:[a-z]+[-_])?plans?|planning|(?:dev|work)?[-_]?logs?|journals?|diary|blogs?|posts|transcripts?|meetings?|minutes|hand-?(?:offs?|overs?)|post-?mortems?|retro(?:spective)?s?)\//i
const JOURNAL_NAME =
  /(?:^|[-_. ])(?:plans?|(?:dev|work)?log|journal|diary|transcript|minutes|hand-?(?:off|over)|post-?mortem|scratchpad)(?:[-_ ][\d-]+)?\./i
const SPECIMEN =
  /(?:^|\/)(?:fixtures?|snapshots?|goldens?|_?templates?|(?:issue|pull_request|merge_request)_templates?)[/.]|[._-](?:expected|golden|snap|template)\.[a-z]+$/i

/** Changelogs and licences grow by nature, a tool's output is not written by hand, and a translation follows its original. */
export function hasNoBudget(path: string, context: Context): boolean {
  return hasNoBudgetByName(path, context) || isGenerated(context.snapshot, path)
}

export function hasNoBudgetByName(path: string, { snapshot }: Context): boolean {
  return isChangelogOrLicence(path) || isTranslation(path, snapshot)
}

export function isChangelogOrLicence(path: string): boolean {
  return isChangelog(path) || LEGAL_NAME.test(nameOf(path)) || LEGAL_FOLDER.test(path)
}

/** A plan, a log or a post, whose job is to tell how the work went. */
export function isJournal(path: string): boolean {
  return isInArchive(path) || JOURNAL_FOLDER.test(path) || JOURNAL_NAME.test(nameOf(path))
}

/** A test's data or a template, which nobody reads as a document. */
export function isSpecimen(path: string): boolean {
  return isTestData(path) || SPECIMEN.test(path)
}

export function isTranslation(path: string, snapshot: Snapshot): boolean {
  return originalOf(path).some((original) => snapshot.kindOf(original) === 'file')
}

/** Languages too, but `setup-ts.md` and `how-to.md` are no translations. */
const TECHNICAL_SUFFIX = /^(?:ts|os|io|to|or|in)$/i

/** The docs that `foo.zh.md`, `foo.pt-BR.md` or `README_ja.md` would translate. */
function originalOf(path: string): string[] {
  const match = /^(.+?)[._-]([a-z]{2})(?:[-_][a-z\d]{2,4}){0,2}(\.[a-z]+)$/i.exec(nameOf(path))
  const [, stem = '', language = '', extension = ''] = match ?? []
  return match && isLanguage(language) && !TECHNICAL_SUFFIX.test(language)
    ? [path.slice(0, -nameOf(path).length) + stem + extension]
    : []
}

/** ISO 639-1, written out because `Intl.DisplayNames` takes as long to start as Node. */
const LANGUAGES = `
  aa ab ae af ak am an ar as av ay az ba be bg bh bi bm bn bo br bs ca ce ch co cr cs cu cv cy da de dv dz ee el en eo
  es et eu fa ff fi fj fo fr fy ga gd gl gn gu gv ha he hi ho hr ht hu hy hz ia id ie ig ii ik in io is it iu iw ja ji
  jv jw ka kg ki kj kk kl km kn ko kr ks ku kv kw ky la lb lg li ln lo lt lu lv mg mh mi mk ml mn mo mr ms mt my na nb
  nd ne ng nl nn no nr nv ny oc oj om or os pa pi pl ps pt qu rm rn ro ru rw sa sc sd se sg sh si sk sl sm sn so sq sr
  ss st su sv sw ta te tg th ti tk tl tn to tr ts tt tw ty ug uk ur uz ve vi vo wa wo xh yi yo za zh zu`
/** Country codes, but usual in the names of translations. */
const MISNOMERS = 'cn jp kr'

/** Takes two letters. */
export function isLanguage(code: string): boolean {
  return [LANGUAGES, MISNOMERS].some((codes) => codes.includes(code.toLowerCase()))
}
