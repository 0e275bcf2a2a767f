import { count, defineRule, excerpt, inWords, option, withCommas } from '@jidoka/core'
import { isMarkdown } from '@jidoka/syntax/markdown'
import { hasNoBudgetByName, hasNoBudget } from '../exemptions.js'
import { type Section, sectionsOf } from '../prose/sections.js'

const SMALL_BUDGET = '{ "rules": { "budget/words": ["error", { "max": 10 }] } }\n'

export const words = defineRule({
  id: 'budget/words',
  level: 'error',
  summary: 'A document is longer than its word budget.',
  why: 'People skip a long document and agents pay for it in context, so it goes unread and stale.',
  details: `Visible prose counts, tables and inline code included. Front matter, code blocks, comments and addresses do not.
Each Chinese or Japanese character is one word.

A document that is already over budget may shrink or move, but not grow. Changelogs, licences and files whose header
says that they are generated are exempt, and so is a translation such as \`foo.zh.md\` beside a \`foo.md\`.`,
  options: {
    max: option.integer({ description: 'The most words that a document may have.', default: 1000, looser: 'higher' }),
  },
  defaultsFor: [{ files: ['**/reference/**', '**/api/**'], options: { max: 4000 } }],
  example: {
    base: { 'jidoka.json': SMALL_BUDGET },
    failing: { 'docs/setup.md': '# Setup\n\nIt is important to note that you will first need to run the installer.\n' },
    passing: { 'docs/setup.md': '# Setup\n\nRun the installer first.\n' },
  },

  selects: isMarkdown,
  facts: [sectionsOf],
  exemptsByName: hasNoBudgetByName,
  exempts: hasNoBudget,
  checkFile(file, context) {
    const { max } = context.options(file)
    const sections = context.snapshot.facts(sectionsOf, file) ?? []
    const total = sections.reduce((sum, section) => sum + section.words, 0)
    if (total <= max) return []
    return [
      {
        file,
        key: '',
        measure: total,
        message: `This document has ${count(total, 'word')}, and its budget is ${withCommas(max)}.`,
        fix: `Cut ${count(total - max, 'word')}: repetition, history, and what the code already says.${longestOf(sections)}`,
      },
    ]
  },
})

function longestOf(sections: readonly Section[]): string {
  const written = sections.filter((section) => section.words > 0)
  if (written.length < 2) return ''
  const longest = written.toSorted((a, b) => b.words - a.words).slice(0, 3)
  const names = longest.map(
    ({ title, line, words }) =>
      `${title ? `"${excerpt(title, 50)}"` : 'the opening'} (line ${line}, ${count(words, 'word')})`,
  )
  return ` The longest sections are ${inWords(names)}.`
}
