import { definePlugin } from '@jidoka/core'
import { alwaysGreen } from './rules/always-green.js'
import { blind } from './rules/blind.js'
import { brokenExample } from './rules/broken-example.js'
import { fitted } from './rules/fitted.js'
import { flaky } from './rules/flaky.js'
import { hiddenFailure } from './rules/hidden-failure.js'
import { hollow } from './rules/hollow.js'
import { lost } from './rules/lost.js'
import { repinned } from './rules/repinned.js'
import { proofSettings } from './settings.js'

export { proofSettings, type ProofSettings } from './settings.js'

/** The rules only word what the runs showed. `@jidoka/prove/run` makes the runs. */
export default definePlugin({
  name: '@jidoka/prove',
  prefix: 'proof',
  rules: [blind, lost, repinned, fitted, hollow, alwaysGreen, hiddenFailure, flaky, brokenExample],
  settings: proofSettings,
})
