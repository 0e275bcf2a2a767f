// Calls of the standard library that have a plainer meaning.
import type { CallExpression, Expression } from '../../program/form.js'
import {
  alike,
  dottedName,
  index,
  lastName,
  lengthOf,
  list,
  literal,
  lookup,
  member,
  NOTHING,
  operation,
  textIn,
} from '../../program/build.js'
import { meets, typedEqual } from '../tree-sitter/claims.js'
import { printf } from '../tree-sitter/literals.js'

type Reading = (args: readonly Expression[]) => Expression | undefined

const mapOf: Reading = (args) => ({
  kind: 'record',
  fields: args.flatMap((key, at) => (at % 2 === 0 ? { key, value: args[at + 1] ?? NOTHING } : [])),
})

const STATICS: Readonly<Record<string, Reading>> = {
  ...alike<Reading>(
    `List.of Set.of Stream.of IntStream.of Arrays.asList asList Arguments.of Arguments.arguments arguments
    ImmutableList.of ImmutableSet.of Collections.singletonList singletonList Collections.emptyList emptyList`,
    list,
  ),
  ...alike<Reading>('Map.of ImmutableMap.of Collections.singletonMap Collections.emptyMap', mapOf),
  ...alike<Reading>('Objects.equals Arrays.equals', ([one = NOTHING, other = NOTHING]) => typedEqual(one, other)),
  ...alike<Reading>('Arrays.stream Integer.valueOf Long.valueOf', ([value]) => value),
  'String.format': ([template, ...args]) => printf(textIn(template), args),
  'Pattern.compile': (args) => (args.length === 1 ? operation('regex', ...args) : undefined),
}

/** Java's `matches` must match the whole text. */
export function matchesWhole(subject: Expression, pattern: Expression): Expression {
  const source = textIn(pattern)
  return meets(subject, 'matchesRegex', source === undefined ? pattern : literal(`^${source}$`))
}

export function plainCall({ callee, args }: CallExpression): Expression | undefined {
  const known = lookup(STATICS, dottedName(callee).replace(/^java\.[a-z.]+/, ''))?.(args)
  if (known || callee.kind !== 'member') return known
  const [receiver, word, [first]] = [callee.of, lastName(callee), args]
  if (first === undefined) {
    if (word === 'size' || word === 'length') return lengthOf(receiver)
    if (word === 'isEmpty') return operation('==', lengthOf(receiver), literal(0))
    return word === 'getMessage' ? member(receiver, 'message') : word === 'stream' ? receiver : undefined
  }
  if (args.length > 1) return undefined
  if (word === 'equals') return typedEqual(receiver, first)
  if (word === 'matches' && textIn(first) !== undefined) return matchesWhole(receiver, first)
  // A static `get` or one with a path is rather a request than a look-up.
  const isLookUp = word === 'get' && !/^[A-Z]/.test(lastName(receiver)) && !textIn(first)?.includes('/')
  return isLookUp ? index(receiver, first) : undefined
}
