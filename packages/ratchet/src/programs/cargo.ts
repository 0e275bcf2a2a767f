import { childOf, upwardFrom } from '@jidoka/core'
import { dig, entriesOf, isTable, merge, type Reader, spell } from '@jidoka/syntax/settings'
import { laxerOptions } from '../config/options.js'
import { moved, type Setting } from '../config/setting.js'
import type { Tool } from '../config/tool.js'
import { guessedConfig } from '../config/guessed.js'
import { formatter } from './others.js'
import { alike, demands, filters, loosens, type Program, ranks, tightens } from './program.js'

const LEVELS = ['allow', 'warn', 'deny', 'forbid']

const config: Tool = {
  name: 'Cargo',
  activity: 'linted',
  subjects: /\.rs$/,
  configs: ['Cargo.toml'],
  companions: ['clippy.toml', '.clippy.toml'],
  read({ path, folder, reader }) {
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
      compare: (before, after) => laxerOptions('clippy', before, after),
    }
    return { blocks: [{ settings: { ...Object.fromEntries(levels), 'clippy.toml': clippy } }] }
  },
}

const flags = {
  '-A --allow': filters('allow'),
  '-D --deny': demands('deny'),
  '--skip --exclude --cap-lints': filters(),
  '--no-run': loosens(),
  '--workspace --all': tightens('workspace'),
  '--all-targets --all-features': tightens(),
}
const tests = {
  kind: 'test',
  flags: {
    ...flags,
    '--no-tests': ranks('pass warn fail', 'fail'),
    '-E --filterset': filters('filterset'),
    '--insta-update': ranks('force always unseen new auto no', 'auto'),
  },
  env: { NEXTEST_NO_TESTS: '--no-tests', NEXTEST_RETRIES: '--retries', INSTA_UPDATE: '--insta-update' },
} as const

export const cargo: Program[] = [
  { name: 'cargo clippy', kind: 'lint', flags, env: { RUSTFLAGS: '' }, configs: [config] },
  { name: 'cargo check', kind: 'types', flags },
  { name: 'cargo test', aliases: ['cross test'], ...tests },
  { name: 'cargo nextest', usualVerbs: ['run'], ...tests, configs: [guessedConfig('nextest')] },
  { name: 'cargo insta', ...tests, checks: ([verb]) => verb === 'test' },
  { ...formatter, name: 'cargo fmt', subjects: undefined },
  ...alike('cargo llvm-cov, cargo tarpaulin', { kind: 'coverage', flags }),
  { name: 'cargo audit', kind: 'audit', flags, configs: [{ ...guessedConfig('audit'), name: 'cargo-audit' }] },
  { name: 'cargo deny', kind: 'audit', flags, configs: [{ ...guessedConfig('deny'), name: 'cargo-deny' }] },
]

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
        return after === 'allow' && !adoptsGroup ? { kind: 'allowed' } : undefined
      }
      return rank(before) > 0 && rank(after) < rank(before) ? moved(before, after) : undefined
    },
  }
}
