import { defineRule, type Problem } from '@jidoka/core'
import { mayBeCurrent } from '../docs/kinds.js'
import { namedInNoCode } from '../elsewhere.js'
import { mentionedLosses } from '../offers/mentioned.js'
import { judgeKey, judgeVariable } from '../offers/setting-uses.js'
import { problemsOf } from '../offers/stale.js'
import { exportsLostBy } from '../symbols/exports.js'
import { namesOf } from '../symbols/names.js'

const server = (name: string): string => `export const port = Number(process.env.${name} ?? 3000)\n`

export const setting = defineRule({
  id: 'drift/setting',
  level: 'error',
  summary: 'A document names an environment variable or a config key that the change removes or renames.',
  why: 'Whoever sets it gets no effect, and mostly no error either.',
  details: `A variable is reported when the code read it before the change and no source file or script has it now. A config key is
a field of a type or schema that is named as a config or as settings. It counts in inline code, and as a key in a
fence of JSON, YAML, TOML or JavaScript. \`--fix\` applies a rename when nothing but the name changed.

Variables of the system, such as \`HOME\` and \`HTTPS_PROXY\`, are not reported. One that is named after a dependency is a
warning, since that library may read it. A key that is one plain word counts only beside other keys of its type. The
rule needs a change, so \`--all\` does not run it.`,
  example: {
    base: { 'README.md': 'Set `SHOP_PORT` to choose the port.\n', 'src/server.js': server('SHOP_PORT') },
    failing: { 'src/server.js': server('SHOP_HTTP_PORT') },
    passing: { 'README.md': 'Set `SHOP_HTTP_PORT` to choose the port.\n', 'src/server.js': server('SHOP_HTTP_PORT') },
  },

  selects: mayBeCurrent,
  checkChange(change, context) {
    const stale = mentionedLosses(change, context, ['variable', 'key']).flatMap(({ loss, mentions }) => {
      const isVariable = loss.offer.kind === 'variable'
      const ofVariable = isVariable ? judgeVariable(change, loss) : undefined
      return mentions.flatMap((mention) => {
        // In prose, a single word in capitals is hardly a variable.
        const mayBeVariable = mention.code !== undefined || loss.name.includes('_')
        const verdict = isVariable ? mayBeVariable && ofVariable : judgeKey(change, loss, mention)
        return verdict ? { ...loss, mention, doubtful: verdict === 'doubtful' } : []
      })
    })
    // drift/symbol reports a key that is also a public member, though it cannot repair it.
    const isSymbol = ({ key, file }: Problem): boolean =>
      exportsLostBy(change).has(key) &&
      change.head.facts(namesOf, file)?.some(({ text }) => text === key) === true &&
      namedInNoCode(change.head, [key]).has(key)
    return problemsOf(change, stale).filter((problem) => problem.edits !== undefined || !isSymbol(problem))
  },
})
