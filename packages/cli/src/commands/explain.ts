import { excerpt, nearest, Refusal } from '@jidoka/core'
import { defineCommand } from '../command.js'
import { table } from '../help.js'
import { knownRules } from '../known-rules.js'
import { rulePage } from '../rule-page.js'
import { print } from '../terminal.js'

export const explainCommand = defineCommand({
  name: 'explain',
  operands: '[RULE]',
  summary: 'Say what a rule finds and why, or list the rules',
  flags: {},
  run(_flags, [id]) {
    const rules = knownRules(id === undefined ? undefined : [id])
    if (id === undefined) return print(`${table(rules.map((rule) => [rule.id, rule.summary]))}\n`)
    const rule = rules.find((candidate) => candidate.id === id)
    if (rule) return print(rulePage(rule))
    const ids = rules.map((candidate) => candidate.id)
    const guess = ids.find((known) => known.split('/').includes(id)) ?? nearest(id, ids, 1)
    throw new Refusal(`Unknown rule "${excerpt(id)}". Did you mean "${guess}"?`)
  },
})
