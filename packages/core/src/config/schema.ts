import { type JsonSchema, optionGroup, STRINGS } from '../rule/option.js'
import type { Plugin } from '../rule/plugin.js'
import type { Level, Rule } from '../rule/rule.js'

export const CONFIG_NAME = 'jidoka.json'

export type RuleEntry = Level | readonly [Level, object?]
export type RuleEntries = Readonly<Record<string, RuleEntry>>

/** One config file, as it is written. */
export interface ConfigFile {
  extends?: string | readonly string[]
  plugins?: readonly string[]
  ignore?: readonly string[]
  rules?: RuleEntries
  overrides?: readonly { files: readonly string[]; rules: RuleEntries }[]
  reportOnly?: { until: string }
  locked?: readonly string[]
  [settings: string]: unknown
}

const LEVEL: JsonSchema = { enum: ['error', 'warn', 'off'] }

/** The JSON Schema of `jidoka.json` with these plugins loaded. */
export function configSchema(plugins: readonly Plugin[]): JsonSchema {
  const rules = { $ref: '#/definitions/rules' }
  const settings = plugins.flatMap(({ prefix, settings }) =>
    settings ? [[prefix, { description: settings.description, ...settings.schema }]] : [],
  )
  return {
    $schema: 'http://json-schema.org/draft-07/schema#',
    title: CONFIG_NAME,
    ...closedObject({
      $schema: { type: 'string' },
      extends: { description: '"recommended", "strict", a path or a package.', ...STRINGS, type: ['array', 'string'] },
      plugins: { description: 'Third-party rule packages.', ...STRINGS },
      ignore: { description: 'Globs of files that no rule judges.', ...STRINGS },
      rules,
      overrides: {
        description: 'Rules for some files. Later entries win.',
        type: 'array',
        items: { ...closedObject({ files: STRINGS, rules }), required: ['files', 'rules'] },
      },
      reportOnly: {
        description: 'Findings are reported and do not block, up to and including this day (UTC).',
        ...closedObject({ until: { type: 'string', format: 'date' } }),
        required: ['until'],
      },
      locked: {
        description: 'Rules, prefixes and keys that a config which extends this one may not loosen.',
        ...STRINGS,
      },
      ...Object.fromEntries(settings),
    }),
    definitions: {
      rules: closedObject(
        Object.fromEntries(plugins.flatMap(({ rules }) => rules.map((rule) => [rule.id, ruleSchema(rule)]))),
      ),
    },
  }
}

export function optionsSchema(rule: Rule): JsonSchema {
  return optionGroup(rule.id, rule.options ?? {}).schema
}

function ruleSchema(rule: Rule): JsonSchema {
  const withOptions = { items: [LEVEL, optionsSchema(rule)], minItems: 1, maxItems: 2 }
  return { description: rule.summary, if: { type: 'array' }, then: withOptions, else: LEVEL }
}

function closedObject(properties: Record<string, unknown>): JsonSchema {
  return { type: 'object', properties, additionalProperties: false }
}
