import { definePlugin } from '@jidoka/core'
import { settings } from './docs/kinds.js'
import { link } from './rules/link.js'

export default definePlugin({ name: '@jidoka/doc-drift', prefix: 'drift', rules: [link], settings })
