import { createRequire } from 'node:module'
import type * as Jsonc from 'jsonc-parser'
import { Unreadable } from '../errors.js'
import { locator } from './span.js'

const require = createRequire(import.meta.url)

/** Parses JSON that may have comments and trailing commas. Throws `Unreadable` with the place of the fault. */
export function parseJsonc(text: string): unknown {
  const { parse, printParseErrorCode } = require('jsonc-parser') as typeof Jsonc
  const errors: Jsonc.ParseError[] = []
  let value: unknown
  try {
    value = parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true })
  } catch (error) {
    throw error instanceof RangeError ? new Unreadable('nested too deeply') : error
  }
  if (errors[0] === undefined) return value ?? {}
  const { line, column } = locator(text)(errors[0].offset)
  const fault = printParseErrorCode(errors[0].error)
    .replace(/\B[A-Z]/g, ' $&')
    .toLowerCase()
  throw new Unreadable(`not valid JSON: ${fault} at line ${line}, column ${column}`)
}

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value)
}
