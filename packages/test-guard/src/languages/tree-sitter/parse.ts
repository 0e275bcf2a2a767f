import { Unreadable } from '@jidoka/core'
import { type GrammarName, parseTree, type TreeNode } from '@jidoka/syntax/tree-sitter'
import type { Range } from '../../program/form.js'

/** Deeper trees would overflow the stack of whatever reads them. */
const MAX_DEPTH = 600
const TRIVIA = new Set(['comment', 'line_comment', 'block_comment', 'line_continuation'])

interface Source {
  /** Where the parsed text starts in its file. */
  readonly offset: number
  /** The stretches that the grammar could not read, if they are known. */
  faults?: readonly Range[]
}

/** A node of a syntax tree. Each question to the native parser is slow, so it asks late and once. */
export class Syntax {
  readonly kind: string
  #children: readonly Syntax[] | undefined
  #text: string | undefined
  #at: Range | undefined

  constructor(
    private readonly node: TreeNode,
    private readonly source: Source,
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
    return (this.#at = [start.index + this.source.offset, end.index + this.source.offset])
  }

  /** It is known to touch no syntax error. */
  get isSound(): boolean {
    return this.source.faults?.every(([start, end]) => end < this.at[0] || start > this.at[1]) ?? false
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
    return found ? new Syntax(found, this.source, this.depth + 1) : undefined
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
    return new Syntax(parseTree(grammar, text), { offset }, this.depth + 1)
  }

  #wrap(nodes: readonly TreeNode[]): Syntax[] {
    return nodes.map((node) => new Syntax(node, this.source, this.depth + 1)).filter(({ kind }) => !TRIVIA.has(kind))
  }
}

/** Grammars lag their languages, so an error counts only where it swallows something that matches `vital`. */
export function parse(grammar: GrammarName, text: string, vital: RegExp): Syntax {
  const source: Source = { offset: 0 }
  const root = new Syntax(parseTree(grammar, text), source, 0)
  const { errors } = root
  source.faults = errors.map(({ at }) => at)
  const error = errors.find((one) => vital.test(one.text))
  if (error) throw new Unreadable(`syntax error at line ${text.slice(0, error.at[0]).split('\n').length}`)
  return root
}

/** Parses a stretch of a file that has been read already. Its depth has no limit, since the file cannot be refused now. */
export function parseAlone(grammar: GrammarName, text: string, offset: number): Syntax {
  return new Syntax(parseTree(grammar, text), { offset }, -Infinity)
}
