import { defineFacts, type SourceFile } from '@jidoka/core'
import { parseMarkdown, walkMarkdown } from '@jidoka/syntax/markdown'
import { fencesIn, inlineCodeIn, linesOf } from '../docs/code.js'
import { type Range, rangeOf } from '../docs/place.js'
import { entriesOfTree } from './tree.js'

/** Words that may be a path. */
export interface Mention extends Range {
  /** For an entry of a tree, the whole path from its top. */
  text: string
  /** Which of the doc's directory trees it is an entry of. */
  tree?: number
  /** It is written as `@path`, which some agents' instructions take as an import. */
  isImport?: true
}

const PATH = /^[\p{L}\p{N}_.@+/[\]()-]{2,250}$/u
const POSITION = /(?::\d+(?:[-:,]\d+)*|#[\w.-]+|::?[A-Za-z_][\w.:]*(?:\(\))?)$/
const FILE_NAME = /\.[a-z][a-z\d]{0,9}$|^\.[a-z][\w.-]+$|^(?:Makefile|Dockerfile|[Jj]ustfile|LICENSE|CODEOWNERS)$/
const PLACEHOLDER = /\.{3}|\/\/|(?:^|\/)(?:path\/to|foo|bar|baz|xxx+|x|X+|NAME|N{2,}|YYYY|your|my|some)(?:[-_./]|$)/
const TREE_LANGUAGE = /^(?:|te?xt|plain(?:text)?|tree|sh|bash|shell|console|none|ascii|markdown|md)$/i
const IMPORT = /(?<=^|\s)@([\w./-]{1,250})/g

export const mentionsOf = defineFacts({
  name: 'drift/paths',
  version: 1,
  extract: (file): Mention[] => [...inInlineCode(file), ...inTrees(file), ...inImports(file)],
})

function inInlineCode(file: SourceFile): Mention[] {
  return inlineCodeIn(file).flatMap(({ text: code, start, isLinkText }) => {
    if (isLinkText || code.length > 300) return []
    const text = code.replace(POSITION, '')
    const isPath = isLiteral(text) && (text.includes('/') || FILE_NAME.test(text)) && !text.startsWith('@')
    return isPath ? { text, start, end: start + text.length } : []
  })
}

function inTrees(file: SourceFile): Mention[] {
  return fencesIn(file)
    .filter(({ lang }) => TREE_LANGUAGE.test(lang))
    .flatMap((fence, tree) =>
      entriesOfTree(linesOf(fence, file.text))
        .filter(({ path }) => isLiteral(path))
        .map(({ path, ...range }) => ({ text: path, tree, ...range })),
    )
}

function inImports(file: SourceFile): Mention[] {
  const imports: Mention[] = []
  if (!/(?:^|\s)@[\w.]/.test(file.text)) return imports
  walkMarkdown(parseMarkdown(file), (node) => {
    if (node.type !== 'text' || !node.value.includes('@')) return
    const range = rangeOf(node)
    for (const { 1: written = '', index } of file.text.slice(range.start, range.end).matchAll(IMPORT)) {
      const [text, start] = [written.replace(/\.$/, ''), range.start + index + 1]
      if (isLiteral(text)) imports.push({ text, start, end: start + text.length, isImport: true })
    }
  })
  return imports
}

function isLiteral(text: string): boolean {
  return PATH.test(text) && /\p{L}/u.test(text) && !PLACEHOLDER.test(text)
}
