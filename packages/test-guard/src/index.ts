import { definePlugin } from '@jidoka/core'

export default definePlugin({ name: '@jidoka/test-guard', prefix: 'tests', rules: [] })
