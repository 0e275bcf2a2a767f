import { isRecord } from '@jidoka/core'
import type { Primitive } from '../program/form.js'
import { field, list, literal, record, type Term } from './term.js'

const MAX_LENGTH = 500_000

/** Undefined for what is not JSON, or too large to be worth it. */
export function fromJson(text: string | undefined): Term | undefined {
  try {
    return text === undefined || text.length > MAX_LENGTH ? undefined : fromData(JSON.parse(text))
  } catch {
    return undefined
  }
}

function fromData(data: unknown): Term {
  if (Array.isArray(data)) return list(data.map(fromData))
  if (!isRecord(data)) return literal(data as Primitive)
  return record(Object.entries(data).map(([name, value]) => field(name, fromData(value))))
}
