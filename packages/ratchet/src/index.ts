import { definePlugin } from '@jidoka/core'
import { config } from './rules/config.js'
import { policy } from './rules/policy.js'
import { suppression } from './rules/suppression.js'

export default definePlugin({ name: '@jidoka/ratchet', prefix: 'ratchet', rules: [config, suppression, policy] })
