import { childOf } from '@jidoka/core'
import { dig, entriesOf, isTable, listOf, spell, Unknown } from '@jidoka/syntax/settings'
import { lintRule, presets } from '../config/lint-rules.js'
import { everything, except, ignores } from '../config/selector.js'
import type { Settings } from '../config/setting.js'
import { type Tool, withExtensions } from '../config/tool.js'
import type { Program } from './program.js'

const config: Tool = {
  name: 'remark',
  activity: 'linted',
  subjects: /\.mdx?$/,
  configs: ['.remarkrc', ...withExtensions('.remarkrc', 'json cjs js mjs yaml yml'), 'package.json'],
  companions: ['.remarkignore'],
  nests: true,
  sections: { 'package.json': ['remarkConfig'] },
  read({ folder, content, reader }) {
    return {
      scope: except(everything(folder), ignores(folder, reader.text(childOf(folder, '.remarkignore')))),
      blocks: pluginsOf(content).map((settings) => ({ settings })),
    }
  },
}

export const remark: Program = { name: 'remark', kind: 'lint', subjects: /\.md$/, configs: [config] }

function pluginsOf(preset: unknown): Settings[] {
  const plugins = dig(preset, 'plugins')
  return (isTable(plugins) ? entriesOf(plugins) : listOf(plugins)).flatMap<Settings>((entry) => {
    const [plugin, options] = listOf(entry)
    if (isTable(plugin)) return pluginsOf(plugin)
    const name = (plugin instanceof Unknown ? plugin.name : spell(plugin)).replace(/^remark-/, '')
    if (/preset|jidoka/.test(name)) return presets(options === false ? [] : [name])
    if (!/lint-|validate/.test(name)) return []
    const hasLevel = Array.isArray(options) && /^(?:[012]|off|on|warn|error|true|false)$/.test(spell(options[0]))
    // Its warnings are what fails a run, so a rule that is merely listed counts in full.
    const [level, ...rest] = hasLevel ? listOf(options) : [options !== false, options]
    return { [name]: lintRule([/^(?:0|off|false)$/.test(spell(level)) ? 'off' : 'error', ...rest]) }
  })
}
