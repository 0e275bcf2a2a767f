import { dig, entriesOf, merge, stringsOf, tableOf } from '@jidoka/syntax/settings'
import { PYTHON } from '../files.js'
import { everything, except, globs } from '../config/selector.js'
import { ceiling, onlyIf, type Setting, type Surroundings } from '../config/setting.js'
import type { Tool } from '../config/tool.js'
import { formatter } from './others.js'
import { filters, type Program } from './program.js'

const DEFAULT_CODES = ['E4', 'E7', 'E9', 'F']
/** Rules that Ruff has dropped or deprecated, and those that it says clash with its formatter. */
const RETIRED = /^(?:ANN10[12]|UP0(?:27|38)|PT00[45]|PD901|S320|E999|COM81[29]|ISC001|W191)$/
/** Each limit with its table, its default and the rule that heeds it. */
const LIMITS = [
  ['max-complexity', 'mccabe', 10, 'C901'],
  ['max-args', 'pylint', 5, 'PLR0913'],
  ['max-branches', 'pylint', 12, 'PLR0912'],
  ['max-returns', 'pylint', 6, 'PLR0911'],
  ['max-statements', 'pylint', 50, 'PLR0915'],
] as const

const config: Tool = {
  name: 'Ruff',
  activity: 'linted',
  subjects: PYTHON,
  configs: ['.ruff.toml', 'ruff.toml', 'pyproject.toml'],
  nests: true,
  runsBare: true,
  sections: { 'pyproject.toml': ['tool', 'ruff'] },
  read({ path, folder, content, reader }) {
    const { links } = reader.chain(path, content, 'extend')
    const configs = links.map((link) => dig(link.content, 'tool', 'ruff') ?? link.content)
    const general = merge(configs)
    const lint = merge(configs.flatMap((config) => [config, dig(config, 'lint')]))
    const listed = (name: string, usual: string[] = []): string[] => [
      ...stringsOf(lint[name] ?? usual),
      ...stringsOf(lint[`extend-${name}`]),
    ]
    const perFile = [...entriesOf(lint['per-file-ignores']), ...entriesOf(lint['extend-per-file-ignores'])]
    const settings = {
      'the selection of rules': selection(listed('select', DEFAULT_CODES), listed('ignore')),
      'line-length': limit(dig(lint.pycodestyle, 'max-line-length') ?? general['line-length'], 88, 'E501'),
      ...Object.fromEntries(
        LIMITS.map(([name, table, usual, code]) => [name, limit(dig(lint[table], name), usual, code)]),
      ),
    }
    const included = general.include ? globs(folder, listed('include'), 'anywhere') : everything(folder)
    return {
      scope: except(included, globs(folder, [...stringsOf(general.exclude), ...listed('exclude')], 'anywhere')),
      blocks: [
        { settings },
        ...perFile.map(([glob, codes]) => ({
          files: glob.startsWith('!')
            ? except(everything(folder), globs(folder, glob.slice(1), 'anywhere'))
            : globs(folder, glob.replace(/\/\*(?=\.py$|$)/, '/**/*'), 'anywhere'),
          settings: { 'the selection of rules': selection([], [], stringsOf(codes)) },
        })),
      ],
    }
  },
}

export const ruff: Program[] = [
  {
    name: 'ruff check',
    aliases: ['ruff'],
    kind: 'lint',
    subjects: PYTHON,
    flags: { '--ignore --extend-ignore --per-file-ignores': filters() },
    configs: [config],
  },
  { ...formatter, name: 'ruff format', subjects: PYTHON },
]

/** `E` covers `E501` but not `ERA001`; Pylint's codes are the exception, with `PL` above `PLR`. */
function covers(prefix: string, code: string): boolean {
  return prefix === 'ALL' || (code.startsWith(prefix) && (prefix === 'PL' || !/^[A-Z]/.test(code.slice(prefix.length))))
}

function isSelected(code: string, value: unknown): boolean {
  const { select, ignore, exempt } = tableOf(value)
  const closest = (prefixes: unknown): number =>
    Math.max(-1, ...stringsOf(prefixes).map((item) => (covers(item, code) ? item.replace('ALL', '').length : -1)))
  return closest(exempt) < 0 && closest(select) > closest(ignore)
}

/** A limit holds only while its rule is selected. */
function limit(value: unknown, usual: number, code: string): Setting {
  const wasSelected = ({ before }: Surroundings): boolean =>
    isSelected(code, before.get('the selection of rules')?.value)
  return onlyIf(wasSelected, ceiling(value, usual))
}

function selection(select: string[], ignore: string[], exempt: string[] = []): Setting {
  return {
    value: { select, ignore, exempt },
    join: (earlier, later) => merge([earlier, later], 'join'),
    compare(before, after) {
      const named = new Set([before, after].flatMap((value) => Object.values(tableOf(value)).flatMap(stringsOf)))
      const lost = [...named].filter(
        (code) => isSelected(code, before) && !isSelected(code, after) && !RETIRED.test(code),
      )
      return lost.length > 0 ? { kind: 'lost', items: lost.sort() } : undefined
    },
  }
}
