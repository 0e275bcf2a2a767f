import { once } from '@jidoka/core'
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
  /** Finds each name with its members. It is global. */
  readonly path: RegExp
  mentionsOf(path: string): readonly Expression[]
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
  const mentions = once(() => [...new Set(text.match(reader.path))].flatMap((path) => reader.mentionsOf(path)))
  return deferredFunction(head, { text, context: hash(reader.context), around: [], mentions }, () =>
    reader.lowerBody(parseAlone(reader.grammar, whole, start).children[0]?.field('body')),
  )
}
