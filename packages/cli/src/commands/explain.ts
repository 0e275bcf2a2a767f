import { excerpt, nearest, Refusal, type Rule } from '@jidoka/core'
import { corePlugin, isRefusal, loadConfig, setupOf } from '@jidoka/core/engine'
import { plugins } from '@jidoka/preset'
import { defineCommand } from '../command.js'
import { table } from '../help.js'
import { rulePage } from '../rule-page.js'
import { openRepository } from '../scope.js'
import { print } from '../terminal.js'

export const explainCommand = defineCommand({
  name: 'explain',
  operands: '[RULE]',
  summary: 'Say what a rule finds and why, or list the rules',
  flags: {},
  run(_flags, [id]) {
    const builtIn = [corePlugin, ...plugins].flatMap(({ rules }) => rules)
    const rules = builtIn.some((rule) => rule.id === id) ? builtIn : (configuredRules() ?? builtIn)
    if (id === undefined) return print(`${table(rules.map((rule) => [rule.id, rule.summary]))}\n`)
    const rule = rules.find((candidate) => candidate.id === id)
    if (rule) return print(rulePage(rule))
    const ids = rules.map((candidate) => candidate.id)
    const guess = ids.find((known) => known.split('/').includes(id)) ?? nearest(id, ids, 1)
    throw new Refusal(`Unknown rule "${excerpt(id)}". Did you mean "${guess}"?`)
  },
})

/** With third-party plugins. Undefined where no config can be read, which must not stand in the way of help. */
function configuredRules(): readonly Rule[] | undefined {
  try {
    const repository = openRepository()
    return repository.location && loadConfig(repository.workingTree(), setupOf(repository, plugins)).rules
  } catch (error) {
    if (isRefusal(error)) return undefined
    throw error
  }
}
