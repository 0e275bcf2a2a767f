import { memoize, oncePer, type Snapshot } from '@jidoka/core'
import { isMarkdown } from '@jidoka/syntax/markdown'

const PROSE_OR_MEDIA = /\.(?:rst|adoc|txt|png|jpe?g|gif|webp|ico|svg|pdf|woff2?|ttf|mp[34]|zip|gz|jar|wasm)$/i
const WORD_CHARACTER = /[\w$]/

/** The tracked files that are not documentation. */
export const nonDocsOf = oncePer((snapshot: Snapshot) =>
  snapshot.files.filter((path) => !isMarkdown(path) && !PROSE_OR_MEDIA.test(path)),
)

const searches = oncePer((snapshot: Snapshot) => {
  snapshot.preload(nonDocsOf(snapshot))
  return memoize((name) => nonDocsOf(snapshot).some((path) => hasWord(snapshot.peek(path) ?? '', name)))
})

/** Whether any file but a doc has a name as a whole word. It reads the repository, so ask only on the way to a finding. */
export function namedOutsideDocs(snapshot: Snapshot, name: string): boolean {
  return searches(snapshot)(name)
}

export function hasWord(text: string, word: string): boolean {
  for (let at = text.indexOf(word); at !== -1; at = text.indexOf(word, at + 1)) {
    if (!WORD_CHARACTER.test(text.charAt(at - 1) + text.charAt(at + word.length))) return true
  }
  return false
}
