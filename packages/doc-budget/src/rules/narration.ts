import { defineRule, isGenerated } from '@jidoka/core'
import { isMarkdown } from '@jidoka/syntax/markdown'
import { isJournal, isChangelogOrLicence, isSpecimen } from '../exemptions.js'
import type { Voice } from '../prose/narration-phrases.js'
import { narrationOf } from '../prose/narration.js'

const ADVICE: Readonly<Record<Voice, { what: string; fix: string }>> = {
  reasoning: { what: 'thinks aloud', fix: 'Delete the reasoning and state its conclusion as a fact.' },
  apology: { what: 'apologises', fix: 'Delete the apology and the mistake, and keep only what is right.' },
  chat: { what: 'answers someone in a chat', fix: 'Delete what addresses the chat, and say it in your reply instead.' },
  diary: {
    what: 'tells how the work went',
    fix: 'Say how things are now, and move the story to the commit message.',
  },
}

const mayTellOfWork = (path: string): boolean => isChangelogOrLicence(path) || isJournal(path) || isSpecimen(path)

export const narration = defineRule({
  id: 'budget/narration',
  level: 'warn',
  summary: 'A document holds reasoning, an apology, chat or a work diary.',
  why: 'Readers want what is true now, and an agent may take an abandoned idea for the design.',
  details: `It knows telling phrases in English and Chinese, such as "Let me check", "I apologize", "Would you like me to" and
"I first tried". A paragraph is reported once.

It passes over quotations, code, tables, headings, task lists, dialogues, and FAQ and troubleshooting sections. Exempt
by their name or folder are changelogs, plans, logs, hand-over notes, blog posts, archives, templates and test data.`,
  example: {
    base: {},
    failing: { 'docs/queue.md': '# Queue\n\nI first tried a heap, but it reordered ties. Let me try a list.\n' },
    passing: { 'docs/queue.md': '# Queue\n\nThe queue is a list, since a heap would reorder ties.\n' },
  },

  selects: isMarkdown,
  facts: [narrationOf],
  exempts: (path, { snapshot }) => mayTellOfWork(path) || isGenerated(snapshot, path),
  checkFile: (file, { snapshot }) =>
    (snapshot.facts(narrationOf, file) ?? []).map(({ voice, line, sentence }) => ({
      file,
      at: { line },
      key: sentence,
      message: `This paragraph ${ADVICE[voice].what}: "${sentence}"`,
      fix: ADVICE[voice].fix,
    })),
})
