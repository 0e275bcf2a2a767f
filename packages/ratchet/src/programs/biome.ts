import { dig, entriesOf, isTable, listOf, type Table, tableOf } from '@jidoka/syntax/settings'
import { SCRIPT } from '../files.js'
import { lintRule, presets } from '../config/lint-rules.js'
import { allOf, everything, except, globs, type Selector } from '../config/selector.js'
import { ranked, type Setting, type Settings, strictWhenOn } from '../config/setting.js'
import type { Tool } from '../config/tool.js'
import { alike, filters, type Program } from './program.js'

const config: Tool = {
  name: 'Biome',
  activity: 'linted',
  subjects: SCRIPT,
  configs: ['biome.json', 'biome.jsonc'],
  nests: true,
  runsBare: true,
  read({ path, folder, content, reader }) {
    const { links, installed } = reader.chain(path, content)
    const configs = links.map(({ content }) => content)
    const chosen = (section: unknown): Selector => {
      const { includes, include, ignore } = tableOf(section)
      const older = include === undefined ? everything(folder) : globs(folder, include, 'anywhere')
      return except(includes === undefined ? older : globs(folder, includes), globs(folder, ignore, 'anywhere'))
    }
    const overrides = configs.flatMap((config) => listOf(config.overrides))
    return {
      scope: allOf(configs.flatMap(({ files, linter }) => [chosen(files), chosen(linter)])),
      blocks: [
        { settings: presets(['recommended', ...installed.filter((name) => name !== '//')]) },
        ...configs.map((config) => ({ settings: linterSettings(config) })),
        ...overrides.map((override) => ({ files: chosen(override), settings: linterSettings(tableOf(override)) })),
      ],
    }
  },
}

export const biome: Program[] = [
  ...alike('biome check, biome lint, biome ci', {
    kind: 'lint',
    subjects: SCRIPT,
    flags: { '--skip --only': filters() },
    configs: [config],
  }),
  { name: 'biome format', kind: 'format', subjects: SCRIPT, checks: (_, has) => !has(/^--write$/) },
]

function linterSettings({ linter, javascript }: Table): Settings {
  const rules = entriesOf(dig(linter, 'rules')).flatMap(([group, members]): [string, Setting][] => {
    if (typeof members === 'string') return [[group, ranked(members, ['off', 'info', 'warn', 'on', 'error'], 'on')]]
    if (!isTable(members)) return [[group, strictWhenOn(members, group === 'recommended')]]
    return entriesOf(members).map(([name, written]) => [
      `${group}/${name}`,
      typeof written === 'boolean' ? strictWhenOn(written, name === 'recommended') : lintRule(written),
    ])
  })
  return {
    'linter.enabled': strictWhenOn(dig(javascript, 'linter', 'enabled') ?? dig(linter, 'enabled'), true),
    ...Object.fromEntries(rules),
  }
}
