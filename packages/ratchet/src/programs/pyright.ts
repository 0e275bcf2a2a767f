import { folderOf } from '@jidoka/core'
import { entriesOf, spell, tableOf } from '@jidoka/syntax/settings'
import { PYTHON } from '../files.js'
import { except, globs } from '../config/selector.js'
import { ranked } from '../config/setting.js'
import type { Tool } from '../config/tool.js'
import { sectionOf } from '../config/section.js'
import { alike, type Program } from './program.js'

const config: Tool = {
  name: 'Pyright',
  activity: 'type-checked',
  subjects: PYTHON,
  configs: ['pyrightconfig.json', 'pyproject.toml'],
  runsBare: true,
  read(path, reader) {
    const section = sectionOf(path, reader, { 'pyproject.toml': ['tool', 'pyright'] })
    if (section === undefined) return undefined
    const [folder, options] = [folderOf(path), tableOf(section)]
    const reports = entriesOf(options).filter(([name]) => name.startsWith('report'))
    const level = (value: unknown): string => spell(value).replace('true', 'error').replace('false', 'none')
    const settings = {
      typeCheckingMode: ranked(options.typeCheckingMode, ['off', 'basic', 'standard', 'strict'], 'standard'),
      ...Object.fromEntries(
        reports.map(([name, value]) => [
          name,
          ranked(level(value), ['none', 'information', 'warning', 'error'], 'warning'),
        ]),
      ),
    }
    const checked = globs(folder, options.include ?? '.')
    return {
      scope: except(checked, globs(folder, options.exclude), globs(folder, options.ignore)),
      blocks: [{ settings }],
    }
  },
}

export const pyright: Program[] = alike('pyright, basedpyright', { kind: 'types', subjects: PYTHON, configs: [config] })
