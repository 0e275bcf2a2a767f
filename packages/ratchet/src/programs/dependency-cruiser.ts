import { childOf } from '@jidoka/core'
import { dig, isTable, listOf, mergeChain, spell, tableOf, Unknown } from '@jidoka/syntax/settings'
import { SCRIPT } from '../files.js'
import { lintRule, presets } from '../config/lint-rules.js'
import { everything, except, regexes, type Selector } from '../config/selector.js'
import { allowed, missingFrom, type Setting } from '../config/setting.js'
import { type Block, type Tool, withExtensions } from '../config/tool.js'
import { alike, type Program } from './program.js'

const KNOWN_VIOLATIONS = '.dependency-cruiser-known-violations.json'

const config: Tool = {
  name: 'dependency-cruiser',
  activity: 'checked for imports',
  subjects: SCRIPT,
  configs: withExtensions('.dependency-cruiser', 'js cjs mjs json'),
  companions: [KNOWN_VIOLATIONS],
  read({ path, folder, content, reader }) {
    const chain = reader.chain(path, content)
    const config = mergeChain(chain, 'join')
    const paths = (written: unknown): Selector => regexes(folder, isTable(written) ? written.path : written)
    const chosen = (only: unknown, not: unknown): Selector =>
      except(only === undefined ? everything(folder) : paths(only), paths(not))
    const rules = [...listOf(config.forbidden), ...listOf(config.required)]
    const blocks = rules.filter(isTable).map((rule): Block => {
      const name = spell(rule.name)
      const from = tableOf(rule.from ?? rule.module)
      const { path: banned, pathNot } = tableOf(rule.to)
      const targets = chosen(banned, pathNot)
      return {
        files: chosen(from.path, from.pathNot),
        settings: {
          [name]: lintRule(rule.severity ?? 'warn'),
          ...(rule.to !== undefined && { [`the reach of ${name}`]: reach(targets, reader.snapshot.files) }),
        },
      }
    })
    const violations = listOf(reader.data(childOf(folder, KNOWN_VIOLATIONS))).map(
      (item) => `${spell(dig(item, 'from'))} -> ${spell(dig(item, 'to'))}`,
    )
    const settings = {
      ...presets([...chain.installed, ...rules.filter((rule) => rule instanceof Unknown)]),
      allowed: allowed(listOf(config.allowed).map((rule) => ({ from: dig(rule, 'from'), to: dig(rule, 'to') }))),
      'the list of known violations': allowed(violations),
    }
    const { includeOnly, exclude } = tableOf(config.options)
    return { scope: chosen(includeOnly, exclude), blocks: [{ settings }, ...blocks] }
  },
}

export const dependencyCruiser: Program[] = alike('depcruise, dependency-cruiser', {
  kind: 'lint',
  subjects: SCRIPT,
  configs: [config],
})

/** The files that a rule forbids importing. */
function reach(targets: Selector, files: readonly string[]): Setting {
  return {
    value: files.filter((path) => SCRIPT.test(path) && targets.has(path)),
    compare(before, after) {
      const freed = after === undefined ? [] : missingFrom(after, before).filter((path) => files.includes(path))
      return freed.length > 0 ? { kind: 'freed', items: freed } : undefined
    },
  }
}
