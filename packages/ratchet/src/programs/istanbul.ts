import { mergeChain } from '@jidoka/syntax/settings'
import { SCRIPT } from '../files.js'
import { everything, except, globs } from '../config/selector.js'
import { isOn, strictWhenOn } from '../config/setting.js'
import { type Tool, withExtensions } from '../config/tool.js'
import { floors } from '../config/thresholds.js'
import type { Program } from './program.js'

/** c8 took its options from nyc. */
function istanbulLike(name: string, configs: string[]): Tool {
  return {
    name,
    activity: 'measured for coverage',
    subjects: SCRIPT,
    configs: [...configs, 'package.json'],
    runsBare: true,
    sections: { 'package.json': [name] },
    read({ path, folder, content, reader }) {
      const options = mergeChain(reader.chain(path, content))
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

const NYC_CONFIGS = [
  '.nycrc',
  ...withExtensions('.nycrc', 'json yml yaml'),
  ...withExtensions('nyc.config', 'js cjs mjs'),
]

export const istanbul: Program[] = [
  { name: 'c8', kind: 'coverage', configs: [istanbulLike('c8', ['.c8rc', '.c8rc.json'])] },
  { name: 'nyc', kind: 'coverage', configs: [istanbulLike('nyc', NYC_CONFIGS)] },
]
