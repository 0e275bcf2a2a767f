import { memoize, oncePer, pathsBelow, type Snapshot } from '@jidoka/core'
import { isMarkdown } from '@jidoka/syntax/markdown'
import { isCode, languageOf } from './code/language.js'
import { lex } from './code/lex.js'

const PROSE_OR_MEDIA = /\.(?:rst|adoc|txt|png|jpe?g|gif|webp|ico|svg|pdf|woff2?|ttf|mp[34]|zip|gz|jar|wasm)$/i
/** A waiver quotes the finding that it answers. */
const OWN_RECORDS = /(?:^|\/)\.jidoka\//
const WORD_CHARACTER = /[\w$]/
const BATCH_SIZE = 500

const nonDocsOf = oncePer((snapshot: Snapshot) =>
  snapshot.files.filter((path) => !isMarkdown(path) && !PROSE_OR_MEDIA.test(path) && !OWN_RECORDS.test(path)),
)

/** Those of `names` that no file but a doc has as a whole word. It reads the repository, so ask only on the way to a finding. */
export function namedOnlyInDocs(
  snapshot: Snapshot,
  names: Iterable<string>,
  folder = '',
  read = (path: string): string => snapshot.peek(path) ?? '',
): Set<string> {
  const unseen = new Set(names)
  const files = unseen.size === 0 ? [] : pathsBelow(folder, nonDocsOf(snapshot))
  for (let at = 0; unseen.size > 0 && at < files.length; at += BATCH_SIZE) {
    for (const path of snapshot.mentioning([...unseen], files.slice(at, at + BATCH_SIZE))) {
      const text = read(path)
      for (const name of unseen) if (hasWord(text, name)) unseen.delete(name)
    }
  }
  return unseen
}

/** The same, but a name in a comment does not count. */
export function namedInNoCode(snapshot: Snapshot, names: Iterable<string>): Set<string> {
  return namedOnlyInDocs(snapshot, names, '', (path) => {
    const text = snapshot.peek(path) ?? ''
    return isCode(path)
      ? lex(text, languageOf(path))
          .map((token) => token.text)
          .join(' ')
      : text
  })
}

const searches = oncePer((snapshot: Snapshot) =>
  memoize((folder) => memoize((name) => namedOnlyInDocs(snapshot, [name], folder).size === 0)),
)

export function namedOutsideDocs(snapshot: Snapshot, name: string, folder = ''): boolean {
  return searches(snapshot)(folder)(name)
}

export function hasWord(text: string, word: string): boolean {
  for (let at = text.indexOf(word); at !== -1; at = text.indexOf(word, at + 1)) {
    if (!WORD_CHARACTER.test(text.charAt(at - 1) + text.charAt(at + word.length))) return true
  }
  return false
}
