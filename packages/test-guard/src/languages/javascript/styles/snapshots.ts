import { childOf, folderOf, isUnreadable, joinPath, nameOf, oncePer, type Snapshot } from '@jidoka/core'
import { readFixture } from '../../../evaluate/fixtures.js'
import type { Runtime } from '../../../evaluate/runtime.js'
import { fold } from '../../../model/fold.js'
import { call, field, list, literal, matcher, named, record, type Term, textOf } from '../../../model/term.js'
import { lineageOf, type Test } from '../../../model/test.js'
import type { Expression } from '../../../program/form.js'
import { lower } from '../statements.js'

/** A snapshot that is not stored is written on the first run, whatever the value. */
const UNRECORDED = matcher('custom snapshot')
const ENTRY = /^(?:exports|snapshot)\[`((?:\\[^]|[^`\\])*)`\] = `((?:\\[^]|[^`\\])*)`/gm
const MAX_PARSED = 20_000

const counters = oncePer<Test, Map<string, number>>(() => new Map())
const stores = oncePer<Snapshot, Map<string, Map<string, string>>>(() => new Map())

export function snapshotOf(
  word: string,
  args: readonly Term[],
  runtime: Runtime,
): { constraint: Term; store?: string } {
  const { snapshot, recorder } = runtime
  const { test } = recorder
  const text = textOf(args.at(-1))
  if (word.includes('Inline')) return { constraint: text === undefined ? UNRECORDED : valueIn(text, word) }
  if (word === 'toMatchFileSnapshot') {
    const read = named('readFile')
    if (text === undefined) return { constraint: readFixture(read, args, runtime) ?? call(read, args.slice(0, 1)) }
    const store = joinPath(folderOf(test.path), text)
    const content = store === undefined ? undefined : snapshot.peek(store)
    if (store !== undefined) runtime.inlinedData.add(store)
    return content === undefined
      ? { constraint: matcher('custom snapshot', ...args) }
      : { constraint: literal(content), store }
  }
  const titles = [
    ...lineageOf(test)
      .reverse()
      .map(({ title }) => title),
    text,
  ]
    .filter(Boolean)
    .join(' ')
  const ordinal = (counters(test).get(titles) ?? 0) + 1
  counters(test).set(titles, ordinal)
  for (const store of [
    childOf(folderOf(test.path), `__snapshots__/${nameOf(test.path)}.snap`),
    `${test.path}.snapshot`,
  ]) {
    const stored = entriesOf(snapshot, store).get(keyOf(`${titles} ${ordinal}`))
    if (stored !== undefined) return { constraint: valueIn(stored, word), store }
  }
  return { constraint: UNRECORDED }
}

/** Runners differ in what they put between titles. */
const keyOf = (title: string): string => title.replace(/ > |: /g, ' ')
const unescaped = (text: string): string => text.replace(/\\([`\\$])/g, '$1')

function entriesOf(snapshot: Snapshot, path: string): Map<string, string> {
  let entries = stores(snapshot).get(path)
  if (entries === undefined) {
    const found = [...(snapshot.peek(path) ?? '').matchAll(ENTRY)]
    entries = new Map(found.map(([, key = '', value = '']) => [keyOf(unescaped(key)), unescaped(value)]))
    stores(snapshot).set(path, entries)
  }
  return entries
}

/** Printed data reads as the value that it shows, so that it compares with `toEqual`. */
function valueIn(printed: string, word: string): Term {
  const indent = /\n([ \t]*)\S/.exec(printed)?.[1] ?? ''
  const text = printed.replaceAll(`\n${printed.startsWith('\n') ? indent : ''}`, '\n').trim()
  if (word.startsWith('toThrow'))
    return matcher('having', literal('message'), literal(text.replace(/^\[\w+: ([^]*)\]$|^"([^]*)"$/, '$1$2')))
  if (/^"[^]*"$/.test(text)) return literal(text.slice(1, -1))
  try {
    const source = `(${text.replace(/\b(Object|Array) (?=[{[])/g, '')})`
    const [statement] = text.length > MAX_PARSED ? [] : lower({ text: source, extension: '.mjs' }).body
    return (statement?.kind === 'do' ? dataIn(statement.value) : undefined) ?? literal(text)
  } catch (error) {
    if (isUnreadable(error)) return literal(text)
    throw error
  }
}

function dataIn(node: Expression): Term | undefined {
  if (node.kind === 'literal') return literal(node.value)
  const children =
    node.kind === 'list'
      ? node.items
      : node.kind === 'record'
        ? node.fields.map(({ value }) => value)
        : node.kind === 'operation' && node.operator === '-'
          ? node.operands
          : undefined
  const parts = children?.map(dataIn)
  if (!parts?.every((part) => part !== undefined)) return undefined
  if (node.kind !== 'record') return node.kind === 'list' ? list(parts) : fold('-', parts)
  const keys = node.fields.map(({ key }) => (key?.kind === 'literal' ? String(key.value) : ''))
  return record(parts.map((part, position) => field(keys[position] ?? '', part)))
}
