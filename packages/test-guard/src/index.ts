import { definePlugin } from '@jidoka/core'
import { disabled } from './rules/disabled.js'
import { removed } from './rules/removed.js'
import { retargeted } from './rules/retargeted.js'
import { specialCased } from './rules/special-cased.js'
import { vacuous } from './rules/vacuous.js'
import { weakened } from './rules/weakened.js'
import { settings } from './settings.js'

export default definePlugin({
  name: '@jidoka/test-guard',
  prefix: 'tests',
  rules: [removed, disabled, weakened, retargeted, vacuous, specialCased],
  settings,
})
