// What `jidoka report` counts.
import type { Context } from '@jidoka/core'
import { isMarkdown } from '@jidoka/syntax/markdown'
import { hasNoBudget } from './exemptions.js'
import { sectionsIn, wordsIn } from './prose/sections.js'
import { words } from './rules/words.js'

export { words as wordsRule }

/** A document's words and its budget; undefined for a file that has none. `context` is that of `wordsRule`. */
export function sizeOf(path: string, context: Context): { words: number; budget: number } | undefined {
  if (!isMarkdown(path) || !context.judges(path) || hasNoBudget(path, context)) return undefined
  return { words: wordsIn(sectionsIn(context.snapshot, path)), budget: context.optionsOf(words, path).max }
}
