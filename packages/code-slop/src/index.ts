import { definePlugin } from '@jidoka/core'

export default definePlugin({ name: '@jidoka/code-slop', prefix: 'code', rules: [] })
