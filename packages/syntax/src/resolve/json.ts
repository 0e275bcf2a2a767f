import { isRecord, isUnreadable, parseJsonc } from '@jidoka/core'

export type Json = Readonly<Record<string, unknown>>

/** A config file that does not parse says nothing: the tools that own it will complain. */
export function recordIn(text: string | undefined): Json {
  try {
    return recordOf(text === undefined ? undefined : parseJsonc(text))
  } catch (error) {
    if (isUnreadable(error)) return {}
    throw error
  }
}

export function recordOf(value: unknown): Json {
  return isRecord(value) ? value : {}
}

/** A string, or the strings in an array. */
export function stringsOf(value: unknown): string[] {
  return [value].flat().filter((item) => typeof item === 'string')
}
