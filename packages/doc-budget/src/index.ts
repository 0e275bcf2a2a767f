import { definePlugin } from '@jidoka/core'
import { words } from './rules/words.js'

export default definePlugin({ name: '@jidoka/doc-budget', prefix: 'budget', rules: [words] })
