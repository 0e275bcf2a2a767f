import { createRequire } from 'node:module'
import type * as AstGrep from '@ast-grep/napi'
import { once } from '@jidoka/core'

const require = createRequire(import.meta.url)

export type GrammarName = 'python' | 'go' | 'rust' | 'java'
export type TreeNode = AstGrep.SgNode
type Registration = Parameters<typeof AstGrep.registerDynamicLanguage>[0][string]

const GRAMMARS = new Map<string, GrammarName>([
  ['.py', 'python'],
  ['.go', 'go'],
  ['.rs', 'rust'],
  ['.java', 'java'],
])

const parser = once(() => {
  const library = require('@ast-grep/napi') as typeof AstGrep
  // Only the first registration in a process takes effect.
  library.registerDynamicLanguage({
    python: require('@ast-grep/lang-python') as Registration,
    go: require('@ast-grep/lang-go') as Registration,
    rust: require('@ast-grep/lang-rust') as Registration,
    java: require('@ast-grep/lang-java') as Registration,
  })
  return library
})

export function grammarOf(extension: string): GrammarName | undefined {
  return GRAMMARS.get(extension)
}

/** The root of a tree-sitter tree. It never throws: what the grammar cannot read becomes `ERROR` nodes. */
export function parseTree(grammar: GrammarName, text: string): TreeNode {
  return parser().parse(grammar, text).root()
}
