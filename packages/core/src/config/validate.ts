import { createRequire } from 'node:module'
import type * as JsonSchemaLibrary from '@cfworker/json-schema'
import { Refusal } from '../errors.js'
import type { JsonSchema } from '../rule/option.js'
import { nearest } from '../text/nearest.js'
import { excerpt } from '../text/quote.js'

const require = createRequire(import.meta.url)

/** Refuses `value` with its first fault against `schema`. `source` names it for the reader. */
export function validate(value: unknown, schema: JsonSchema, source: string): void {
  const { Validator } = require('@cfworker/json-schema') as typeof JsonSchemaLibrary
  const { errors } = new Validator(schema, '7', true).validate(value)
  // Errors lead from the outermost value to the cause. An unknown key ends in the schema `false`.
  const cause = errors.at(-1)
  if (cause === undefined) return

  const trail = segmentsOf(cause.instanceLocation)
  const parent = errors.at(-2)
  if (cause.keyword !== 'false' || parent?.keyword !== 'additionalProperties') {
    const reason = cause.error
      .replace(/^Instance type ("\w+") is invalid\./, 'Its type is $1.')
      .replace(/^Instance/, 'The value')
    // A rule's options are the second item of its setting.
    const place = placeOf(trail.filter((segment, at) => segment !== '1' || trail[at - 2] !== 'rules'))
    throw new Refusal(`${source}: ${place} is not valid. ${reason}`)
  }
  const name = trail.pop() ?? ''
  const known = Object.keys(schemaAt(schema, segmentsOf(parent.keywordLocation).slice(0, -1)).properties ?? {})
  const kind = trail.at(-1) === 'rules' ? 'rule' : trail.at(-3) === 'rules' ? 'option' : 'key'
  const guess = nearest(name, known, 1)
  const cure = guess === undefined ? 'It takes none.' : `Did you mean "${guess}"?`
  const place =
    kind === 'option' ? ` of ${trail.at(-2)}` : kind === 'key' && trail.length > 0 ? ` in ${placeOf(trail)}` : ''
  throw new Refusal(`${source}: unknown ${kind} "${excerpt(name)}"${place}. ${cure}`)
}

function segmentsOf(pointer: string): string[] {
  return pointer
    .split('/')
    .slice(1)
    .map((segment) => decodeURI(segment).replaceAll('~1', '/').replaceAll('~0', '~'))
}

function placeOf(trail: readonly string[]): string {
  return trail.length === 0 ? 'the top level' : `"${excerpt(trail.join(' > '))}"`
}

function schemaAt(root: JsonSchema, trail: readonly string[]): JsonSchema {
  return trail.reduce(
    (schema, key) =>
      key === '$ref' ? schemaAt(root, segmentsOf(String(schema.$ref))) : ((schema[key] ?? {}) as JsonSchema),
    root,
  )
}
