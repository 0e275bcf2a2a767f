import { excerpt, nearest, Refusal, type Rule } from '@jidoka/core'
import type { Flags } from './command.js'

export const RULE_FLAG = {
  rule: {
    type: 'string',
    value: 'ID',
    multiple: true,
    description: 'Run only this rule, or with a prefix such as tests/ these',
  },
} as const satisfies Flags

export function ruleFilter(wanted: readonly string[] | undefined): ((rule: Rule) => boolean) | undefined {
  return wanted && ((rule) => wanted.some((name) => isNamed(rule, name)))
}

/** A misspelt `--rule` would run nothing and pass. */
export function requireKnownRules(wanted: readonly string[] | undefined, rules: readonly Rule[]): void {
  const unknown = wanted?.find((name) => !rules.some((rule) => isNamed(rule, name)))
  if (unknown === undefined) return
  throw new Refusal(
    `Unknown rule "${excerpt(unknown)}". Did you mean "${nearest(
      unknown,
      rules.map(({ id }) => id),
      1,
    )}"?`,
  )
}

function isNamed({ id }: Rule, name: string): boolean {
  return id === name || id.startsWith(name.endsWith('/') ? name : `${name}/`)
}
