import { type Context, memoize, printable } from '@jidoka/core'
import { type Cell, hasChanged, type Row } from '../freshness/align.js'
import { placeOf, titleOf, whatHappened, whatToDo } from '../freshness/describe.js'
import { sectionDigest, verbatimDigest } from '../freshness/hashes.js'
import { type Standing, standingOf } from '../freshness/standing.js'
import { findersOf } from '../glossary/matcher.js'
import { termsOf } from '../glossary/terms.js'
import { earlierPage, type Page, readPages, textOf } from '../page/page.js'
import { type Corpus, corpusOf, type Pair } from '../pair/corpus.js'
import { capitalize, confirmCommand, showLines, showPath } from '../pair/wording.js'
import { compareStructure } from '../structure/compare.js'
import { diffLists } from '../structure/difference.js'
import { pairNamedBy } from './confirm.js'

/** A file's earlier texts, newest first. */
export type Versions = (path: string) => Iterable<string>

/** Finds a section's text as it was confirmed. */
type Recall = (cell: Cell, hash: string) => string | undefined

/** Of a longer section, the other side is shown only around the change. */
const LONG_SECTION = 30

/** What a translator needs to bring the pair of `path` back in step, as Markdown. */
export function briefOf(path: string, context: Context, versions: Versions): string {
  const corpus = corpusOf(context)
  const pair = pairNamedBy(path, corpus)
  const pages = readPages(corpus, pair)
  const standing = pair.record && !pair.record.fault ? standingOf(corpus, pair, pair.record) : undefined
  const recall = recallFrom(corpus, standing, versions)
  const parts = [
    ...wholeFileTasks(pair, pages, standing, corpus),
    ...(standing?.rows ?? []).map((row) => briefOfRow(row, recall, corpus)),
    ...structureTasks(pair, pages, corpus),
  ]
  if (parts.length === 0) return `${showPath(pair.source)} is in step.\n`
  return printable(`# ${showPath(pair.source)}\n\n${parts.join('\n\n')}\n\nThen run ${confirmCommand(pair.source)}.\n`)
}

function wholeFileTasks(pair: Pair, pages: readonly Page[], standing: Standing | undefined, corpus: Corpus): string[] {
  const missing = pair.sides.filter(({ path }) => !corpus.has(path))
  const unwritten = missing.flatMap(({ path, locale }) => [
    `Write ${showPath(path)}: translate the whole document, keeping its headings, code blocks and links.`,
    ...glossaryFor(corpus, locale, pages[0]?.text ?? '', ''),
  ])
  if (pair.sides.length < 2) return ['Translate the whole document, keeping its headings, code blocks and links.']
  if (standing === undefined) {
    const why = pair.record?.fault ? `The record ${pair.record.fault}` : 'There is no record'
    return missing.length > 0 ? unwritten : [`${why}, so no section can be singled out. Compare the languages in full.`]
  }
  const unplaced = [...standing.unrecorded, ...standing.changedSomewhere]
  return [
    ...unwritten,
    ...unplaced.map(
      ({ path }) => `${showPath(path)} is not as confirmed, and no section can be singled out. Compare it in full.`,
    ),
  ]
}

function structureTasks(pair: Pair, [source, ...translations]: readonly Page[], corpus: Corpus): string[] {
  const problems = translations.flatMap((translation) =>
    source ? compareStructure({ source, translation }, pair, corpus) : [],
  )
  const lines = problems
    .filter(({ doubtful }) => !doubtful)
    .map(({ file, at, message }) => `- ${showPath(file)}:${at?.line ?? 1}: ${message}`)
  return lines.length > 0 ? [`## Differences in structure\n\n${lines.join('\n')}`] : []
}

function briefOfRow(row: Row, recall: Recall, corpus: Corpus): string {
  const changes = row.cells.filter(hasChanged).map((cell) => {
    const hash = row.entry?.hashes[cell.page.locale]
    return { cell, now: presentText(cell), before: hash === undefined ? '' : recall(cell, hash) }
  })
  const shownChanges = changes.flatMap(({ cell, now, before }) => {
    if (before !== undefined && before !== now)
      return `The change in ${placeOf(cell)}:\n\n${fence('diff', diffOf(before, now))}`
    return cell.state === 'changed' ? `${placeOf(cell)} now reads:\n\n${fence('markdown', now)}` : []
  })
  const others = row.cells.filter((cell) => !hasChanged(cell)).flatMap((cell) => presentLines(cell, changes[0]))
  const [source, ...translations] = row.cells
  const terms = translations.flatMap((translation) =>
    glossaryFor(
      corpus,
      translation.page.locale,
      source ? presentText(source) : '',
      hasChanged(translation) ? presentText(translation) : '',
    ),
  )
  return [
    `## ${capitalize(titleOf(row))} ${whatHappened(row)}`,
    `${whatToDo(row)}.`,
    ...shownChanges,
    ...others,
    ...terms,
  ].join('\n\n')
}

function presentText({ page, section }: Cell): string {
  return section ? textOf(page, section) : ''
}

/** A long section narrows to the paragraphs that stand where the changed ones stood, if it has as many as they had. */
function presentLines(cell: Cell, change?: { before: string | undefined; now: string }): string[] {
  const { page, section } = cell
  if (section === undefined) return []
  const show = (text: string, line: number): string =>
    `${showLines(page.path, { line, endLine: line + lineCount(text) - 1 })} reads:\n\n${fence('markdown', text)}`
  const text = presentText(cell)
  const [own = [], before = [], now = []] = [text, change?.before ?? '', change?.now ?? ''].map((whole) =>
    whole.split(/(?<=\n\n)(?!\n)/),
  )
  if (lineCount(text) <= LONG_SECTION || own.length !== before.length || now.join('') === '')
    return [show(text, section.line)]

  const touched = new Set<number>()
  let at = 0
  for (const { count, added, removed } of diffLists(before, now, (a, b) => a.trim() === b.trim())) {
    if (added) touched.add(Math.max(0, at - 1))
    else for (const end = at + count; at < end; at += 1) if (removed) touched.add(at)
  }
  return [...touched].map((index) =>
    show(own[index]?.trimEnd() ?? '', section.line + lineCount(own.slice(0, index).join('')) - 1),
  )
}

function lineCount(text: string): number {
  return text.split('\n').length
}

/** The changed lines, each run with one line of context. */
function diffOf(before: string, after: string): string {
  const linesOf = (text: string): string[] => (text === '' ? [] : text.split('\n'))
  const runs = diffLists(linesOf(before), linesOf(after), (a, b) => a === b)
  const lines = runs.flatMap(({ value, added, removed }, at) => {
    if (added || removed) return value.map((line) => (added ? '+' : '-') + line)
    const kept = [at > 0 ? value.slice(0, 1) : [], at < runs.length - 1 ? value.slice(-1) : []]
    if (value.length <= kept.flat().length) return value.map((line) => ` ${line}`)
    return kept.flatMap((edge, side) => [
      ...(side === 1 && kept.flat().length === 2 ? ['…'] : []),
      ...edge.map((line) => ` ${line}`),
    ])
  })
  return lines.join('\n')
}

/** Longer than any run of backticks inside, so that the text stays text. */
function fence(language: string, text: string): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2)
  const marks = '`'.repeat(longest + 1)
  return `${marks}${language}\n${text}\n${marks}`
}

function glossaryFor(corpus: Corpus, locale: string, sourceText: string, translationText: string): string[] {
  const terms = termsOf(corpus, locale)
  const { inSource, inTranslation } = findersOf(terms)
  const [used, rendered] = [inSource(sourceText), inTranslation(translationText)].map(
    (found) => new Set(found.map(({ phrase }) => phrase)),
  )
  const lines = terms
    .filter(({ term, rendering }) => used?.has(term) === true || rendered?.has(rendering))
    .map(({ term, rendering, avoid, notes }) =>
      [`- ${term} → ${rendering}`, ...(avoid.length > 0 ? [`avoid: ${avoid.join(', ')}`] : []), ...notes].join('; '),
    )
  return lines.length > 0 ? [`Terms (${corpus.settings.defaultLocale} → ${locale}):\n\n${lines.join('\n')}`] : []
}

function recallFrom(corpus: Corpus, standing: Standing | undefined, versions: Versions): Recall {
  const searches = memoize((path) => ({ seen: [] as Page[], rest: versions(path)[Symbol.iterator]() }))
  return ({ page }, hash) => {
    const digestOf = standing?.confirmed ? verbatimDigest : sectionDigest.bind(undefined, corpus)
    const textIn = (old: Page): string | undefined => {
      const section = old.sections.find((one) => {
        const digest = digestOf(old, one)
        return digest.hash === hash || digest.variants().includes(hash)
      })
      return section && textOf(old, section)
    }
    const firstIn = (pages: readonly Page[]): string | undefined => pages.map(textIn).find((text) => text !== undefined)
    if (standing?.confirmed) return firstIn(standing.confirmed.filter(({ path }) => path === page.path))

    const { seen, rest } = searches(page.path)
    let found = firstIn(seen)
    for (let next; found === undefined && !(next = rest.next()).done;) {
      const old = earlierPage(page, next.value)
      if (old) seen.push(old)
      found = old && textIn(old)
    }
    return found
  }
}
