import { entriesOf, listOf, spell, type Table, tableOf } from '@jidoka/syntax/settings'
import { PYTHON } from '../files.js'
import { except, globs } from '../config/selector.js'
import { ranked, type Settings } from '../config/setting.js'
import type { Tool } from '../config/tool.js'
import { alike, type Program } from './program.js'

const config: Tool = {
  name: 'Pyright',
  activity: 'type-checked',
  subjects: PYTHON,
  configs: ['pyrightconfig.json', 'pyproject.toml'],
  runsBare: true,
  sections: { 'pyproject.toml': ['tool', 'pyright'] },
  read({ folder, content }) {
    const options = tableOf(content)
    const checked = globs(folder, options.include ?? '.')
    return {
      scope: except(checked, globs(folder, options.exclude), globs(folder, options.ignore)),
      blocks: [
        { settings: settingsOf(options) },
        ...listOf(options.executionEnvironments)
          .map(tableOf)
          .map((part) => ({ files: globs(folder, part.root), settings: settingsOf(part) })),
      ],
    }
  },
}

export const pyright: Program[] = alike('pyright, basedpyright', { kind: 'types', subjects: PYTHON, configs: [config] })

function settingsOf(options: Table): Settings {
  const level = (value: unknown): string => spell(value).replace('true', 'error').replace('false', 'none')
  const reports = entriesOf(options)
    .filter(([name]) => name.startsWith('report'))
    .map(
      ([name, value]) => [name, ranked(level(value), ['none', 'information', 'warning', 'error'], 'warning')] as const,
    )
  const mode = ranked(options.typeCheckingMode, ['off', 'basic', 'standard', 'strict'], 'standard')
  return { typeCheckingMode: mode, ...Object.fromEntries(reports) }
}
