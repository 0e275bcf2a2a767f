import { type Edit, memoize, oncePer } from '@jidoka/core'
import type { Language } from '../code/language.js'
import type { Token } from '../code/lex.js'
import { meaningOf, textsOf } from '../code/meaning.js'
import { type Source, sourceOf } from '../code/source.js'
import type { Snippet } from './fences.js'

/** A doc may show a declaration without saying that it is exported. */
const VISIBILITY = new Set(['export', 'declare', 'pub'])
const ELLIPSIS = /(?:\/\/|#|\/\*) *(?:\.{3}|…).*|^[ \t]*(?:\.{3}|…),?[ \t]*$|(?<=\{) *(?:\.{3}|…) *(?=\})/m

/** The tokens that a comparison counts. */
export function shownTokens(tokens: readonly Token[], language: Language): Token[] {
  return meaningOf(tokens, language).filter(
    ({ text }, at, all) => !VISIBILITY.has(text) && !(text === 'default' && all[at - 1]?.text === 'export'),
  )
}

const shapesOf = oncePer((tokens: readonly Token[]) =>
  memoize((language) => ['', ...textsOf(shownTokens(tokens, language as Language)), ''].join('\0')),
)

/** Tokens as one string, so that a run of them can be searched for. */
export function shapeOf(tokens: readonly Token[], language: Language): string {
  return shapesOf(tokens)(language)
}

export function sizeOf(shape: string): number {
  return shape.split('\0').length - 2
}

export function isAbridged({ text }: Source): boolean {
  return ELLIPSIS.test(text)
}

/** Whether a fence shows this code: all of it, or its parts in order where an ellipsis leaves some out. */
export function shows(fence: Source, tokens: readonly Token[]): boolean {
  const { language } = fence
  const whole = shapeOf(tokens, language)
  if (shapeOf(fence.tokens(), language) === whole) return true
  if (!isAbridged(fence)) return false

  const unindented = (shape: string): string => shape.replaceAll('⇤\0', '')
  const code = unindented(whole)
  let reached = 0
  return fence.text.split(ELLIPSIS).every((part) => {
    const shape = unindented(shapeOf(sourceOf(part, language).tokens(), language))
    const at = code.indexOf(shape, reached)
    reached = at + shape.length - 1
    return at !== -1
  })
}

/** Replaces a fence's content. None if the code would close the fence. */
export function refresh({ start, end, margin, opening }: Snippet, doc: string, code: string): Edit[] {
  const marks = /^(?:`+|~+)/.exec(doc.slice(opening, start))?.[0] ?? '```'
  if (code.includes(marks)) return []
  const text = code
    .split('\n')
    .map((line) => (line === '' ? margin.trimEnd() : margin + line))
    .join('\n')
  return [{ start, end, text: start === end && doc[end] !== '\n' ? `${text}\n` : text }]
}

/** A fence's text with some of its tokens replaced by code, which is exported only if they were. */
export function withCode(fence: Source, replaced: readonly Token[], code: string): string {
  const [first, last] = [replaced[0], replaced.at(-1)]
  if (!first || !last) return code
  const bare = VISIBILITY.has(first.text) ? code : code.replace(/^(?:export (?:default )?|pub )/, '')
  const indented = bare.replace(/\n(?=.)/g, `\n${fence.text.slice(first.start - (first.indent ?? 0), first.start)}`)
  return fence.text.slice(0, first.start) + indented + fence.text.slice(last.end)
}
