import { folderOf } from '@jidoka/core'
import { dig, entriesOf, linesOf, stringsOf, tableOf, wordsOf } from '../../data/value.js'
import { PYTHON_TEST } from '../../files.js'
import { laxerFlags, parseFlags } from '../../pipeline/flags.js'
import { allOf, except, globs } from '../selector.js'
import { allowed, missingFrom, nameAll, required, type Setting, strictWhenOn } from '../setting.js'
import type { Tool } from '../tool.js'
import { sectionOf } from './section.js'

export const pytest: Tool = {
  name: 'pytest',
  activity: 'run as tests',
  subjects: PYTHON_TEST,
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
