import { childOf, folderOf, upwardFrom } from '@jidoka/core'
import type { Reader } from '../../data/reader.js'
import { dig, entriesOf, isTable, merge, spell } from '../../data/value.js'
import { laxerOptions } from '../options.js'
import { nameAll, type Setting } from '../setting.js'
import type { Tool } from '../tool.js'

const LEVELS = ['allow', 'warn', 'deny', 'forbid']

export const cargo: Tool = {
  name: 'Cargo',
  activity: 'linted',
  subjects: /\.rs$/,
  configs: ['Cargo.toml'],
  companions: ['clippy.toml', '.clippy.toml'],
  read(path, reader) {
    const folder = folderOf(path)
    const manifest = reader.text(path)?.includes('lints') ? reader.data(path) : {}
    const inherited = dig(manifest, 'lints', 'workspace') === true ? workspaceLints(folder, reader) : {}
    const lints = merge([inherited, dig(manifest, 'workspace', 'lints'), dig(manifest, 'lints')])
    const levels = entriesOf(lints).flatMap(([group, members]) =>
      entriesOf(members).map(([name, written]) => {
        const id = `${group}::${name.replaceAll('-', '_')}`.replace(/^rust::/, '')
        return [id, lint(isTable(written) ? written.level : written)] as const
      }),
    )
    const clippy: Setting = {
      value: reader.data(childOf(folder, 'clippy.toml')) ?? reader.data(childOf(folder, '.clippy.toml')),
      compare(before, after) {
        const ways = laxerOptions('clippy', before, after)
        return ways.length > 0 ? { how: `is laxer: ${nameAll(ways)}` } : undefined
      },
    }
    return { blocks: [{ settings: { ...Object.fromEntries(levels), 'clippy.toml': clippy } }] }
  },
}

function workspaceLints(folder: string, reader: Reader): unknown {
  const manifests = upwardFrom(folder).map((home) => reader.data(childOf(home, 'Cargo.toml')))
  return manifests.map((manifest) => dig(manifest, 'workspace', 'lints')).find(isTable)
}

function lint(level: unknown): Setting {
  return {
    value: level,
    compare(before, after, around) {
      const rank = (value: unknown): number => LEVELS.indexOf(spell(value))
      if (before === undefined) {
        // Opting out of one lint comes with opting in to its group.
        const adoptsGroup = [...around.after].some(
          ([name, { value }]) =>
            /^clippy::(?:pedantic|nursery|all|restriction)$/.test(name) && rank(value) > 0 && !around.before.has(name),
        )
        return after === 'allow' && !adoptsGroup ? { how: 'is now allowed' } : undefined
      }
      return rank(before) > 0 && rank(after) < rank(before)
        ? { how: `goes from ${spell(before)} to ${spell(after)}` }
        : undefined
    },
  }
}
