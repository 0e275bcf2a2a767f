import { childOf, defineRule, type Problem } from '@jidoka/core'
import { isMarkdown } from '@jidoka/syntax/markdown'
import { compareTerms } from '../glossary/compare.js'
import { columnOf, tablesOf, termsOf } from '../glossary/terms.js'
import { readPagePair } from '../page/page.js'
import { type Corpus, corpusOf } from '../pair/corpus.js'
import { touchedSides } from '../pair/touched.js'
import { showPath } from '../pair/wording.js'

export const glossary = defineRule({
  id: 'pairs/glossary',
  level: 'warn',
  summary: 'A translation does not use the rendering that the glossary gives for a term.',
  why: 'Readers take two words for two things, and a search for one misses the other.',
  details: `It reports a rendering to avoid in a section where the other side uses the term, and a term that occurs four times
or more while its rendering occurs at most a quarter as often. For a term with renderings to avoid, it also
reports the right one where the other page never has the term. The longest term matches first, and code does not count. A table's row with a note is taken
to cover one meaning of its term, so it is not judged by count, and a phrase that the note quotes is allowed.

\`pairs.glossary\` is a list of terms, or the path of a Markdown file. There, each table needs a column for each
language, headed by its locale or its name, and may have one headed "Avoid".`,
  example: {
    base: {
      'jidoka.json':
        '{ "pairs": { "files": ["*.md"], "locales": ["zh"], "glossary": [{ "en": "cache", "zh": "缓存", "avoid": ["快取"] }] } }\n',
      'guide.md': 'Clear the cache.\n',
      'guide.zh.md': '清空它。\n',
    },
    failing: { 'guide.zh.md': '清空快取。\n' },
    passing: { 'guide.zh.md': '清空缓存。\n' },
  },

  selects: isMarkdown,
  affected: (change, context) => (hasGlossary(corpusOf(context)) ? touchedSides(change, context) : []),
  checkFile(file, context) {
    const corpus = corpusOf(context)
    if (corpus.glossaries.includes(file)) return unusable(file, corpus)
    const pages = hasGlossary(corpus) ? readPagePair(corpus, file) : undefined
    const terms = pages ? termsOf(corpus, pages.translation.locale) : []
    return pages && terms.length > 0
      ? compareTerms(pages, terms).map((problem) => ({ ...problem, doubtful: true }))
      : []
  },
  checkSnapshot(context) {
    const corpus = corpusOf(context)
    return corpus.glossaries
      .filter((path) => !corpus.has(path))
      .map((path) => ({
        file: childOf(context.root, 'jidoka.json'),
        key: 'missing',
        message: `The glossary ${showPath(path)} does not exist, so none of its terms is checked.`,
        fix: 'Restore the file, or correct its path in pairs.glossary.',
      }))
  },
})

function hasGlossary({ settings }: Corpus): boolean {
  return settings.glossary.length > 0
}

function unusable(file: string, { snapshot, settings: { defaultLocale } }: Corpus): Problem[] {
  const tables = snapshot.facts(tablesOf, file)
  if (!tables || tables.some(([header = []]) => columnOf(header, defaultLocale) !== -1)) return []
  const message = `This glossary has no table with a column for "${defaultLocale}", so none of its terms is checked.`
  return [
    {
      file,
      key: 'no table',
      message,
      fix: `Head each language's column with its locale, such as "${defaultLocale}", or its name.`,
    },
  ]
}
