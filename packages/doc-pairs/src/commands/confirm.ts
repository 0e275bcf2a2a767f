import { type Context, inWords, nameOf, type Problem, Refusal } from '@jidoka/core'
import { blobHash } from '../freshness/hashes.js'
import { digesterOf, entriesOf, isFresh, standingOf } from '../freshness/standing.js'
import { type Page, readPage } from '../page/page.js'
import { type Corpus, corpusOf, isPairFile, type Pair, type Side, suffixOf } from '../pair/corpus.js'
import { hasConflict, renderRecord } from '../pair/record.js'
import { showPath } from '../pair/wording.js'
import { compareStructure } from '../structure/compare.js'

/** A document's files, by their paths in the repository. */
export interface PairFiles {
  /** The unsuffixed file first. */
  sides: string[]
  record: string
  /** False for a document that has translations, but neither a record nor a glob in the config. */
  isPaired: boolean
}

/** The pair that a path belongs to, or would once confirmed. */
export function findPair(path: string, context: Context): PairFiles | undefined {
  const corpus = corpusOf(context)
  const pair = isPairFile(path) ? pairNamedBy(path, corpus) : undefined
  const isPaired = pair !== undefined && corpus.isPaired(pair.source)
  if (!pair || (!isPaired && pair.sides.length < 2)) return undefined
  return { sides: pair.sides.map(({ path }) => path), record: pair.recordPath, isPaired }
}

/** The unsuffixed file of every pair. */
export function pairedDocs(context: Context): string[] {
  const corpus = corpusOf(context)
  const sources = corpus.pairsOf(context.snapshot.files).map(({ source }) => source)
  return sources.filter((source) => corpus.has(source))
}

/** A translation joins its pair by being named. */
export function pairNamedBy(path: string, corpus: Corpus): Pair {
  const pair = corpus.assemble(corpus.sourceOf(path))
  const locale = suffixOf(path)
  const isNew = locale !== undefined && path !== pair.recordPath && !pair.sides.some((side) => side.path === path)
  return isNew && corpus.has(path) ? { ...pair, sides: [...pair.sides, { locale, path }] } : pair
}

export interface Confirmation {
  /** The record's path. */
  path: string
  /** Its new text; undefined if it holds as it is. */
  text: string | undefined
  /** What `pairs/structure` reports as errors by default. */
  differences: Problem[]
}

/** The record that confirms the pair of `path` as it stands. Throws `Refusal` if there can be none. */
export function confirmPair(path: string, context: Context): Confirmation {
  const corpus = corpusOf(context)
  const named = pairNamedBy(path, corpus)
  const [source, ...translations] = pagesToConfirm(named, corpus)
  const pair: Pair = { ...named, sides: [source, ...translations] }
  const { record, recordPath } = pair
  const differences = translations
    .flatMap((translation) => compareStructure({ source, translation }, pair, corpus))
    .filter(({ doubtful }) => !doubtful)
  const holds =
    record && !record.fault && record.locales.length === pair.sides.length && isFresh(standingOf(corpus, pair, record))
  if (holds && record.form === 'files' && !isRenamed(pair, corpus))
    return { path: recordPath, text: undefined, differences }

  const before = corpus.snapshot.text(recordPath)
  if (record?.fault && record.entries.length === 0 && !hasConflict(before ?? ''))
    throw new Refusal(
      `${showPath(recordPath)} is no translation record, so it was left alone. If nothing needs it, delete it.`,
    )
  const pages = [source, ...translations]
  const blocks =
    record?.form === 'files'
      ? pages.map(({ path, text }) => [`${nameOf(path)}: ${blobHash(text)}`])
      : entriesOf(pages, digesterOf(corpus, pair.source)).map(({ key, hashes }) => [
          `${key}:`,
          ...Object.entries(hashes).map(([locale, hash]) => `  ${locale}: ${hash}`),
        ])
  const text = renderRecord(blocks, before)
  const misaligned = translations.find((translation) => translation.sections.length !== source.sections.length)
  if (misaligned && record?.form !== 'files')
    throw new Refusal(
      `${showPath(source.path)} has ${source.sections.length - 1} headings and ${showPath(misaligned.path)} has ${misaligned.sections.length - 1}. Give them the same structure first.`,
    )
  return { path: recordPath, text: text === before ? undefined : text, differences }
}

function isRenamed({ source, recordPath }: Pair, { snapshot }: Corpus): boolean {
  return !`\n${snapshot.text(recordPath)}`.includes(`\n${nameOf(source)}:`)
}

/** A language that only the record knows may be dropped, as long as one translation remains. */
function pagesToConfirm({ source, sides }: Pair, corpus: Corpus): [Page, ...Page[]] {
  const isMissing = ({ path }: Side): boolean => !corpus.has(path)
  const hasTranslation = sides.slice(1).some((side) => !isMissing(side))
  const missing = sides.filter(
    (side) => isMissing(side) && (side.path === source || !hasTranslation || corpus.demands(source, side.locale)),
  )
  if (missing.length > 0 || !hasTranslation) {
    const what = inWords(missing.map(({ path }) => showPath(path))) || 'its translation'
    throw new Refusal(
      `${showPath(source)} cannot be confirmed without ${what}. Write or restore what is missing first.`,
    )
  }
  const pageOf = (side: Side): Page => {
    const page = readPage(corpus, side)
    if (page === undefined) throw new Refusal(`${showPath(side.path)} cannot be read as Markdown.`)
    const outsideCode = page.sections.flatMap(({ blocks }) => blocks.map((block) => page.text.slice(...block)))
    if (outsideCode.some(hasConflict))
      throw new Refusal(`${showPath(side.path)} is in a merge conflict. Resolve that first.`)
    return page
  }
  return [
    pageOf(sides[0]),
    ...sides
      .slice(1)
      .filter((side) => !isMissing(side))
      .map(pageOf),
  ]
}
