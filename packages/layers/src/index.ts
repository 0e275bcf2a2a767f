import { definePlugin } from '@jidoka/core'

export default definePlugin({ name: '@jidoka/layers', prefix: 'layers', rules: [] })
