import { memoize, once, oncePer, type Snapshot } from '@jidoka/core'
import { type Declaration, declarationsIn } from './declarations.js'
import { type Language, languageOf } from './language.js'
import { lex, type Token } from './lex.js'

/** A file or a fence, analysed as far as anyone asks. */
export interface Source {
  text: string
  language: Language
  tokens(): readonly Token[]
  declarations(): readonly Declaration[]
}

export function sourceOf(text: string, language: Language): Source {
  const tokens = once(() => lex(text, language))
  return { text, language, tokens, declarations: once(() => declarationsIn(tokens(), language)) }
}

const sources = oncePer((snapshot: Snapshot) =>
  memoize((path) => {
    const text = snapshot.peek(path)
    return text === undefined ? undefined : sourceOf(text, languageOf(path))
  }),
)

/** Undefined if the file is missing, binary or huge. */
export function sourceAt(snapshot: Snapshot, path: string): Source | undefined {
  return sources(snapshot)(path)
}

/** The text from the first token to the last, as it would stand at the left margin. */
export function textOf({ text }: Source, tokens: readonly Token[]): string {
  const [first, last] = [tokens[0], tokens.at(-1)]
  return first && last ? dedent(text.slice(first.start - (first.indent ?? 0), last.end)) : ''
}

export function dedent(text: string): string {
  const lines = text.split('\n')
  const margin = lines.reduce((least, line) => (line.trim() ? Math.min(least, line.search(/\S/)) : least), Infinity)
  return lines.map((line) => line.slice(margin)).join('\n')
}
