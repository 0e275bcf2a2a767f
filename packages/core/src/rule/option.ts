import { isDeepStrictEqual } from 'node:util'
import type { Snapshot } from '../snapshot/snapshot.js'
import { globMatcher } from '../text/globs.js'
import { inWords } from '../text/quote.js'

export type JsonSchema = Record<string, unknown>

/** What a comparison of two values may consult. */
export interface Comparison {
  /** The files as they stand after the change. */
  readonly snapshot: Snapshot
  /** The folder that globs are relative to. */
  readonly root: string
  /** A file's path before the change. */
  formerPath(path: string): string
}

/** A rule's option, or the value of a plugin's top-level key. */
export interface Option<Value> {
  readonly description: string
  readonly schema: JsonSchema
  readonly default: Value
  /** Each way in which `after` lets more through than `before`, as a phrase such as "rises from 5 to 9". */
  loosenings(before: Value, after: Value, comparison: Comparison): string[]
  /** For a plugin's top-level key: what is wrong with a value that a schema cannot tell. */
  faultOf?(value: Value): string | undefined
}

export type Options<Values> = { readonly [Name in keyof Values]: Option<Values[Name]> }

interface Declared<Value, Direction> {
  description: string
  default: Value
  /** Which way lets more through. */
  looser: Direction
}

function integer({
  looser,
  minimum = 0,
  ...rest
}: Declared<number, 'higher' | 'lower'> & { minimum?: number }): Option<number> {
  return {
    ...rest,
    schema: { type: 'integer', minimum },
    loosenings(before, after) {
      if (looser === 'higher') return after > before ? [`rises from ${before} to ${after}`] : []
      return after < before ? [`falls from ${before} to ${after}`] : []
    },
  }
}

function boolean({ looser, ...rest }: Declared<boolean, boolean>): Option<boolean> {
  return {
    ...rest,
    schema: { type: 'boolean' },
    loosenings: (before, after) => (before !== after && after === looser ? [`becomes ${after}`] : []),
  }
}

function strings({ looser, ...rest }: Declared<readonly string[], 'more' | 'fewer'>): Option<readonly string[]> {
  return {
    ...rest,
    schema: STRINGS,
    loosenings(before, after) {
      if (looser === 'more') return after.filter((item) => !before.includes(item)).map((item) => `gains "${item}"`)
      return before.filter((item) => !after.includes(item)).map((item) => `loses "${item}"`)
    },
  }
}

/** Like `strings`, but a changed glob counts only if it gains or loses a file that exists. */
function globs({ looser, ...rest }: Declared<readonly string[], 'more' | 'fewer'>): Option<readonly string[]> {
  return {
    ...rest,
    schema: STRINGS,
    loosenings(before, after, { snapshot, root, formerPath }) {
      const [matched, matches] = [globMatcher(before, root), globMatcher(after, root)]
      const moved = snapshot.files.filter(
        (path) => matches(path) === (looser === 'more') && matched(formerPath(path)) !== matches(path),
      )
      if (moved.length === 0) return []
      return [`${looser === 'more' ? 'now covers' : 'no longer covers'} ${inWords(moved, 'and', 3)}`]
    },
  }
}

export const STRINGS: JsonSchema = { type: 'array', items: { type: 'string', minLength: 1 } }

/** Makers of the common kinds of option. Any other kind is a plain `Option` object. */
export const option = { integer, boolean, strings, globs }

/** Several options as the keys of one object. */
export function optionGroup<Values extends object>(description: string, options: Options<Values>): Option<Values> {
  const entries = Object.entries<Option<unknown>>(options)
  const valueOf = (values: Values, name: string): unknown => (values as Record<string, unknown>)[name]
  const properties = entries.map(([name, { schema, description, default: value }]) => [
    name,
    { description, ...schema, default: value },
  ])
  return {
    description,
    schema: { type: 'object', properties: Object.fromEntries(properties), additionalProperties: false },
    default: Object.fromEntries(entries.map(([name, member]) => [name, member.default])) as Values,
    loosenings: (before, after, comparison) =>
      entries
        .filter(([name]) => !isDeepStrictEqual(valueOf(before, name), valueOf(after, name)))
        .flatMap(([name, member]) =>
          member.loosenings(valueOf(before, name), valueOf(after, name), comparison).map((how) => `${name} ${how}`),
        ),
  }
}
