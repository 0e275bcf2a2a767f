import { definePlugin } from '@jidoka/core'
import { mindingGenerated } from './docs/generated.js'
import { settings } from './docs/kinds.js'
import { command } from './rules/command.js'
import { covers } from './rules/covers.js'
import { defaultValue } from './rules/default.js'
import { flag } from './rules/flag.js'
import { link } from './rules/link.js'
import { path } from './rules/path.js'
import { setting } from './rules/setting.js'
import { snippet } from './rules/snippet.js'
import { symbol } from './rules/symbol.js'

export { docsWithCovers, stampCovers } from './covers/confirm.js'
export { docsWithExamples, type Example, examplesIn } from './snippets/examples.js'

export default definePlugin({
  name: '@jidoka/doc-drift',
  prefix: 'drift',
  rules: [link, path, command, symbol, flag, setting, defaultValue, snippet, covers].map(mindingGenerated),
  settings,
})
