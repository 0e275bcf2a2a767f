import { isRecord } from '@jidoka/core'
import type { Primitive } from '../program/form.js'
import { field, list, literal, record, type Term } from './term.js'

/** Undefined for what is not JSON. */
export function fromJson(text: string | undefined): Term | undefined {
  try {
    return text === undefined ? undefined : fromData(JSON.parse(text))
  } catch {
    return undefined
  }
}

function fromData(data: unknown): Term {
  if (Array.isArray(data)) return list(data.map(fromData))
  if (!isRecord(data)) return literal(data as Primitive)
  return record(Object.entries(data).map(([name, value]) => field(name, fromData(value))))
}
