import { definePlugin } from '@jidoka/core'

export default definePlugin({ name: '@jidoka/doc-pairs', prefix: 'pairs', rules: [] })
