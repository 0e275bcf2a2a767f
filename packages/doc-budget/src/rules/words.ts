import { count, defineRule, excerpt, groupBy, inWords, option, withCommas, type Wording } from '@jidoka/core'
import { isMarkdown } from '@jidoka/syntax/markdown'
import { hasNoBudget } from '../exemptions.js'
import { LONG_DOCUMENT, NONE } from '../growth/allowance.js'
import { kindOf } from '../growth/kind.js'
import { describeOverrun, type Growth, overrunByDefault, overrunOf } from '../growth/overrun.js'
import { type Section, sectionsIn, sectionsOf, wordsIn } from '../prose/sections.js'

const SMALL_BUDGET = '{ "rules": { "budget/words": ["error", { "max": 10 }] } }\n'
/** A limit up to this far above a document's size, plus 100 words, only records that size. */
const RECORDED_SHARE = 1.1
const WHAT_TO_CUT = 'repetition, history, and what the code already says.'

export const words = defineRule<{ max: number }>({
  id: 'budget/words',
  level: 'error',
  summary: 'A document is longer than its word budget.',
  why: 'People skip a long document and agents pay for it in context, so it goes unread and stale.',
  details: `Visible prose counts, tables and inline code included. Front matter, code blocks, comments and addresses do not.
Each Chinese or Japanese character is one word.

A limit that the config sets is exact, as is the default under \`strict\`: a document that is over it may shrink or move,
but not grow. Under the default limit, a change may add this much to a document that ends up over it:

| Document | One change | Small additions together |
| --- | --- | --- |
| Instructions that an agent loads, and what they import other than a README | 79 words | 200 words |
| A plan or a log, or any other document when no code changes | 300 words | 750 words |
| Any other document, when code changes too | a word for each word of new code, at least 600 and at most 2,000 | no limit |
| Test data, a blog post, a versioned copy, or a translation in a language's folder | no limit | no limit |

Text that moves from another document is not counted, unless it moves from a manual into instructions. Small additions
are summed over the latest 100 commits of the base, back to the last larger one, and cuts are taken off. A shallow clone
sums the commits that it has. Five words always pass, so that a sentence can be corrected.

\`check --all\` and remark have no change to judge, so they report every document that is over its limit. In the command,
a document gets one finding from this rule, \`budget/bytes\` and \`budget/agent-context\` together.

Changelogs, licences and files that say that they are generated are exempt, and so is a translation such as
\`foo.zh.md\` beside a \`foo.md\`.`,
  options: {
    max: option.integer({
      description: 'The most words that a document may have.',
      default: LONG_DOCUMENT,
      looser: 'higher',
    }),
  },
  defaultsFor: [{ files: ['**/reference/**', '**/api/**'], options: { max: 4000 } }],
  example: {
    base: { 'jidoka.json': SMALL_BUDGET },
    failing: { 'docs/setup.md': '# Setup\n\nIt is important to note that you will first need to run the installer.\n' },
    passing: { 'docs/setup.md': '# Setup\n\nRun the installer first.\n' },
  },

  concern: 'budget/size',
  selects: isMarkdown,
  facts: [sectionsOf],
  exempts: hasNoBudget,
  checkFile(file, context) {
    const { max } = context.options(file)
    const sections = sectionsIn(context.snapshot, file)
    const total = wordsIn(sections)
    if (total <= max) return []
    return [
      {
        file,
        key: '',
        measure: total,
        message: `This document has ${count(total, 'word')}, and its budget is ${withCommas(max)}.`,
        fix: `Cut ${count(total - max, 'word')}: ${WHAT_TO_CUT}${whereToCut(sections, [])}`,
      },
    ]
  },
  judgeGrowth({ file, message }, change, context): Wording | undefined {
    const [sections, old] = [sectionsIn(change.head, file), sectionsIn(change.base, change.pathBefore(file))]
    const size = wordsIn(sections)
    const growth: Growth = { unit: 'word', size, limit: context.options(file).max, added: size - wordsIn(old) }
    const overrun = context.isSet(words, file, 'max') ? overrunOf(growth, NONE) : overrunByDefault(file, change, growth)
    if (!overrun) return undefined
    const advice =
      kindOf(file, change.head) === 'instructions'
        ? 'keep the rule, and move its reasons and history to a linked document or the commit message.'
        : WHAT_TO_CUT
    return {
      message: describeOverrun(overrun, message),
      fix: `Cut ${count(overrun.cut, 'word')}: ${advice}${whereToCut(sections, old)}`,
    }
  },
  recordsAsItStands(file, snapshot, { max }) {
    const size = wordsIn(sectionsIn(snapshot, file))
    return size > LONG_DOCUMENT && max <= size * RECORDED_SHARE + 100 && kindOf(file, snapshot) !== 'instructions'
  },
})

/** The sections that grew most. In a new document, those are the longest. */
function whereToCut(sections: readonly Section[], old: readonly Section[]): string {
  if (sections.filter((section) => section.words > 0).length < 2) return ''
  const namesakes = groupBy(old, ({ title }) => title)
  const names = sections
    .map((section) => ({ ...section, words: section.words - (namesakes.get(section.title)?.shift()?.words ?? 0) }))
    .filter((section) => section.words > 0)
    .sort((a, b) => b.words - a.words)
    .slice(0, 3)
    .map(
      ({ title, line, words }) =>
        `${title ? `"${excerpt(title, 50)}"` : 'the opening'} (line ${line}, ${count(words, 'word')})`,
    )
  return ` ${old.length === 0 ? 'The longest sections are' : 'The additions are in'} ${inWords(names)}.`
}
