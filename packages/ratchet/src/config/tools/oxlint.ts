import { childOf, folderOf } from '@jidoka/core'
import { dig, entriesOf, spell, tableOf } from '../../data/value.js'
import { SCRIPT } from '../../files.js'
import { ceiling, ranked, strictWhenOn } from '../setting.js'
import type { Tool } from '../tool.js'
import { readLegacy, suppressionCounts } from './eslint.js'

export const oxlint: Tool = {
  name: 'oxlint',
  activity: 'linted',
  subjects: SCRIPT,
  configs: ['.oxlintrc.json', '.oxlintrc.jsonc', 'oxlint.config.ts'],
  variants: /^\.oxlintrc\..+\.json$/,
  companions: ['oxlint-suppressions.json'],
  nests: true,
  read(path, reader) {
    const content = reader.data(path)
    const { scope, blocks } = readLegacy(path, folderOf(path), content, reader, ['the category correctness'])
    const general = reader.chain(path, content).links.map(({ content: { categories, options } }) => ({
      settings: {
        ...Object.fromEntries(
          entriesOf({ correctness: undefined, ...tableOf(categories) }).map(([name, level]) => [
            `the category ${name}`,
            ranked(
              spell(level).replace('deny', 'error').replace('allow', 'off').replace('unset', '') || undefined,
              LEVELS,
              name === 'correctness' ? 'warn' : 'off',
            ),
          ]),
        ),
        typeAware: strictWhenOn(dig(options, 'typeAware')),
        denyWarnings: strictWhenOn(dig(options, 'denyWarnings')),
        maxWarnings: ceiling(dig(options, 'maxWarnings'), Infinity),
      },
    }))
    const counts = suppressionCounts(reader.data(childOf(folderOf(path), 'oxlint-suppressions.json')))
    return { scope, blocks: [...general, ...blocks, { settings: counts }] }
  },
}

const LEVELS = ['off', 'warn', 'error']
