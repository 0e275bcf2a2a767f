import { defineFacts, extensionOf, type SourceFile } from '@jidoka/core'
import { nodesOfType, parseMarkdown, withoutExtensions } from '@jidoka/syntax/markdown'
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
  /** It is one of several words of code, so that only having existed shows it to be a path. */
  isInCommand?: true
}

const PATH = /^[\p{L}\p{N}_.@+/[\]()-]{2,250}$/u
const POSITION = /(?::\d+(?:[-:,]\d+)*|#[\w.-]+|::?[A-Za-z_][\w.:]*(?:\(\))?)$/
const FILE_NAME = /\.[a-z][a-z\d]{0,9}$|^\.[a-z][\w.-]+$|^(?:Makefile|Dockerfile|[Jj]ustfile|LICENSE|CODEOWNERS)$/
const MAY_BE_PATH = /[./]|file|^[LC]/
const TREE_LANGUAGE = /^(?:|te?xt|plain(?:text)?|tree|sh|bash|shell|console|none|ascii|markdown|md)$/i
const SHELL = /^(?:sh|bash|zsh|shell|console)$/i
const WORD = /[^\s"'=;|&()`]+/g
const IMPORT = /(?<=^|\s)@([\w./-]{1,250})/g

export const mentionsOf = defineFacts({
  name: 'drift/paths',
  version: 2,
  extract: (file): Mention[] => [...inInlineCode(file), ...inCommands(file), ...inTrees(file), ...inImports(file)],
})

export function isInline({ tree, isImport }: Mention): boolean {
  return tree === undefined && !isImport
}

/** A name without a folder. */
export function isBareName(mention: Mention): boolean {
  return isInline(mention) && !mention.text.slice(0, -1).includes('/')
}

/** `/api/users` is more likely an address than a folder at the top. */
export function isRoute(mention: Mention): boolean {
  return isInline(mention) && mention.text.startsWith('/') && !extensionOf(mention.text)
}

function inInlineCode(file: SourceFile): Mention[] {
  return inlineCodeIn(file).flatMap(({ text: code, start, isLinkText }) => {
    if (isLinkText || code.length > 300 || !MAY_BE_PATH.test(code)) return []
    const text = code.replace(POSITION, '')
    const isPath = isLiteral(text) && (text.includes('/') || FILE_NAME.test(text)) && !text.startsWith('@')
    return isPath ? { text, start, end: start + text.length } : []
  })
}

function inCommands(file: SourceFile): Mention[] {
  const spans = inlineCodeIn(file).filter(
    ({ text, isLinkText }) => !isLinkText && text.includes(' ') && text.includes('/'),
  )
  const lines = fencesIn(file)
    .filter(({ lang }) => SHELL.test(lang))
    .map((fence) => linesOf(fence, file.text))
    .flatMap((block) => (entriesOfTree(block).length > 0 ? [] : block))
  const words = [...spans, ...lines].flatMap(({ text, start }) =>
    [...text.slice(0, 1000).matchAll(WORD)].map(({ 0: word, index }) => ({ text: word, start: start + index })),
  )
  // The whole of a span may be one path with spaces in it.
  return [...spans.filter(({ text }) => FILE_NAME.test(text)), ...words]
    .filter(({ text }) => /^[^/@].*\/./.test(text) && isLiteral(text.replaceAll(' ', '_')))
    .map(({ text, start }) => ({ text, start, end: start + text.length, isInCommand: true }))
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
  for (const node of nodesOfType(parseMarkdown(withoutExtensions(file)), 'text').filter(({ value }) =>
    value.includes('@'),
  )) {
    const range = rangeOf(node)
    for (const { 1: written = '', index } of file.text.slice(range.start, range.end).matchAll(IMPORT)) {
      const [text, start] = [written.replace(/\.$/, ''), range.start + index + 1]
      if (isLiteral(text)) imports.push({ text, start, end: start + text.length, isImport: true })
    }
  }
  return imports
}

function isLiteral(text: string): boolean {
  return PATH.test(text) && /\p{L}/u.test(text) && !/\.{3}|\/\//.test(text)
}
