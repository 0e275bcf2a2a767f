import { memoize, once } from '@jidoka/core'
import type { GrammarName } from '@jidoka/syntax/tree-sitter'
import { hash } from '../../model/hash.js'
import { deferredFunction } from '../../program/deferred.js'
import type { Block, Expression, FunctionExpression } from '../../program/form.js'
import { parseAlone, type Syntax } from './parse.js'

/** A function past either limit may nest too deeply, which must show when its file is read. */
const MOST_LINES = 600
const LONG_LINE = /^.{1200}/m

/** How to read the body of one function later, with the file's state as it is now. */
export interface LateReader {
  readonly grammar: GrammarName
  /** The part of that state which gives names their meaning. */
  readonly context: string
  /** What stands between a name and its member, as a pattern. */
  readonly separator: string
  readonly importStatement: RegExp
  mentionsOf(path: readonly string[]): readonly Expression[]
  lowerBody(body: Syntax | undefined): Block
}

/** Undefined where the body must be lowered at once. */
export function defer(
  node: Syntax,
  head: Omit<FunctionExpression, 'kind' | 'body'>,
  reader: LateReader,
): FunctionExpression | undefined {
  const [body, { text, at }] = [node.field('body'), node]
  if (body === undefined || !node.isSound || LONG_LINE.test(text) || text.split('\n').length > MOST_LINES)
    return undefined
  return lateFunction(head, reader, text, at[0], text.slice(body.at[0] - at[0]))
}

/** It holds no node: a tree takes many times the memory of its text, and a function is quick to parse again. */
function lateFunction(
  head: Omit<FunctionExpression, 'kind' | 'body'>,
  reader: LateReader,
  whole: string,
  start: number,
  text: string,
): FunctionExpression {
  const mentions = once(() => pathsIn(text, reader.separator).flatMap((path) => reader.mentionsOf(path)))
  const mayHoldImport = reader.importStatement.test(text)
  return deferredFunction(head, { text, context: hash(reader.context), mayHoldImport, around: [], mentions }, () =>
    reader.lowerBody(bodyIn(parseAlone(reader.grammar, whole, start))),
  )
}

/** Reading less than the whole body would let the loss of its checks pass. */
function bodyIn({ children: [definition, more], at }: Syntax): Syntax {
  const body = definition?.field('body')
  if (body === undefined || more) throw new Error(`the function at offset ${at[0]} cannot be parsed by itself`)
  return body
}

const NAME = String.raw`(?:r#|\$)?[\p{L}_][\p{L}\p{N}\p{M}_]*`
const patternsFor = memoize((separator) => ({
  path: new RegExp(String.raw`${NAME}(?:[\s\\)]{0,80}${separator}[\s\\]{0,80}${NAME}){0,20}`, 'gu'),
  step: new RegExp(String.raw`([\s\\)]*${separator}[\s\\]*)`),
}))

/** Each name with its members. A gap may be the end of a comment's sentence, so a path may also start after one. */
function pathsIn(text: string, separator: string): string[][] {
  const { path, step } = patternsFor(separator)
  return [...new Set(text.match(path))].flatMap((written) => {
    const parts = written.split(step)
    const from = (start: number): string[] => parts.slice(start).filter((_, at) => at % 2 === 0)
    return [from(0), ...parts.flatMap((part, at) => (at % 2 === 1 && part.includes('\n') ? [from(at + 1)] : []))]
  })
}
