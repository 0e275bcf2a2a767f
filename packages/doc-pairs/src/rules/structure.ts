import { type Context, defineRule, once } from '@jidoka/core'
import { isMarkdown } from '@jidoka/syntax/markdown'
import { standingOf } from '../freshness/standing.js'
import { outlineOf } from '../page/outline.js'
import { readPagePair } from '../page/page.js'
import { corpusOf, type Pair } from '../pair/corpus.js'
import { touchedSides } from '../pair/touched.js'
import { compareStructure } from '../structure/compare.js'
import type { PagePair } from '../structure/difference.js'
import { tokensOf } from '../structure/tokens.js'
import { CONFIRMED_PAIR } from './example.js'

export const structure = defineRule({
  id: 'pairs/structure',
  level: 'error',
  summary: 'The languages of a paired document differ in what no translation should change.',
  why: 'Readers of one language get a command, a step or a link that the others do not.',
  details: `Errors: the depths of headings, the content of code blocks, the size of tables, the kind and length of lists, and
the targets of links. A link may differ in its locale, and in a fragment that names the same heading. Links between a
document's own languages are free.

Warnings: an identifier in inline code or a number that the other side's section lacks, different images, and a link
to a paired document in another language.

\`--fix\` copies a code block that the change edits on one side only.`,
  example: {
    base: CONFIRMED_PAIR,
    failing: { 'guide.md': '## Run\n\n```sh\nmake run\n```\n' },
    passing: { 'guide.md': '## Run\n\n```sh\nmake run\n```\n', 'guide.zh.md': '## 运行\n\n```sh\nmake run\n```\n' },
  },

  selects: isMarkdown,
  facts: [outlineOf, tokensOf],
  affected: touchedSides,
  checkFile(file, context) {
    const corpus = corpusOf(context)
    const pages = readPagePair(corpus, file)
    return pages
      ? compareStructure(
          pages,
          pages.pair,
          corpus,
          once(() => earlierPages(file, pages.pair, context)),
        )
      : []
  },
})

/** The two pages before the change or, failing that, as a whole-file record confirmed them. */
function earlierPages(file: string, pair: Pair, context: Context): PagePair | undefined {
  const { change } = context
  if (change) return readPagePair(corpusOf(context, change.base), change.pathBefore(file) ?? file)
  const pages = (pair.record?.form === 'files' && standingOf(corpusOf(context), pair, pair.record).confirmed) || []
  const [source, translation] = [pair.source, file].map((wanted) => pages.find(({ path }) => path === wanted))
  return source && translation && { source, translation }
}
