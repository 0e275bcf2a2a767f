import { resolve } from 'node:path'
import remarkLint from 'remark-lint'
import type { Plugin as UnifiedPlugin, Preset, Transformer } from 'unified'
import { lintRule } from 'unified-lint-rule'
import { optionsSchema } from '../config/schema.js'
import { validate } from '../config/validate.js'
import type { Plugin } from '../rule/plugin.js'
import type { Rule } from '../rule/rule.js'
import { decodeText } from '../text/decode.js'
import { commentControl } from './remark-comments.js'
import { hostMessage, lintInHost } from './session.js'

/** Takes what any remark-lint rule takes: a severity, options, or both in an array. */
export type RemarkRule = UnifiedPlugin<[unknown?]>

export interface RemarkPreset extends Preset {
  plugins: NonNullable<Preset['plugins']>
}

export interface RemarkAdapter {
  /** Each rule by its id, for giving it a severity or options in a remark config. */
  rules: Record<string, RemarkRule>
  /** Levels come from jidoka.json. */
  recommended: RemarkPreset
  strict: RemarkPreset
}

/** A plugin's rules as remark-lint rules, which `<!--lint disable ID-->` controls. */
export function toRemarkAdapter(plugin: Plugin): RemarkAdapter {
  const rules = Object.fromEntries(plugin.rules.map((rule) => [rule.id, toRemarkRule(plugin, rule)]))
  return {
    rules,
    recommended: { plugins: [remarkLint, commentControl, ...Object.values(rules)] },
    strict: {
      plugins: [
        remarkLint,
        commentControl,
        ...Object.values(rules).map((rule): [RemarkRule, unknown] => [rule, ['error']]),
      ],
    },
  }
}

function toRemarkRule(plugin: Plugin, rule: Rule): RemarkRule {
  const origin = `remark-lint:${rule.id}`

  function attach(config?: unknown): Transformer | undefined {
    const hostSetsSeverity = Array.isArray(config)
    const blocks = new WeakMap<object, boolean>()
    const lint = lintRule(origin, (tree, file, options?: object) => {
      if (!file.path) return
      const given = typeof options === 'object' ? options : undefined
      if (given) validate(given, optionsSchema(rule), `The options of ${rule.id}`)
      const { cwd } = file
      for (const finding of lintInHost(
        plugin,
        rule,
        { file: resolve(cwd, file.path), cwd, text: textOf(file.value) },
        given,
      )) {
        const { line, column, endLine, endColumn, severity, fromChange, problem } = finding
        const message = file.message(hostMessage(finding), {
          place: { start: { line, column }, end: { line: endLine, column: endColumn } },
        })
        Object.assign(message, { note: finding.why }, pointWithinText(tree, finding))
        if (fromChange || problem.doubtful || !hostSetsSeverity) blocks.set(message, severity === 'error')
      }
    })(config as undefined) as Transformer | undefined

    // The wrapper gives all messages one severity, and makes a crash a mere warning.
    return (
      lint &&
      ((tree, file, next) => {
        const earlier = file.messages.length
        void lint(tree, file, (error) => {
          for (const message of file.messages.slice(earlier))
            message.fatal = message.cause ? true : (blocks.get(message) ?? message.fatal)
          next(error)
        })
      })
    )
  }
  return Object.defineProperty(attach, 'name', { value: origin })
}

function textOf(value: string | Uint8Array): string {
  return typeof value === 'string' ? value : decodeText(Buffer.from(value))
}

interface Point {
  line: number
  column: number
}

interface TreeNode {
  children?: TreeNode[]
  position?: { start: Point; end: Point }
}

/** remark-lint drops a message that starts after the last leaf, as the address of a closing link does. */
function pointWithinText(tree: TreeNode, { line, column }: Point): Point {
  let leaf = tree
  for (let child; (child = leaf.children?.at(-1));) leaf = child
  const { start, end } = leaf.position ?? {}
  const isPastEnd = end && (line > end.line || (line === end.line && column >= end.column))
  return start && isPastEnd ? { line: start.line, column: start.column } : { line, column }
}
