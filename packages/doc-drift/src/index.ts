import { definePlugin } from '@jidoka/core'

export default definePlugin({ name: '@jidoka/doc-drift', prefix: 'drift', rules: [] })
