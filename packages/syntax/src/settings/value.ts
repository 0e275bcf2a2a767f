import { isRecord } from '@jidoka/core'

/** What cannot be known without running code: an installed package's export, the environment, a call's result. */
export class Unknown {
  constructor(
    /** Such as `@eslint/js.configs.recommended`. It does not depend on local names or layout. */
    readonly name: string,
    /** Set for the result of a call. */
    readonly args?: readonly unknown[],
  ) {}
}

export type Table = Readonly<Record<string, unknown>>

/** The key under which an object keeps the unknown values that were spread into it. */
export const SPREAD = '...'

export function isTable(value: unknown): value is Table {
  return isRecord(value) && !(value instanceof Unknown)
}

export function tableOf(value: unknown): Table {
  return isTable(value) ? value : {}
}

/** A list as it is, and any other value as a list of one. */
export function listOf(value: unknown): unknown[] {
  if (value === undefined || value === null) return []
  return Array.isArray(value) ? value : [value]
}

export function stringsOf(value: unknown): string[] {
  return listOf(value).flatMap((item) => (typeof item === 'string' || typeof item === 'number' ? String(item) : []))
}

/** A list, or a text that separates its items by commas or white space. */
export function wordsOf(value: unknown): string[] {
  return (typeof value === 'string' ? value.split(/[\s,]+/) : stringsOf(value)).filter((word) => word !== '')
}

/** A list, or a text with an item on each line. */
export function linesOf(value: unknown): string[] {
  return stringsOf(value).flatMap((text) => text.split('\n').filter((line) => line !== ''))
}

export function textOf(value: unknown): string | undefined {
  return ['string', 'number', 'boolean'].includes(typeof value) ? String(value) : undefined
}

export function entriesOf(value: unknown): [string, unknown][] {
  return Object.entries(tableOf(value)).filter(([key]) => key !== SPREAD)
}

/** The value below some keys. Whatever lies below an unknown value, or may come from one, is unknown. */
export function dig(value: unknown, ...keys: readonly string[]): unknown {
  return keys.reduce((parent, key) => {
    if (parent instanceof Unknown) return new Unknown(`${parent.name}.${key}`, parent.args)
    return isTable(parent) && Object.hasOwn(parent, key) ? parent[key] : undefined
  }, value)
}

export function unknownsIn(value: unknown): Unknown[] {
  if (value instanceof Unknown) return [value]
  return typeof value === 'object' && value !== null ? Object.values(value).flatMap(unknownsIn) : []
}

/** Merges tables at every depth. Later values win, and lists are replaced or joined. */
export function merge(values: readonly unknown[], lists: 'replace' | 'join' = 'replace'): Table {
  const merged = new Map<string, unknown>()
  for (const [key, value] of values.flatMap((table) => Object.entries(tableOf(table)))) {
    const known = merged.get(key)
    if (isTable(known) && isTable(value)) merged.set(key, merge([known, value], lists))
    else if (lists === 'join' && Array.isArray(known)) merged.set(key, [...(known as unknown[]), ...listOf(value)])
    else merged.set(key, value)
  }
  return Object.fromEntries(merged)
}

/** The same text for equal values, whatever the order of their keys. */
export function spell(value: unknown): string {
  if (value instanceof Unknown) return value.args ? `${value.name}(${value.args.map(spell).join(', ')})` : value.name
  if (value instanceof RegExp) return String(value)
  if (Array.isArray(value)) return `[${value.map(spell).join(', ')}]`
  if (typeof value === 'function') return 'a function'
  if (!isTable(value)) return textOf(value) ?? 'unset'
  const keys = Object.keys(value).sort()
  return `{ ${keys.map((key) => `${key}: ${spell(value[key])}`).join(', ')} }`
}
