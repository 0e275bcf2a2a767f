import { folderOf } from '@jidoka/core'
import { mergeChain } from '../../data/reader.js'
import { dig, entriesOf, isTable, tableOf } from '../../data/value.js'
import { CODE, SCRIPT } from '../../files.js'
import { everything, except, globs, regexes } from '../selector.js'
import { ceiling, floor, isOn, looseWhenOn, type Setting, strictWhenOn } from '../setting.js'
import { type Tool, withExtensions } from '../tool.js'
import { sectionOf } from './section.js'
import { floors } from './thresholds.js'

/** c8 took its options from nyc. */
function istanbulLike(name: string, configs: string[]): Tool {
  return {
    name,
    activity: 'measured for coverage',
    subjects: SCRIPT,
    configs: [...configs, 'package.json'],
    runsBare: true,
    read(path, reader) {
      const content = sectionOf(path, reader, { 'package.json': [name] })
      if (content === undefined) return undefined
      const [folder, options] = [folderOf(path), mergeChain(reader.chain(path, content))]
      const checks = options['check-coverage'] ?? options.checkCoverage
      const settings = {
        ...floors(isOn(checks) ? { lines: 90, ...options } : options),
        'check-coverage': strictWhenOn(checks),
        'thresholds.perFile': strictWhenOn(options['per-file'] ?? options.perFile),
        all: strictWhenOn(options.all),
      }
      const included = options.include ? globs(folder, options.include) : everything(folder)
      return { scope: except(included, globs(folder, options.exclude)), blocks: [{ settings }] }
    },
  }
}

export const c8 = istanbulLike('c8', ['.c8rc', '.c8rc.json'])
export const nyc = istanbulLike('nyc', [
  '.nycrc',
  ...withExtensions('.nycrc', 'json yml yaml'),
  ...withExtensions('nyc.config', 'js cjs mjs'),
])

export const codecov: Tool = {
  name: 'Codecov',
  activity: 'measured for coverage',
  subjects: CODE,
  configs: [...withExtensions('codecov', 'yml yaml'), ...withExtensions('.codecov', 'yml yaml')],
  runsBare: true,
  read(path, reader) {
    const { coverage, ignore } = tableOf(reader.data(path))
    const home = folderOf(path).replace(/(?:^|\/)\.github$/, '')
    const settings = ['project', 'patch'].flatMap((kind): [string, Setting][] => {
      const status = dig(coverage, 'status', kind)
      const isFlat = entriesOf(status).some(([key]) => /^(?:target|threshold|informational)$/.test(key))
      const checks = isTable(status) && !isFlat ? entriesOf(status) : [['default', status] as const]
      return checks.flatMap(([name, check]) => {
        const isOff = [check, dig(check, 'enabled'), dig(coverage, 'status')].some(
          (value) => value === false || value === 'off' || value === 'no',
        )
        return Object.entries({
          [`${kind}.${name}`]: strictWhenOn(!isOff, name === 'default'),
          [`${kind}.${name}.informational`]: looseWhenOn(dig(check, 'informational')),
          [`${kind}.${name}.target`]: floor(dig(check, 'target')),
          [`${kind}.${name}.threshold`]: ceiling(dig(check, 'threshold')),
        })
      })
    })
    const ignored = ignore ?? dig(coverage, 'ignore')
    const expressions = regexes(
      home,
      [ignored].flat().filter((item) => typeof item === 'string' && item.startsWith('^')),
    )
    return {
      scope: except(everything(home), globs(home, ignored), expressions),
      blocks: [{ settings: Object.fromEntries(settings) }],
    }
  },
}
