import { dig, entriesOf, isTable, stringsOf, tableOf } from '@jidoka/syntax/settings'
import { CODE } from '../files.js'
import { everything, except, globs, regexes } from '../config/selector.js'
import { ceiling, floor, looseWhenOn, type Setting, strictWhenOn } from '../config/setting.js'
import { type Tool, withExtensions } from '../config/tool.js'
import type { Program } from './program.js'

const isAnchored = (pattern: string): boolean => pattern.startsWith('^')

const config: Tool = {
  name: 'Codecov',
  activity: 'measured for coverage',
  subjects: CODE,
  configs: [...withExtensions('codecov', 'yml yaml'), ...withExtensions('.codecov', 'yml yaml')],
  runsBare: true,
  read({ folder, content }) {
    const [{ coverage, ignore }, home] = [tableOf(content), folder.replace(/(?:^|\/)\.github$/, '')]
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
    const expressions = regexes(home, stringsOf(ignored).filter(isAnchored))
    return {
      scope: except(everything(home), globs(home, ignored), expressions),
      blocks: [{ settings: Object.fromEntries(settings) }],
    }
  },
}

/** The service checks what is uploaded to it, so the upload itself is no check. */
export const codecov: Program = { name: 'codecov', kind: 'coverage', checks: () => false, configs: [config] }
