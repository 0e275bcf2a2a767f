import { type Change, type Context, defineRule, inWords, type Problem } from '@jidoka/core'
import { isMarkdown } from '@jidoka/syntax/markdown'
import { type Cell, hasChanged, type Row } from '../freshness/align.js'
import { placeOf, titleOf, whatHappened, whatToDo } from '../freshness/describe.js'
import { blobHash } from '../freshness/hashes.js'
import { isFresh, standingOf } from '../freshness/standing.js'
import { outlineOf } from '../page/outline.js'
import { type Page, readPages, textOf } from '../page/page.js'
import { type Corpus, corpusOf, type Pair, type Side } from '../pair/corpus.js'
import { formerPair, touchedPairs } from '../pair/touched.js'
import { capitalize, confirmCommand, pathOperand, showPath } from '../pair/wording.js'
import { CONFIRMED_PAIR } from './example.js'

export const fresh = defineRule({
  id: 'pairs/fresh',
  level: 'error',
  summary: 'A section of a paired document changed since its languages were confirmed to agree.',
  why: 'Both languages have equal authority, so readers of the other one are now told something else.',
  details: `\`jidoka confirm DOC\` records a hash of each section in each language. Any later edit to a section's prose makes it
stale until the pair is confirmed again. Line ends do not count, and code blocks are left to \`pairs/structure\`.

A change that confirms a section although only one language changed gets a warning: a typo fix is legitimate, and a
skipped translation is not. Rewrapping and comments get none.`,
  example: {
    base: CONFIRMED_PAIR,
    failing: { 'guide.md': '## Run\n\nStart it.\n' },
    passing: {
      'guide.md': '## Run\n\nStart it.\n',
      'guide.zh.md': '## 运行\n\n启动它。\n',
      'guide.i18n.yaml': '/run:\n  en: b6ee0068073ac489\n  zh: 202ea56d48d2c025\n',
    },
  },

  selects: isMarkdown,
  facts: [outlineOf],
  checkFile(file, context) {
    const corpus = corpusOf(context)
    const pair = corpus.pairOf(file)
    return pair ? problemsOf(pair, corpus).filter((problem) => problem.file === file) : []
  },
  checkChange(change, context) {
    const pairs = touchedPairs(change, context)
    change.base.preload(pairs.flatMap(({ sides, recordPath }) => [recordPath, ...sides.map(({ path }) => path)]))
    return pairs.flatMap((pair) => {
      const problems = problemsOf(pair, corpusOf(context))
      const former = formerPair(pair, change, context)
      if (former === undefined) return problems
      if (problems.length === 0) return confirmedAlone(pair, former, change, context)
      const old = new Set(problemsOf(former, corpusOf(context, change.base)).map(({ key }) => key))
      return problems.filter(({ key }) => !old.has(key))
    })
  },
})

function problemsOf(pair: Pair, corpus: Corpus): Problem[] {
  const { source, record, recordPath } = pair
  if (record === undefined || !corpus.has(source) || !pair.sides.slice(1).some(({ path }) => corpus.has(path)))
    return []
  const confirm = `then run ${confirmCommand(source)}.`
  const check = `Check that the languages say the same, ${confirm}`
  // With the contents in the key, each further edit to a stale document is new.
  const contentOf = ({ locale, path }: Side): string => `${locale} ${blobHash(corpus.snapshot.text(path) ?? '')}`
  const ofFile = (side: Side, message: string, fix = check): Problem => ({
    file: side.path,
    key: pair.sides.map(contentOf).join(' '),
    message,
    fix,
  })
  if (record.fault) return [ofFile(pair.sides[0], `The record ${showPath(recordPath)} ${record.fault}.`)]

  const { rows, unrecorded, changedSomewhere } = standingOf(corpus, pair, record)
  const brief = `\`jidoka brief ${pathOperand(source)}\` shows the change.`
  return [
    ...unrecorded
      .slice(-1)
      .map((side) => ofFile(side, `This translation was never confirmed in ${showPath(recordPath)}.`)),
    ...changedSomewhere.map((side) => {
      const others = inWords(pair.sides.filter((other) => other !== side).map(({ path }) => showPath(path)))
      return ofFile(
        side,
        `${showPath(side.path)} changed since it was confirmed.`,
        `Update ${others} to say the same, ${confirm}`,
      )
    }),
    ...rows.map((row) => ({
      ...whereIs(row),
      message: `${capitalize(titleOf(row))} ${whatHappened(row)} since the pair was confirmed.`,
      fix: `${whatToDo(row)}, ${confirm} ${brief}`,
    })),
  ]
}

function whereIs({ cells, entry }: Row): Pick<Problem, 'file' | 'at' | 'key'> {
  const changed = cells.filter(hasChanged)
  const { page, section, previous } = changed[0] as Cell
  const key = [entry?.key, ...changed.map(({ page, state, hash }) => `${page.locale} ${state} ${hash}`)].join(' ')
  return { file: page.path, at: { line: section?.line ?? previous?.endLine ?? 1 }, key }
}

/** The sections that the change confirms anew although some language is as the base's record had it. */
function confirmedAlone(pair: Pair, former: Pair, change: Change, context: Context): Problem[] {
  if (!pair.record || !former.record || former.record.fault) return []
  const standing = standingOf(corpusOf(context), pair, former.record)
  if (isFresh(standing)) return []
  const earlier = readPages(corpusOf(context, change.base), former)
  const wasFresh = isFresh(standingOf(corpusOf(context, change.base), former, former.record))
  const isReworded = (cell: Cell): boolean => hasChanged(cell) && !(wasFresh && readsAsBefore(cell, earlier))
  return standing.rows
    .filter(({ cells }) => cells.some(isReworded) && !cells.every(hasChanged))
    .map((row) => {
      const lagging = inWords(row.cells.filter((cell) => !hasChanged(cell)).map(placeOf))
      return {
        ...whereIs(row),
        doubtful: true,
        message: `${capitalize(titleOf(row))} ${whatHappened(row)} alone, and the pair was confirmed.`,
        fix: `If the meaning changed, update ${lagging} and run ${confirmCommand(pair.source)} again. A typo fix needs nothing more.`,
      }
    })
}

function readsAsBefore({ page, section }: Cell, earlier: readonly Page[]): boolean {
  const wording = (text: string): string => text.replace(/<!--[^]*?(?:-->|$)|\s+/g, '')
  const before = earlier.find(({ locale }) => locale === page.locale)
  const now = section && wording(textOf(page, section))
  return before?.sections.some((old) => wording(textOf(before, old)) === now) ?? false
}
