import { nameOf } from '@jidoka/core'
import { dig, entriesOf, listOf, type Table, tableOf, wordsOf } from '@jidoka/syntax/settings'
import { PYTHON } from '../files.js'
import { everything, except, globs, regexes, type Selector } from '../config/selector.js'
import { allowed, cumulative, isOn, looseWhenOn, ranked, required, strictWhenOn } from '../config/setting.js'
import { impliedByStrict, type Settings, settingsNamed } from '../config/setting.js'
import type { Tool } from '../config/tool.js'
import { filters, loosens, type Program, role } from './program.js'

const IN_MYPY_STRICT = `disallow_any_generics disallow_subclassing_any disallow_untyped_calls disallow_untyped_defs
  disallow_incomplete_defs check_untyped_defs disallow_untyped_decorators warn_redundant_casts warn_unused_ignores
  warn_return_any no_implicit_reexport strict_equality extra_checks`

function mypySettings(options: Table): Settings {
  const flag = (name: string): unknown => {
    const inverse = options[name.replace(/^disallow/, 'allow').replace(/^no_/, '')]
    return options[name] ?? (inverse === undefined ? undefined : !isOn(inverse))
  }
  return {
    ...settingsNamed(IN_MYPY_STRICT, (name) => impliedByStrict(flag(name) ?? options.strict)),
    ...settingsNamed('strict warn_unreachable disallow_any_explicit disallow_any_unimported', (name) =>
      strictWhenOn(flag(name)),
    ),
    ...settingsNamed('strict_optional warn_no_return no_implicit_optional', (name) => strictWhenOn(flag(name), true)),
    ...settingsNamed('ignore_errors ignore_missing_imports', (name) => looseWhenOn(options[name])),
    follow_imports: ranked(options.follow_imports, ['skip', 'silent', 'normal', 'error'], 'normal'),
    disable_error_code: cumulative(allowed(wordsOf(options.disable_error_code))),
    enable_error_code: cumulative(required(wordsOf(options.enable_error_code))),
  }
}

const config: Tool = {
  name: 'mypy',
  activity: 'type-checked',
  subjects: PYTHON,
  configs: ['mypy.ini', '.mypy.ini', 'pyproject.toml', 'setup.cfg'],
  runsBare: true,
  sections: { 'pyproject.toml': ['tool', 'mypy'] },
  read({ path, folder, content, reader }) {
    const isToml = nameOf(path) === 'pyproject.toml'
    const general = isToml ? content : dig(content, 'mypy')
    if (general === undefined && reader.has(path)) return undefined
    const options = tableOf(general)
    const sections = entriesOf(content).filter(([name]) => name.startsWith('mypy-'))
    const overrides = isToml
      ? listOf(options.overrides).map(tableOf)
      : sections.map(([name, section]): Table => ({ ...tableOf(section), module: name.slice(5) }))
    const modules = (names: unknown): Selector => globs(folder, wordsOf(names).flatMap(filesOfModule))
    const checked = options.files === undefined ? everything(folder) : globs(folder, wordsOf(options.files))
    return {
      scope: except(checked, regexes(folder, options.exclude)),
      blocks: [
        { settings: mypySettings(options) },
        ...overrides.map((override) => ({ files: modules(override.module), settings: mypySettings(override) })),
      ],
    }
  },
}

export const mypy: Program = {
  name: 'mypy',
  kind: 'types',
  subjects: PYTHON,
  flags: {
    '--exclude': role('excludes by regex'),
    '--ignore-missing-imports': loosens('ignore_missing_imports'),
    '--disable-error-code': filters('disable_error_code'),
  },
  configs: [config],
}

function filesOfModule(name: string): string[] {
  const route = `{,src/,lib/}${name.replace(/\.\*$/, '').replaceAll('.', '/').replaceAll('*', '**')}`
  return [`${route}.{py,pyi}`, name.endsWith('*') ? `${route}/**` : `${route}/__init__.py`]
}
