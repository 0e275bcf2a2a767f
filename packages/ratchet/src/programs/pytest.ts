import { decide, dig, linesOf, stringsOf, tableOf, textOf, wordsOf } from '@jidoka/syntax/settings'
import { PYTHON_TEST } from '../files.js'
import { laxerFlags, parseArguments, splitFlags } from './arguments.js'
import { allOf, except, globs } from '../config/selector.js'
import { allowed, missingFrom, required, type Setting, strictWhenOn } from '../config/setting.js'
import type { Tool } from '../config/tool.js'
import { MEASURES, SKIPS_MEASURING } from '../config/thresholds.js'
import { minorIf, type Shift, unsureIf } from '../loss.js'
import { coveragePy } from './coverage-py.js'
import { demands, type Flag, loosens, type Program, ranks, tightens } from './program.js'

const config: Tool = {
  name: 'pytest',
  activity: 'run as tests',
  subjects: PYTHON_TEST,
  configs: ['pytest.toml', 'pytest.ini', '.pytest.ini', 'pyproject.toml', 'tox.ini', 'setup.cfg'],
  runsBare: true,
  sections: { 'pyproject.toml': ['tool', 'pytest'], 'tox.ini': ['pytest'], 'setup.cfg': ['tool:pytest'] },
  read({ folder, content }) {
    const options = tableOf(dig(content, 'ini_options') ?? dig(content, 'pytest') ?? content)
    const args = splitFlags(stringsOf(options.addopts).join(' '))
    const ignored = parseArguments(args, pytest).options.flatMap(({ flag, value }) =>
      flag.role === 'excludes' ? value : [],
    )
    const warnings = linesOf(options.filterwarnings)
    const addopts: Setting = {
      value: args,
      compare(before, after, around) {
        const [old, now] = [before, after].map((words) => parseArguments(stringsOf(words), pytest).options)
        // A marker that the change brings in deselects only the tests that come with it.
        const markers = missingFrom(around.before.get('markers')?.value, around.after.get('markers')?.value)
        const shift = laxerFlags(old ?? [], now ?? [])
        const isNew = shift?.flags.every(
          ({ flag, has }) => flag === '-m' && markers.some((name) => has.join().includes(name)),
        )
        return shift && { ...shift, doubt: minorIf(isNew) ?? shift.doubt }
      },
    }
    const settings = {
      addopts,
      markers: { value: linesOf(options.markers).map((line) => line.split(/[:(]/)[0]), compare: () => undefined },
      xfail_strict: strictWhenOn(options.xfail_strict ?? options.strict_xfail ?? options.strict),
      'the list of warnings that fail': required(warnings.filter((line) => line.startsWith('error'))),
      filterwarnings: warningFilters(
        warnings.filter((line) => !line.startsWith('error')),
        warnings.includes('error'),
      ),
    }
    const found = allOf([
      globs(folder, options.testpaths === undefined ? '.' : wordsOf(options.testpaths)),
      globs(folder, wordsOf(options.python_files ?? 'test_*.py *_test.py'), 'anywhere'),
    ])
    return {
      scope: except(found, globs(folder, [...ignored, ...wordsOf(options.norecursedirs)], 'anywhere')),
      blocks: [{ settings }],
      args,
    }
  },
}

/** Every combination of this many markers is tried. */
const MOST_MARKERS = 10
const OPERATORS: Readonly<Record<string, string>> = { not: '!', and: '&&', or: '||' }

/** Such as `not slow and (unit or api)`. It narrows a run if some test passes the old one and not the new. */
const CHOOSES: Flag = {
  takes: 'value',
  union: (values) => values.map((value) => `(${value})`).join(' or '),
  settings: (values, name) => ({ [name]: { value: values.at(-1), compare: narrowing } }),
}

function narrowing(before: unknown, after: unknown): Shift | undefined {
  const asCondition = (text = ''): string => text.replace(/\b(?:not|and|or)\b/g, (word) => OPERATORS[word] ?? word)
  const [old = '', now = ''] = [before, after].map((text) => asCondition(textOf(text)) || 'true')
  const names = [...new Set(`${old} ${now}`.match(/[^\s()!&|]+/g))]
  const passes = (text: string, marks: number): boolean =>
    decide(text, (name) => String((marks >> names.indexOf(name)) & 1)) === true
  const tests = Array.from({ length: 2 ** Math.min(names.length, MOST_MARKERS) }, (_, marks) => marks)
  const isNarrower = names.length > MOST_MARKERS || tests.some((marks) => passes(old, marks) && !passes(now, marks))
  return isNarrower && now !== 'true' ? { kind: 'gained', items: stringsOf(after) } : undefined
}

export const pytest: Program = {
  name: 'pytest',
  kind: 'test',
  aliases: ['py.test'],
  subjects: PYTHON_TEST,
  flags: {
    '-k -m': CHOOSES,
    '--no-cov': SKIPS_MEASURING,
    '--lf --snapshot-update --co --collect-only': loosens(),
    '--inline-snapshot': ranks('fix,create create,fix fix create update disable', 'disable'),
    '-W': demands(),
    '--doctest-modules': tightens(),
    '--cov': { ...MEASURES, takes: 'value' },
  },
  env: { PYTEST_ADDOPTS: '' },
  configs: [config, ...(coveragePy.configs ?? [])],
}

/** Hiding a warning matters only where warnings fail, and one named message is usually a dependency's. */
function warningFilters(warnings: string[], warningsFail: boolean): Setting {
  const setting = allowed(warnings)
  return {
    value: warnings,
    compare(before, after, around) {
      const wereFatal = stringsOf(around.before.get('the list of warnings that fail')?.value).length > 0
      const shift = warningsFail && wereFatal ? setting.compare(before, after, around) : undefined
      const isBroad = missingFrom(before, after).some((line) => /^ignore(?:::\w+)?$/.test(line))
      return shift && { ...shift, doubt: unsureIf(!isBroad) }
    },
  }
}
