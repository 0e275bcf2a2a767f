import { childOf, definePlugin, type Files } from '@jidoka/core'
import { complete } from './rules/complete.js'
import { fresh } from './rules/fresh.js'
import { glossary } from './rules/glossary.js'
import { structure } from './rules/structure.js'
import { settings } from './settings.js'

export { briefOf, type Versions } from './commands/brief.js'
export { type Confirmation, confirmPair, findPair, pairedDocs, type PairFiles } from './commands/confirm.js'

export default definePlugin({
  name: '@jidoka/doc-pairs',
  prefix: 'pairs',
  rules: [complete, fresh, structure, glossary],
  settings,
  defects(context) {
    const { defaultLocale } = context.settings(settings)
    const translationLocale = defaultLocale.startsWith('zh') ? 'en' : 'zh'
    // A record pairs a document whatever the config's globs are.
    const inDrill = (files: Files): Files =>
      Object.fromEntries(
        Object.entries(files).map(([name, text]) => [
          childOf(context.root, `jidoka-drill/${name.replace('.zh.', `.${translationLocale}.`)}`),
          text?.replace(/ en:(.*\n +)zh:/, ` ${defaultLocale}:$1${translationLocale}:`) ?? null,
        ]),
      )
    return [{ rule: fresh, base: inDrill(fresh.example.base), change: inDrill(fresh.example.failing) }]
  },
})
