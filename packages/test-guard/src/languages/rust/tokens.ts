// Macro arguments and attributes, which the grammar leaves as bare tokens.
import type { Expression } from '../../program/form.js'
import { literal, name, operation } from '../../program/build.js'
import { unescape } from '../tree-sitter/literals.js'
import type { Syntax } from '../tree-sitter/parse.js'

/** A stretch of text and where it starts in the file. */
export interface Stretch {
  readonly text: string
  readonly start: number
}

export const insideOf = (tree: Syntax): Stretch => ({ text: tree.text.slice(1, -1), start: tree.at[0] + 1 })

/** The stretches between a token tree's own separators. */
export function split(tree: Syntax, separators: readonly string[]): Stretch[] {
  const [from, to] = tree.at
  const cuts = tree.tokens.filter(({ kind }) => separators.includes(kind)).map(({ at }) => at)
  const starts = [from + 1, ...cuts.map(([, end]) => end)]
  return starts
    .map((start, at) => ({ start, text: tree.text.slice(start - from, (cuts[at]?.[0] ?? to - 1) - from) }))
    .filter(({ text }) => text.replace(/\/\/.*/g, '').trim() !== '')
}

/** Parses a stretch between `open` and `close` in a function's body; undefined if it is not Rust. */
export function parseAs(host: Syntax, { text, start }: Stretch, open = '', close = ''): readonly Syntax[] | undefined {
  const prefix = `fn f(){${open}`
  const root = host.reparse('rust', `${prefix}${text}\n${close}}`, start - prefix.length)
  return root.errors.length > 0 ? undefined : root.children[0]?.field('body')?.children
}

export function argumentsIn(host: Syntax, stretch: Stretch): readonly Syntax[] | undefined {
  return parseAs(host, stretch, 'f(', ')')?.[0]?.field('arguments')?.children
}

const TOKEN = /\/\/.*|\/\*[^]*?(?:\*\/|$)|"(?:[^"\\]|\\[^])*"?|[\p{L}\p{N}_]+|[^\s,;]/gu

/** Text as an opaque value, free of its layout and comments. */
export function opaque(text: string): Expression {
  const tokens = (text.match(TOKEN) ?? []).filter((token) => !/^\/[/*]/.test(token))
  const valueOf = (token: string): Expression =>
    token.startsWith('"')
      ? literal(unescape(token.slice(1, -1)))
      : /^[\p{L}_]/u.test(token)
        ? name(token)
        : operation(token)
  return { kind: 'operation', operator: 'tokens', operands: tokens.map(valueOf) }
}
