import { type Change, type Context, defineRule, inWords, type Problem } from '@jidoka/core'
import { type Corpus, corpusOf, isPairFile, type Pair, translationPath } from '../pair/corpus.js'
import { formerPair, touchedPairs, touchedPaths } from '../pair/touched.js'
import { confirmCommand, pathOperand, showPath } from '../pair/wording.js'
import { CONFIRMED_PAIR } from './example.js'

/** A file that a pair lacks. */
interface Gap {
  /** A locale, or "record". */
  role: string
  path: string
}

export const complete = defineRule({
  id: 'pairs/complete',
  level: 'error',
  summary: 'A paired document lacks one of its languages, or its record.',
  why: 'Readers of that language lose the document, or nothing keeps the languages in step.',
  details: `A document is paired when it matches \`pairs.files\` or has a record: \`foo.md\`, \`foo.zh.md\` and \`foo.i18n.yaml\`.
They are renamed together and deleted together. Deleting the record does not unpair a document that stays.`,
  example: {
    base: CONFIRMED_PAIR,
    failing: { 'guide.zh.md': null },
    passing: { 'guide.md': null, 'guide.zh.md': null, 'guide.i18n.yaml': null },
  },

  selects: isPairFile,
  checkFile(file, context) {
    const corpus = corpusOf(context)
    const pair = corpus.pairOf(file)
    return pair && membersOf(pair, corpus)[0] === file ? describe(pair, gapsOf(pair, corpus), corpus) : []
  },
  checkChange(change, context) {
    const [base, head] = [corpusOf(context, change.base), corpusOf(context, change.head)]
    // What the base paired stays paired, under whatever name it has now.
    const inherited = base.pairsOf(touchedPaths(change)).flatMap((former) => successorsOf(former, change, head))
    const pairs = new Map([...touchedPairs(change, context), ...inherited].map((pair) => [pair.source, pair]))
    return [...pairs.values()].flatMap((pair) => describe(pair, newGaps(pair, change, context), head, change))
  },
})

function successorsOf(former: Pair, change: Change, head: Corpus): Pair[] {
  const renamed = change.pathAfter(former.source)
  const sources = new Set([former.source, ...(renamed !== undefined && isPairFile(renamed) ? [renamed] : [])])
  return [...sources]
    .filter((source) => (former.record?.entries.length ?? 0) > 0 || head.isPaired(source))
    .map((source) => {
      const pair = head.assemble(source)
      if (pair.record) return pair
      const lost = former.sides.slice(1).filter((side) => !pair.sides.some(({ locale }) => locale === side.locale))
      return {
        ...pair,
        sides: [...pair.sides, ...lost.map(({ locale }) => ({ locale, path: translationPath(source, locale) }))],
      }
    })
}

function newGaps(pair: Pair, change: Change, context: Context): Gap[] {
  const base = corpusOf(context, change.base)
  const former = formerPair(pair, change, context)
  const old = former ? gapsOf(former, base).map(({ role }) => role) : []
  return gapsOf(pair, corpusOf(context, change.head)).filter(({ role }) => !old.includes(role))
}

function membersOf({ sides, recordPath }: Pair, corpus: Corpus): string[] {
  return [...sides.map(({ path }) => path), recordPath].filter((path) => corpus.has(path))
}

function gapsOf(pair: Pair, corpus: Corpus): Gap[] {
  const { source, sides, record, recordPath } = pair
  // Other tools keep translated strings in files of the same name.
  if (!sides.some(({ path }) => corpus.has(path)) && !record?.entries.length) return []
  const anyTranslation = sides.length > 1 ? [] : [{ role: 'translation', path: translationPath(source, 'LOCALE') }]
  const wanted = [
    ...sides.map(({ locale, path }) => ({ role: locale, path })),
    ...anyTranslation,
    { role: 'record', path: recordPath },
  ]
  return wanted.filter(({ path }) => !corpus.has(path))
}

function describe(pair: Pair, gaps: readonly Gap[], corpus: Corpus, change?: Change): Problem[] {
  const members = membersOf(pair, corpus)
  const [file] = members
  if (file === undefined || gaps.length === 0) return []
  const missing = inWords(gaps.map(({ path }) => showPath(path)))
  return [
    {
      file,
      key: gaps.map(({ role }) => role).join(' '),
      message: `This document is paired, but ${missing} ${gaps.length === 1 ? 'is' : 'are'} missing.`,
      fix: repairOf(pair, gaps, members, corpus, change),
    },
  ]
}

function repairOf(pair: Pair, gaps: readonly Gap[], members: string[], corpus: Corpus, change?: Change): string {
  const confirm = `run ${confirmCommand(pair.source)}`
  const missing = inWords(gaps.map(({ path }) => showPath(path)))
  const moved = gaps.flatMap(({ path }) => change?.pathAfter(path) ?? [])
  const left = members
    .map((path) => change?.pathBefore(path))
    .find((path) => path !== undefined && !members.includes(path))
  const theRest = inWords(members.map(showPath))
  if (moved[0] !== undefined) return `Rename ${theRest} to match ${showPath(moved[0])}, or undo that rename.`
  if (left !== undefined) return `Rename the files that went with ${showPath(left)} to ${missing}, then ${confirm}.`
  if (gaps.some(({ path }) => change?.base.entries.has(path)) || !corpus.has(pair.source))
    return `Restore ${missing}. If the document is to go, delete ${theRest} too.`

  const translations = gaps.filter(({ role }) => role !== 'record').map(({ path }) => showPath(path))
  if (translations.length === 0) return `Check that the languages say the same, then ${confirm}.`
  const terms = `\`jidoka brief ${pathOperand(pair.source)}\` lists the terms to use.`
  return `Translate it into ${inWords(translations)}, keeping its headings, code blocks and links, then ${confirm}. ${terms}`
}
