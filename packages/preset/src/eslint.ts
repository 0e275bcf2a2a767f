import { type EslintConfig, type EslintPlugin, VERSION } from '@jidoka/core/eslint'
import code from '@jidoka/code-slop/eslint'
import layers from '@jidoka/layers/eslint'
import tests from '@jidoka/test-guard/eslint'

const PLUGINS: readonly EslintPlugin[] = [layers, tests, code]

function merged(preset: keyof EslintPlugin['configs']): EslintConfig {
  const parts = PLUGINS.map((plugin) => plugin.configs[preset])
  return {
    name: `jidoka/${preset}`,
    plugins: Object.fromEntries(parts.flatMap(({ plugins }) => Object.entries(plugins))),
    rules: Object.fromEntries(parts.flatMap(({ rules }) => Object.entries(rules))),
  }
}

export const configs: EslintPlugin['configs'] = { recommended: merged('recommended'), strict: merged('strict') }

/**
 * Each config registers the plugins under their prefixes, so ids match the CLI's. oxlint takes one plugin from a
 * module, and finds all rules here, as in `jidoka/layers/direction`.
 */
const jidoka: EslintPlugin = {
  meta: { name: '@jidoka/preset', version: VERSION, namespace: 'jidoka' },
  rules: Object.fromEntries(
    PLUGINS.flatMap(({ meta, rules }) =>
      Object.entries(rules).map(([name, rule]) => [`${meta.namespace}/${name}`, rule]),
    ),
  ),
  configs,
}

export default jidoka
