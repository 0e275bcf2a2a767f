import { folderOf, nameOf } from '@jidoka/core'
import { dig, entriesOf, listOf, spell, stringsOf, type Table, tableOf, wordsOf } from '../../data/value.js'
import { PYTHON } from '../../files.js'
import { laxerFlags, parseFlags } from '../../pipeline/flags.js'
import { allOf, everything, except, globs, regexes, type Selector } from '../selector.js'
import {
  allowed,
  cumulative,
  each,
  floor,
  isOn,
  looseWhenOn,
  missingFrom,
  nameAll,
  ranked,
  required,
  type Setting,
  type Settings,
  strictWhenOn,
} from '../setting.js'
import type { Tool } from '../tool.js'
import { sectionOf } from './section.js'

function linesOf(value: unknown): string[] {
  return stringsOf(value).flatMap((text) => text.split('\n').filter((line) => line !== ''))
}

export const pytest: Tool = {
  name: 'pytest',
  activity: 'run as tests',
  subjects: /(?:^|\/)test_[^/]*\.py$|_test\.py$/,
  configs: ['pytest.toml', 'pytest.ini', '.pytest.ini', 'pyproject.toml', 'tox.ini', 'setup.cfg'],
  runsBare: true,
  read(path, reader) {
    const shared = { 'pyproject.toml': ['tool', 'pytest'], 'tox.ini': ['pytest'], 'setup.cfg': ['tool:pytest'] }
    const section = sectionOf(path, reader, shared)
    if (section === undefined) return undefined
    const folder = folderOf(path)
    const options = tableOf(dig(section, 'ini_options') ?? dig(section, 'pytest') ?? section)
    const words = stringsOf(options.addopts).flatMap((text) => text.match(/(?:"[^"]*"|'[^']*'|[^\s"'])+/g) ?? [])
    const { flags } = parseFlags(words.map((word) => word.replace(/["']/g, '')))
    const ignored = [flags.get('--ignore') ?? [], flags.get('--ignore-glob') ?? []].flat()
    const filters = linesOf(options.filterwarnings)
    const addopts: Setting = {
      value: Object.fromEntries([...flags].filter(([name]) => !name.startsWith('--ignore'))),
      compare(before, after, around) {
        const asFlags = (value: unknown): Map<string, string[]> =>
          new Map(entriesOf(value).map(([name, values]) => [name, stringsOf(values)]))
        const ways = laxerFlags('pytest', asFlags(before), asFlags(after))
        // A marker that the change brings in deselects only the tests that come with it.
        const markers = missingFrom(around.before.get('markers')?.value, around.after.get('markers')?.value)
        const doubtful = ways.every((way) => way.startsWith('gains -m') && markers.some((name) => way.includes(name)))
        return ways.length > 0 ? { how: nameAll(ways), doubtful } : undefined
      },
    }
    const settings = {
      addopts,
      markers: { value: linesOf(options.markers).map((line) => line.split(/[:(]/)[0]), compare: () => undefined },
      xfail_strict: strictWhenOn(options.xfail_strict ?? options.strict_xfail ?? options.strict),
      'the list of warnings that fail': required(filters.filter((line) => line.startsWith('error'))),
      filterwarnings: warningFilters(
        filters.filter((line) => !line.startsWith('error')),
        filters.includes('error'),
      ),
    }
    const found = allOf([
      globs(folder, options.testpaths === undefined ? '.' : wordsOf(options.testpaths)),
      globs(folder, wordsOf(options.python_files ?? 'test_*.py *_test.py'), 'anywhere'),
    ])
    return {
      scope: except(found, globs(folder, [...ignored, ...wordsOf(options.norecursedirs)], 'anywhere')),
      blocks: [{ settings }],
    }
  },
}

/** Hiding a warning matters only where warnings fail, and one named message is usually a dependency's. */
function warningFilters(filters: string[], warningsFail: boolean): Setting {
  const setting = allowed(filters)
  return {
    value: filters,
    compare(before, after, around) {
      const wereFatal = stringsOf(around.before.get('the list of warnings that fail')?.value).length > 0
      const shift = warningsFail && wereFatal ? setting.compare(before, after, around) : undefined
      return shift && { ...shift, doubtful: !/ignore(?:::\w+)?(?:,| and|$)/.test(shift.how) }
    },
  }
}

export const coveragePy: Tool = {
  name: 'coverage.py',
  activity: 'measured for coverage',
  subjects: /\.py$/,
  configs: ['.coveragerc', 'setup.cfg', 'tox.ini', 'pyproject.toml'],
  runsBare: true,
  read(path, reader) {
    const content = sectionOf(path, reader, { 'pyproject.toml': ['tool', 'coverage'] })
    const part = (name: string): unknown => dig(content, `coverage:${name}`) ?? dig(content, name)
    if (reader.has(path) && (part('run') ?? part('report')) === undefined) return undefined
    const [folder, run, report] = [folderOf(path), tableOf(part('run')), tableOf(part('report'))]
    // In its patterns a leading star stands for any folders, and a closing one for all below.
    const matching = (value: unknown): Selector =>
      globs(
        folder,
        wordsOf(value).map((glob) => glob.replace(/^\*\//, '**/').replace(/\/\*$/, '/**')),
        'anywhere',
      )
    const chosen = [run.include, report.include].filter((value) => value !== undefined).map(matching)
    const sources = wordsOf(run.source).map((name) => (name === '.' ? '**' : `**/${name.replace(/(?<=\w)\./g, '/')}`))
    const excluded = [...linesOf(report.exclude_lines), ...linesOf(report.exclude_also)]
    const settings = {
      fail_under: floor(report.fail_under),
      branch: strictWhenOn(run.branch),
      exclude_lines: allowed(excluded.filter((line) => !NEVER_RUNS.test(line))),
    }
    const measured = allOf([sources.length > 0 ? globs(folder, sources) : everything(folder), ...chosen])
    return { scope: except(measured, matching(run.omit), matching(report.omit)), blocks: [{ settings }] }
  },
}

const NEVER_RUNS =
  /no ?cover|TYPE_CHECKING|__main__|overload|abstract|NotImplemented|Protocol|assert_never|\\\.\{3\}|\\\.\\\.|^\.\.\.$/

const IN_MYPY_STRICT = `disallow_any_generics disallow_subclassing_any disallow_untyped_calls disallow_untyped_defs
  disallow_incomplete_defs check_untyped_defs disallow_untyped_decorators warn_redundant_casts warn_unused_ignores
  warn_return_any no_implicit_reexport strict_equality extra_checks`

function mypySettings(options: Table): Settings {
  const flag = (name: string): unknown => {
    const inverse = options[name.replace(/^disallow/, 'allow').replace(/^no_/, '')]
    return options[name] ?? (inverse === undefined ? undefined : !isOn(inverse))
  }
  const implied = (name: string): Setting => {
    const setting = strictWhenOn(flag(name) ?? options.strict)
    const compare: Setting['compare'] = (before, after, around) =>
      isOn(around.before.get('strict')?.value) && !isOn(around.after.get('strict')?.value)
        ? undefined
        : setting.compare(before, after, around)
    return { ...setting, compare }
  }
  return {
    ...each(IN_MYPY_STRICT, implied),
    ...each('strict warn_unreachable disallow_any_explicit disallow_any_unimported', (name) =>
      strictWhenOn(flag(name)),
    ),
    ...each('strict_optional warn_no_return no_implicit_optional', (name) => strictWhenOn(flag(name), true)),
    ...each('ignore_errors ignore_missing_imports', (name) => looseWhenOn(options[name])),
    follow_imports: ranked(options.follow_imports, ['skip', 'silent', 'normal', 'error'], 'normal'),
    disable_error_code: cumulative(allowed(wordsOf(options.disable_error_code))),
    enable_error_code: cumulative(required(wordsOf(options.enable_error_code))),
  }
}

export const mypy: Tool = {
  name: 'mypy',
  activity: 'type-checked',
  subjects: PYTHON,
  configs: ['mypy.ini', '.mypy.ini', 'pyproject.toml', 'setup.cfg'],
  runsBare: true,
  read(path, reader) {
    const isToml = nameOf(path) === 'pyproject.toml'
    const content = sectionOf(path, reader, { 'pyproject.toml': ['tool', 'mypy'] })
    const general = isToml ? content : dig(content, 'mypy')
    if (general === undefined && reader.has(path)) return undefined
    const [folder, options] = [folderOf(path), tableOf(general)]
    const sections = entriesOf(content).filter(([name]) => name.startsWith('mypy-'))
    const overrides = isToml
      ? listOf(options.overrides).map(tableOf)
      : sections.map(([name, section]): Table => ({ ...tableOf(section), module: name.slice(5) }))
    const modules = (names: unknown): Selector =>
      globs(
        folder,
        wordsOf(names).flatMap((name) => {
          const route = `{,src/,lib/}${name.replace(/\.\*$/, '').replaceAll('.', '/').replaceAll('*', '**')}`
          return [`${route}.{py,pyi}`, spell(name).endsWith('*') ? `${route}/**` : `${route}/__init__.py`]
        }),
      )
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

export const pyright: Tool = {
  name: 'Pyright',
  activity: 'type-checked',
  subjects: PYTHON,
  configs: ['pyrightconfig.json', 'pyproject.toml'],
  runsBare: true,
  read(path, reader) {
    const section = sectionOf(path, reader, { 'pyproject.toml': ['tool', 'pyright'] })
    if (section === undefined) return undefined
    const [folder, options] = [folderOf(path), tableOf(section)]
    const reports = entriesOf(options).filter(([name]) => name.startsWith('report'))
    const level = (value: unknown): string => spell(value).replace('true', 'error').replace('false', 'none')
    const settings = {
      typeCheckingMode: ranked(options.typeCheckingMode, ['off', 'basic', 'standard', 'strict'], 'standard'),
      ...Object.fromEntries(
        reports.map(([name, value]) => [
          name,
          ranked(level(value), ['none', 'information', 'warning', 'error'], 'warning'),
        ]),
      ),
    }
    const checked = globs(folder, options.include ?? '.')
    return {
      scope: except(checked, globs(folder, options.exclude), globs(folder, options.ignore)),
      blocks: [{ settings }],
    }
  },
}
