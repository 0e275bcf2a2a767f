import { createRequire } from 'node:module'
import type * as AstGrep from '@ast-grep/napi'
import { once, Unreadable } from '@jidoka/core'
import type { Range } from '../../program/form.js'

const require = createRequire(import.meta.url)

export type GrammarName = 'python' | 'go' | 'rust' | 'java'
type Registration = Parameters<typeof AstGrep.registerDynamicLanguage>[0][string]

/** Deeper trees would overflow the stack of whatever reads them. */
const MAX_DEPTH = 600
const TRIVIA = new Set(['comment', 'line_comment', 'block_comment', 'line_continuation'])

const parser = once(() => {
  const library = require('@ast-grep/napi') as typeof AstGrep
  // Only the first registration takes effect.
  library.registerDynamicLanguage({
    python: require('@ast-grep/lang-python') as Registration,
    go: require('@ast-grep/lang-go') as Registration,
    rust: require('@ast-grep/lang-rust') as Registration,
    java: require('@ast-grep/lang-java') as Registration,
  })
  return library
})

/** A node of a syntax tree. Each question to the native parser is slow, so it asks late and once. */
export class Syntax {
  readonly kind: string
  #children: readonly Syntax[] | undefined
  #text: string | undefined
  #at: Range | undefined

  constructor(
    private readonly node: AstGrep.SgNode,
    /** Where the parsed text starts in its file. */
    private readonly offset: number,
    private readonly depth: number,
  ) {
    if (depth > MAX_DEPTH) throw new Unreadable(`it is nested more than ${MAX_DEPTH} levels deep`)
    this.kind = String(node.kind())
  }

  get text(): string {
    return (this.#text ??= this.node.text())
  }

  get at(): Range {
    if (this.#at) return this.#at
    const { start, end } = this.node.range()
    return (this.#at = [start.index + this.offset, end.index + this.offset])
  }

  /** Without comments, keywords and punctuation. */
  get children(): readonly Syntax[] {
    return (this.#children ??= this.#wrap(this.node.namedChildren()))
  }

  /** With keywords and punctuation. */
  get tokens(): readonly Syntax[] {
    return this.#wrap(this.node.children())
  }

  field(name: string): Syntax | undefined {
    const found = this.node.field(name)
    return found ? new Syntax(found, this.offset, this.depth + 1) : undefined
  }

  fields(name: string): readonly Syntax[] {
    return this.#wrap(this.node.fieldChildren(name))
  }

  /** A field's text; '' if it is missing. */
  textOf(name: string): string {
    return this.node.field(name)?.text() ?? ''
  }

  child(kind: string): Syntax | undefined {
    return this.children.find((child) => child.kind === kind)
  }

  /** The stretches below it that the grammar could not read. */
  get errors(): readonly Syntax[] {
    return this.#wrap(this.node.findAll({ rule: { kind: 'ERROR' } }))
  }

  /** Parses a stretch of this node anew, such as a macro's arguments. `text` stands at `offset` in the file. */
  reparse(grammar: GrammarName, text: string, offset: number): Syntax {
    return new Syntax(parser().parse(grammar, text).root(), offset, this.depth + 1)
  }

  #wrap(nodes: readonly AstGrep.SgNode[]): Syntax[] {
    return nodes.map((node) => new Syntax(node, this.offset, this.depth + 1)).filter(({ kind }) => !TRIVIA.has(kind))
  }
}

/** Grammars lag their languages, so an error counts only where it swallows something that matches `vital`. */
export function parse(grammar: GrammarName, text: string, vital: RegExp): Syntax {
  const root = new Syntax(parser().parse(grammar, text).root(), 0, 0)
  const error = vital.test(text) ? root.errors.find((one) => vital.test(one.text)) : undefined
  if (error) throw new Unreadable(`syntax error at line ${text.slice(0, error.at[0]).split('\n').length}`)
  return root
}
