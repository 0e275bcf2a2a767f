import { folderOf } from '@jidoka/core'
import { dig, entriesOf, isTable, listOf, type Table, tableOf } from '../../data/value.js'
import { SCRIPT } from '../../files.js'
import { lintRule, presets } from '../lint-rules.js'
import { allOf, everything, except, globs, type Selector } from '../selector.js'
import { ranked, type Setting, type Settings, strictWhenOn } from '../setting.js'
import type { Tool } from '../tool.js'

export const biome: Tool = {
  name: 'Biome',
  activity: 'linted',
  subjects: SCRIPT,
  configs: ['biome.json', 'biome.jsonc'],
  nests: true,
  runsBare: true,
  read(path, reader) {
    const folder = folderOf(path)
    const { links, installed } = reader.chain(path, reader.data(path))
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
