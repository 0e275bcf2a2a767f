import { definePlugin, option, optionGroup } from '@jidoka/core'

export const hookSettings = optionGroup('How `jidoka hook` treats a coding agent.', {
  rounds: option.integer({
    description: 'How often a stop is blocked before the agent may stop and a person is told.',
    default: 2,
    looser: 'lower',
  }),
})

/** It has no rules; it owns the config's `hook` key. */
export const agentHooks = definePlugin({ name: '@jidoka/preset', prefix: 'hook', rules: [], settings: hookSettings })
