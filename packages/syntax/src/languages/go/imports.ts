import { defineFacts, locator } from '@jidoka/core'
import { parseTree, type TreeNode } from '../../tree-sitter/index.js'
import type { Import } from '../language.js'

const KEYWORDS = new Set(['func', 'type', 'var', 'const'])
const CLOSERS = new Map([
  ['//', '\n'],
  ['/*', '*/'],
  ['"', '"'],
  ['`', '`'],
])

/** Go allows no import after the first declaration, so the rest need not be parsed. */
function parseHeader(text: string): TreeNode {
  const tokens = /\/[/*]|["`]|[\p{L}\d_]+/gu
  for (let token = tokens.exec(text); token !== null; token = tokens.exec(text)) {
    if (KEYWORDS.has(token[0])) return parseTree('go', text.slice(0, token.index))
    const closer = CLOSERS.get(token[0])
    if (closer === undefined) continue
    const end = text.indexOf(closer, tokens.lastIndex)
    if (end === -1) break
    tokens.lastIndex = end + closer.length
  }
  return parseTree('go', text)
}

/** No build includes such a file. It is usually a generator that `go run` starts. */
function isIgnored(root: TreeNode): boolean {
  const rule = { kind: 'comment', regex: String.raw`^//(go:build| \+build) ignore\s*($|&&)` }
  return root.find({ rule }) !== null
}

export const imports = defineFacts<readonly Import[]>({
  name: 'syntax/go-imports',
  version: 1,
  extract({ text }) {
    if (!text.includes('import')) return []
    const root = parseHeader(text)
    const locate = locator(text)
    const marks = text.includes('build ignore') && isIgnored(root) ? { optional: true as const } : {}
    return root.findAll({ rule: { kind: 'import_spec' } }).flatMap((spec): Import | [] => {
      const range = spec.field('path')?.range()
      const specifier = range ? text.slice(range.start.index + 1, range.end.index - 1) : ''
      if (!range || specifier === '') return []
      return { specifier, kind: 'eager', names: ['*'], ...marks, at: locate(range.start.index, range.end.index) }
    })
  },
})

/** The name in a file's package clause, and whether builds leave the file out. */
export const header = defineFacts<{ name: string; isIgnored: boolean }>({
  name: 'syntax/go-header',
  version: 1,
  extract({ text }) {
    const root = parseHeader(text)
    const name = root.find({ rule: { kind: 'package_identifier', inside: { kind: 'package_clause' } } })
    return { name: name?.text() ?? '', isIgnored: isIgnored(root) }
  },
})
