import { definePlugin } from '@jidoka/core'
import { fileSize } from './rules/file-size.js'
import { leftover } from './rules/leftover.js'
import { narration } from './rules/narration.js'
import { placeholder } from './rules/placeholder.js'
import { swallowedError } from './rules/swallowed-error.js'

export default definePlugin({
  name: '@jidoka/code-slop',
  prefix: 'code',
  rules: [placeholder, swallowedError, narration, leftover, fileSize],
})
