import { folderOf } from '@jidoka/core'
import { mergeChain } from '../../data/reader.js'
import { SCRIPT } from '../../files.js'
import { everything, except, globs } from '../selector.js'
import { isOn, strictWhenOn } from '../setting.js'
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
