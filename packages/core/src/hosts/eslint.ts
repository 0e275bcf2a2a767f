import { createRequire } from 'node:module'
import { isAbsolute } from 'node:path'
import { optionsSchema } from '../config/schema.js'
import type { Finding } from '../engine/finding.js'
import type { Plugin } from '../rule/plugin.js'
import type { Rule } from '../rule/rule.js'
import { hostMessage, lintInHost } from './session.js'

const require = createRequire(import.meta.url)

/** All of jidoka's packages share it. */
export const VERSION = (require('../../package.json') as { version: string }).version

// The shapes are spelt out so that users' types need neither ESLint nor typescript-eslint, in any version.

interface Point {
  line: number
  column: number
}

export interface EslintContext {
  readonly filename: string
  readonly physicalFilename: string
  readonly cwd: string
  readonly options: readonly unknown[]
  readonly sourceCode: { readonly text: string; readonly lines: readonly string[] }
  report(report: { loc: { start: Point; end: Point }; messageId: 'finding'; data: Record<string, string> }): void
}

export interface EslintRule {
  meta: { type: 'problem'; docs: { description: string }; messages: { finding: string }; schema: object[] }
  create(context: object): { Program?(): void; 'Program:exit'?(): void }
}

export interface EslintConfig {
  name: string
  plugins: Record<string, EslintPlugin>
  rules: Record<string, 'error' | 'warn'>
}

export interface EslintPlugin {
  meta: { name: string; version: string; namespace: string }
  rules: Record<string, EslintRule>
  configs: { recommended: EslintConfig; strict: EslintConfig }
}

/** ESLint gives a rule one severity, so each plugin has one more rule, which carries the warnings of its error rules. */
const WARNINGS = 'warnings'

/** A plugin as a plugin for ESLint 9 or 10, or for oxlint. Registered under its prefix, its rules keep their ids. */
export function toEslintPlugin(plugin: Plugin): EslintPlugin {
  const { name, prefix } = plugin
  const rules = Object.fromEntries(
    plugin.rules.map((rule) => [rule.id.slice(prefix.length + 1), toEslintRule(plugin, rule)]),
  )
  const eslintPlugin = {
    // ESLint's cache is keyed by the version.
    meta: { name, version: plugin.version ?? VERSION, namespace: prefix },
    rules: { ...rules, [WARNINGS]: warningsRule(prefix) },
  } as unknown as EslintPlugin
  const config = (preset: 'recommended' | 'strict'): EslintConfig => {
    const enabled = plugin.rules.filter(({ level }) => preset === 'strict' || level !== 'off')
    const levels = enabled.map((rule) => [
      rule.id,
      canBlock(rule) && (preset === 'strict' || rule.level === 'error') ? 'error' : 'warn',
    ])
    return {
      name: `${name}/${preset}`,
      plugins: { [prefix]: eslintPlugin },
      rules: { ...Object.fromEntries(levels), [`${prefix}/${WARNINGS}`]: 'warn' },
    }
  }
  eslintPlugin.configs = { recommended: config('recommended'), strict: config('strict') }
  return eslintPlugin
}

/** A rule on changes alone is advice here: ESLint never visits a deleted file, and may have no base. */
function canBlock({ checkFile, checkSnapshot }: Rule): boolean {
  return checkFile !== undefined || checkSnapshot !== undefined
}

/** For each file being linted, the contexts of the `warnings` rules that are on, by prefix. */
const warningChannels = new WeakMap<object, Map<string, EslintContext>>()

function warningsRule(prefix: string): EslintRule {
  return {
    meta: metaOf(`Shows as warnings what the other ${prefix}/ rules do not block on.`, []),
    create(given) {
      const context = given as EslintContext
      const channels = warningChannels.get(context.sourceCode) ?? new Map<string, EslintContext>()
      warningChannels.set(context.sourceCode, channels.set(prefix, context))
      // oxlint has one `sourceCode` for all files, and the next may have this rule off.
      return { 'Program:exit': () => void channels.delete(prefix) }
    },
  }
}

function toEslintRule(plugin: Plugin, rule: Rule): EslintRule {
  return {
    meta: metaOf(rule.summary, rule.options ? [optionsSchemaWithoutDefaults(rule)] : []),
    create: (given) => ({
      Program() {
        const context = given as EslintContext
        const { filename: file, cwd, sourceCode } = context
        // Text from stdin, or a block that a processor cut out of a file, has no place in a snapshot.
        if (!isAbsolute(file) || file !== context.physicalFilename) return
        const channel =
          canBlock(rule) && rule.level === 'error' ? warningChannels.get(sourceCode)?.get(plugin.prefix) : undefined
        for (const finding of lintInHost(
          plugin,
          rule,
          { file, cwd, text: sourceCode.text },
          context.options[0] as object | undefined,
        )) {
          if (channel && finding.severity === 'warning') report(channel, finding, ` (${rule.id})`)
          else report(context, finding)
        }
      },
    }),
  }
}

function report(context: EslintContext, finding: Finding, suffix = ''): void {
  const { line, column, endLine, endColumn } = finding
  const { lines } = context.sourceCode
  // oxlint throws at a place outside the text, such as that of a check which was deleted from the end.
  const pointAt = (row: number, unit: number): Point => {
    const last = Math.min(row, lines.length)
    return { line: last, column: Math.min(unit - 1, lines[last - 1]?.length ?? 0) }
  }
  const loc = { start: pointAt(line, column), end: pointAt(endLine, endColumn) }
  context.report({ loc, messageId: 'finding', data: { text: hostMessage(finding) + suffix } })
}

function metaOf(description: string, schema: object[]): EslintRule['meta'] {
  return { type: 'problem', docs: { description }, messages: { finding: '{{text}}' }, schema }
}

/** ESLint would fill defaults in, and they would win over jidoka.json. */
function optionsSchemaWithoutDefaults(rule: Rule): object {
  const properties = Object.entries<{ schema: object }>(rule.options ?? {}).map(([name, { schema }]) => [name, schema])
  return { ...optionsSchema(rule), properties: Object.fromEntries(properties) }
}
