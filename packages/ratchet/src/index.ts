import { definePlugin } from '@jidoka/core'
import { config } from './rules/config.js'
import { pipeline } from './rules/pipeline.js'
import { policy } from './rules/policy.js'
import { addedSuppressions, suppression } from './rules/suppression.js'

export default definePlugin({
  name: '@jidoka/ratchet',
  prefix: 'ratchet',
  rules: [config, pipeline, suppression, policy],
  additions: (change, contextOf) => addedSuppressions(change, contextOf(suppression, change.head)),
})
