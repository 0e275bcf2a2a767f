import { childOf, definePlugin } from '@jidoka/core'
import { agentContext } from './rules/agent-context.js'
import { bytes } from './rules/bytes.js'
import { duplicate } from './rules/duplicate.js'
import { narration } from './rules/narration.js'
import { sections } from './rules/sections.js'
import { strayReport } from './rules/stray-report.js'
import { words } from './rules/words.js'

export default definePlugin({
  name: '@jidoka/doc-budget',
  prefix: 'budget',
  rules: [agentContext, words, bytes, narration, strayReport, duplicate, sections],
  defects(context) {
    const file = childOf(context.root, 'jidoka-drill/long.md')
    const text = `# Long\n\n${'word\n'.repeat(context.optionsOf(words, file).max)}`
    return [{ rule: words, base: {}, change: { [file]: text } }]
  },
})
