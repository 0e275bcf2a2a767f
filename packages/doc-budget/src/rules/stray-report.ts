import { defineRule, inWords, nameOf } from '@jidoka/core'
import { isMarkdown } from '@jidoka/syntax/markdown'
import { hasNoBudget, isJournal, isSpecimen } from '../exemptions.js'
import { reportSignsOf, weighTitle } from '../prose/report-signs.js'

const ENOUGH_EVIDENCE = 3
/** Names that have a job of their own, and folders that are meant for reports or tell an agent how to write one. */
const HAS_A_PLACE =
  /(?:^|\/)(?:(?:readme|index|contributing|agents|claude|gemini|skill|roadmap|todo)\.[a-z]+$|(?:reports|audits|incidents|notes|adrs?|decisions|rfcs|specs|skills|commands|prompts|agents)\/)/i

const mayBeReport = (path: string): boolean => HAS_A_PLACE.test(path) || isJournal(path) || isSpecimen(path)

export const strayReport = defineRule({
  id: 'budget/stray-report',
  level: 'warn',
  summary: 'A summary, completion or status report was left among the documents.',
  why: 'It describes one moment, nobody updates it, and later readers take it for the present state.',
  details: `A name such as \`IMPLEMENTATION_SUMMARY.md\` is enough. A vaguer name or title, such as \`STATUS.md\`, also needs signs
in the text: headings such as "Files changed", claims such as "all tests pass", or a list of ticks. So a book's
\`SUMMARY.md\` and a page on status codes pass.

Exempt are changelogs, plans, logs, hand-over notes, templates, test data, and folders such as \`reports/\` and \`notes/\`.`,
  example: {
    base: {},
    failing: { 'REFACTORING_SUMMARY.md': '# Refactoring complete\n\nPrices are now cached. All tests pass.\n' },
    passing: { 'docs/prices.md': '# Prices\n\nPrices are cached for an hour.\n' },
  },

  selects: isMarkdown,
  facts: [reportSignsOf],
  exempts: (path, context) => mayBeReport(path) || hasNoBudget(path, context),
  checkFile(file, { snapshot }) {
    const found = snapshot.facts(reportSignsOf, file)
    if (found === undefined) return []
    const nameWeight = weighTitle(nameOf(file).replace(/\.[a-z]+$/i, ''))
    const weight = Math.max(nameWeight, found.titleWeight)
    if (weight + found.signs.length < ENOUGH_EVIDENCE) return []
    const label = weight === 0 ? [] : [nameWeight === weight ? 'its name' : 'its title']
    return [
      {
        file,
        key: '',
        message: `This file is a report on finished work, going by ${inWords([...label, ...found.signs])}.`,
        fix: 'Delete it. Put what was done in the commit message or pull request, and what stays true in the document on that subject.',
      },
    ]
  },
})
