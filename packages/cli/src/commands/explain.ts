import { excerpt, nearest, Refusal } from '@jidoka/core'
import { defineCommand } from '../command.js'
import { findByFingerprint, isFingerprint } from '../find-finding.js'
import { table } from '../help.js'
import { knownRules } from '../known-rules.js'
import { openRepository } from '../open-repository.js'
import { explanationOf } from '../report/explanation.js'
import { rulePage } from '../rule-page.js'
import { SCOPE_FLAGS, scopeOf } from '../scope.js'
import { print } from '../terminal.js'

export const explainCommand = defineCommand({
  name: 'explain',
  operands: '[RULE | FINGERPRINT]',
  summary: 'Say what a rule finds and why, or how a finding was decided; or list the rules',
  details: 'For a fingerprint, the flags say which change it was found in. Without them, the likely ones are tried.',
  flags: SCOPE_FLAGS,
  run(flags, [id]) {
    if (id !== undefined && isFingerprint(id))
      return print(findByFingerprint(openRepository(), scopeOf(flags), [id]).map(explanationOf).join(''))
    const rules = knownRules(id === undefined ? undefined : [id])
    if (id === undefined) return print(`${table(rules.map((rule) => [rule.id, rule.summary]))}\n`)
    const rule = rules.find((candidate) => candidate.id === id)
    if (rule) return print(rulePage(rule))
    const ids = rules.map((candidate) => candidate.id)
    const guess = ids.find((known) => known.split('/').includes(id)) ?? nearest(id, ids, 1)
    throw new Refusal(`Unknown rule "${excerpt(id)}". Did you mean "${guess}"?`)
  },
})
