import { definePlugin } from '@jidoka/core'
import { addedDependencies, dependency } from './rules/dependency.js'
import { duplicate } from './rules/duplicate.js'
import { fileSize } from './rules/file-size.js'
import { leftover } from './rules/leftover.js'
import { narration } from './rules/narration.js'
import { placeholder } from './rules/placeholder.js'
import { swallowedError } from './rules/swallowed-error.js'
import { unused } from './rules/unused.js'

export default definePlugin({
  name: '@jidoka/code-slop',
  prefix: 'code',
  rules: [placeholder, swallowedError, narration, leftover, fileSize, duplicate, unused, dependency],
  additions: (change, contextOf) => addedDependencies(change, contextOf(dependency, change.head)),
})
