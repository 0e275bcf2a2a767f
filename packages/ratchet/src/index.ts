import { definePlugin } from '@jidoka/core'

export default definePlugin({ name: '@jidoka/ratchet', prefix: 'ratchet', rules: [] })
