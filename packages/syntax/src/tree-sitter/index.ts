import { createRequire } from 'node:module'
import type * as AstGrep from '@ast-grep/napi'
import { once } from '@jidoka/core'
import { matchesMoreThan, requireCode, trialParse } from '../trial-parse.js'

const require = createRequire(import.meta.url)

export type GrammarName = 'python' | 'go' | 'rust' | 'java'
/** These come with the parser. */
export type ScriptGrammar = 'TypeScript' | 'Tsx'
export type TreeNode = AstGrep.SgNode
type Registration = Parameters<typeof AstGrep.registerDynamicLanguage>[0][string]

const GRAMMARS = new Map<string, GrammarName>([
  ['.py', 'python'],
  ['.go', 'go'],
  ['.rs', 'rust'],
  ['.java', 'java'],
])

/** Several rules read the files of a change, one rule after the other. A tree takes many times the memory of its text. */
const recent = new Map<string, { grammar: GrammarName; root: TreeNode }>()
const [SHORTEST_KEPT, KEPT_LENGTH] = [5000, 4_000_000]
let keptLength = 0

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

/** The root of a tree-sitter tree. What the grammar cannot read becomes `ERROR` nodes; only an extreme text is `Unreadable`. */
export function parseTree(grammar: GrammarName, text: string): TreeNode {
  const known = recent.get(text)
  if (known?.grammar === grammar) return known.root
  const root = parseAnew(grammar, text)
  if (text.length >= SHORTEST_KEPT && known === undefined) {
    recent.set(text, { grammar, root })
    keptLength += text.length
    for (const oldest of recent.keys()) {
      if (keptLength <= KEPT_LENGTH) break
      keptLength -= oldest.length
      recent.delete(oldest)
    }
  }
  return root
}

function parseAnew(grammar: GrammarName, text: string): TreeNode {
  if (mayOverwhelmParser(grammar, text)) {
    const registration = `{ grammar: ${requireCode(require.resolve(`@ast-grep/lang-${grammar}`))} }`
    const library = requireCode(require.resolve('@ast-grep/napi'))
    trialParse(text, `${library}.registerDynamicLanguage(${registration}); ${library}.parse('grammar', text)`)
  }
  return parser().parse(grammar, text).root()
}

export function parseScriptTree(grammar: ScriptGrammar, text: string): TreeNode {
  return parser().parse(grammar, text).root()
}

/** The tree takes up to 1,000 bytes for a character, and a scanner that looks far ahead takes quadratic time. */
function mayOverwhelmParser(grammar: GrammarName, text: string): boolean {
  if (text.length > 300_000) return true
  if (grammar === 'rust') return matchesMoreThan(1000, /r#/g, text)
  // Python's scanner aborts at 384 levels of indentation, where a tab counts as 8, and rereads each run of comments.
  return grammar === 'python' && (/\n[\s\\]{150}|\t[\s\\]{25}/.test(text) || matchesMoreThan(1000, /^[ \t]*#/gm, text))
}
