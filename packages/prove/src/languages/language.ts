import type { Files, Snapshot } from '@jidoka/core'
import type { TreeNode } from '@jidoka/syntax/tree-sitter'

/** Replaces a stretch of a file's text. */
export interface Splice {
  readonly start: number
  readonly end: number
  readonly text: string
}

export interface Mutation extends Splice {
  /** For people, where "`old` to `new`" would not do. */
  readonly wording?: string
  /** It shifts a boundary or a result a little, so only an exact test notices. Some of these change nothing at all. */
  readonly isSubtle?: boolean
}

/** Something at the top of a file that can be added to another version of that file. */
export interface Declaration {
  /** The same for the same declaration in another version. */
  readonly key: string
  /** The name by which code uses it; '' if it is needed without one. */
  readonly name: string
  readonly text: string
}

/** Tables by the kinds of a tree-sitter grammar. */
export type ByKind<Result> = Readonly<Record<string, (node: TreeNode) => Result>>

/** How source in one language is mutated, watched and mixed with another version of itself. */
export interface Language {
  readonly extensions: readonly string[]
  parse(path: string, text: string): TreeNode
  /** The kinds that are functions, each with what gives its name. */
  readonly functions: ByKind<string | undefined>
  /** What is neither mutated nor watched, such as types, imports and logging. */
  readonly inert: ByKind<boolean>
  readonly mutations: ByKind<readonly Mutation[]>
  /** The handlers that end an error and do not pass it on. */
  readonly swallows?: ByKind<boolean>
  /** The statements and expressions whose execution can be recorded, each with the splices that do so for a number. */
  readonly probes: ByKind<((id: number) => readonly Splice[]) | undefined>
  /**
   * What the probes of a file call: it adds each number once, as a line, to the file in `$JIDOKA_HITS`.
   * If it can, it adds `loaded` when the file loads.
   */
  probeRuntime(
    root: TreeNode,
    path: string,
    loaded: number,
  ): { readonly splices: readonly Splice[]; readonly files?: Files }
  /** What any rewritten file needs, such as a comment that turns type checks off. */
  finish?(text: string): string
  /** What the version of a file in `donor` declares, and `target` lacks. */
  missingFrom(target: Snapshot, donor: Snapshot, path: string): readonly Declaration[]
  /** Adds declarations to a file of `target`. The default appends their text. */
  graft?(target: Snapshot, donor: Snapshot, path: string, declarations: readonly Declaration[]): Files
  /** Only an import loads a file. Otherwise all the files of a package are compiled together. */
  readonly loadsByImport: boolean
  /** For a file with both source and tests: the source of one version with the tests of another. */
  blend?(source: string, tests: string): string
}

export function spanOf(node: TreeNode): Pick<Splice, 'start' | 'end'> {
  const { start, end } = node.range()
  return { start: start.index, end: end.index }
}

export const replace = (node: TreeNode | null | undefined, text: string, more?: Partial<Mutation>): Mutation[] =>
  node && node.text() !== text ? [{ ...spanOf(node), text, ...more }] : []

export const insert = (at: number, text: string): Splice => ({ start: at, end: at, text })

/** What a C-like operator becomes. A boundary that moves by one is subtle. */
const OPERATORS: Readonly<Record<string, string>> = {
  ...{ '+': '-', '-': '+', '*': '/', '/': '*', '%': '*', '**': '*', '//': '*', '+=': '-=', '-=': '+=', '*=': '/=' },
  ...{ '<': '<=', '<=': '<', '>': '>=', '>=': '>', '==': '!=', '!=': '==', '===': '!==', '!==': '===' },
  ...{ '&&': '||', '||': '&&', and: 'or', or: 'and' },
}

export function swapOperator(operator: TreeNode | null | undefined): Mutation[] {
  const written = operator?.text() ?? ''
  const other = OPERATORS[written]
  return other === undefined ? [] : replace(operator, other, { isSubtle: /^[<>]/.test(written) })
}

export function nextNumber(node: TreeNode): Mutation[] {
  const text = node.text()
  if (!/^\d{1,12}(?:\.\d+)?$/.test(text)) return []
  return replace(
    node,
    text.replace(/^\d+/, (whole) => String(Number(whole) + 1)),
    { isSubtle: true },
  )
}

export const remove = (node: TreeNode, filler: string): Mutation[] =>
  replace(node, filler, { wording: `taking out \`${node.text()}\`` })

/** By how much a result is put off: one for a tight tolerance to notice, and one for a wide one. */
export const NUDGES = [0.001, 0.05] as const

export const nudge = (node: TreeNode, wrap: (by: number) => string): Mutation[] =>
  NUDGES.flatMap((by) =>
    replace(node, wrap(by), {
      wording: `a slightly different result from \`${node.text()}\``,
      isSubtle: by !== NUDGES.at(-1),
    }),
  )

/** `missingFrom` for a language in which a file is a module. */
export function missingByFile(declarationsIn: (path: string, text: string) => Declaration[]): Language['missingFrom'] {
  return (target, donor, path) => {
    const [has, offers] = [target, donor].map((snapshot) => {
      const text = snapshot.peek(path)
      return text === undefined ? undefined : declarationsIn(path, text)
    })
    const present = new Set(has?.map(({ key }) => key))
    return has && offers ? offers.filter(({ key }) => !present.has(key)) : []
  }
}
