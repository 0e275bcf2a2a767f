import { option, optionGroup } from '../rule/option.js'
import { definePlugin } from '../rule/plugin.js'

/** Strictest first. */
const APPROVALS = ['digest', 'codeowners', 'record'] as const

export interface WaiverSettings {
  approval: (typeof APPROVALS)[number]
  protectedBranches: readonly string[]
}

export const waiverSettings = optionGroup<WaiverSettings>('How new waivers and required reviews are approved in CI.', {
  approval: {
    description:
      '"digest": a person approves them by their digest. "codeowners": a required review of the folder does. "record": the file is enough.',
    schema: { enum: APPROVALS },
    default: 'digest',
    loosenings: (before, after) =>
      APPROVALS.indexOf(after) > APPROVALS.indexOf(before) ? [`goes from "${before}" to "${after}"`] : [],
  },
  protectedBranches: option.strings({
    description: 'Branches, by name or glob, whose waivers were approved on their way in.',
    default: [],
    looser: 'more',
  }),
})

/** It has no rules; it owns the config's `waivers` key. */
export const waiverPlugin = definePlugin({
  name: '@jidoka/core',
  prefix: 'waivers',
  rules: [],
  settings: waiverSettings,
})
