import { childOf } from '@jidoka/core'
import { dig, entriesOf, tableOf, textOf } from '@jidoka/syntax/settings'
import { SCRIPT } from '../files.js'
import { ceiling, ranked, type Setting, strictWhenOn } from '../config/setting.js'
import type { Tool } from '../config/tool.js'
import { readLegacy, suppressionCounts } from './eslint.js'
import { demands, filters, type Program, tightens } from './program.js'

const config: Tool = {
  name: 'oxlint',
  activity: 'linted',
  subjects: SCRIPT,
  configs: ['.oxlintrc.json', '.oxlintrc.jsonc', 'oxlint.config.ts'],
  variants: /^\.oxlintrc\..+\.json$/,
  companions: ['oxlint-suppressions.json'],
  nests: true,
  read({ path, folder, content, reader }) {
    const { scope, blocks } = readLegacy(path, folder, content, reader, ['the category correctness'])
    const general = reader.chain(path, content).links.map(({ content: { categories, options } }) => ({
      settings: {
        ...Object.fromEntries(entriesOf({ correctness: undefined, ...tableOf(categories) }).map(category)),
        typeAware: strictWhenOn(dig(options, 'typeAware')),
        denyWarnings: strictWhenOn(dig(options, 'denyWarnings')),
        maxWarnings: ceiling(dig(options, 'maxWarnings'), Infinity),
      },
    }))
    const counts = suppressionCounts(reader.data(childOf(folder, 'oxlint-suppressions.json')))
    return { scope, blocks: [...general, ...blocks, { settings: counts }] }
  },
}

export const oxlint: Program = {
  name: 'oxlint',
  kind: 'lint',
  subjects: SCRIPT,
  flags: {
    '-A --allow': filters('allow'),
    '-D --deny': demands('deny'),
    '--type-aware': tightens('typeAware'),
    '--deny-warnings': tightens('denyWarnings'),
  },
  configs: [config],
}

function category([name, level]: [string, unknown]): [string, Setting] {
  const word = textOf(level)?.replace('deny', 'error').replace('allow', 'off')
  return [`the category ${name}`, ranked(word, ['off', 'warn', 'error'], name === 'correctness' ? 'warn' : 'off')]
}
