import { isTestData, type Snapshot } from '@jidoka/core'
import { instructsAgents } from '../agents/loads.js'
import { isJournal, isLanguage } from '../exemptions.js'

/**
 * What a document is for, which decides how fast it may grow. An agent reads `instructions` in every session, a `plan`
 * tells of work, and a `manual` describes the product. The length of a `fixed` one is settled elsewhere.
 */
export type Kind = 'instructions' | 'plan' | 'manual' | 'fixed'

const RELEASED_COPY = /(?:^|\/)(?:versioned_docs|i18n\/[^/]+\/docusaurus-[^/]+)\//
const POST = /(?:^|\/)(?:blog|_posts)\//
const LOCALE_FOLDER = /(?<![^/])([a-z]{2})(?:[-_][a-z]{2,4})?\//gi

export function kindOf(path: string, snapshot: Snapshot): Kind {
  if (instructsAgents(path, snapshot)) return 'instructions'
  if (isTestData(path) || RELEASED_COPY.test(path) || POST.test(path) || isTranslated(path, snapshot)) return 'fixed'
  return isJournal(path) ? 'plan' : 'manual'
}

/** As `docs/ja/a.md` is beside `docs/a.md` or `docs/en/a.md`. */
function isTranslated(path: string, snapshot: Snapshot): boolean {
  return [...path.matchAll(LOCALE_FOLDER)].some(({ 0: folder, 1: language = '', index }) => {
    const originals = ['', 'en/'].map((other) => path.slice(0, index) + other + path.slice(index + folder.length))
    return (
      language !== 'en' && isLanguage(language) && originals.some((original) => snapshot.kindOf(original) === 'file')
    )
  })
}
