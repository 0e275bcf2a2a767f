import { dig, linesOf, tableOf, wordsOf } from '@jidoka/syntax/settings'
import { allOf, everything, except, globs, type Selector } from '../config/selector.js'
import { allowed, floor, strictWhenOn } from '../config/setting.js'
import type { Tool } from '../config/tool.js'
import type { Program } from './program.js'

const config: Tool = {
  name: 'coverage.py',
  activity: 'measured for coverage',
  subjects: /\.py$/,
  configs: ['.coveragerc', 'setup.cfg', 'tox.ini', 'pyproject.toml'],
  runsBare: true,
  sections: { 'pyproject.toml': ['tool', 'coverage'] },
  read({ path, folder, content, reader }) {
    const part = (name: string): unknown => dig(content, `coverage:${name}`) ?? dig(content, name)
    if (reader.has(path) && (part('run') ?? part('report')) === undefined) return undefined
    const [run, report] = [tableOf(part('run')), tableOf(part('report'))]
    // In its patterns a leading star stands for any folders, and a closing one for all below.
    const asGlob = (glob: string): string => glob.replace(/^\*\//, '**/').replace(/\/\*$/, '/**')
    const matching = (value: unknown): Selector => globs(folder, wordsOf(value).map(asGlob), 'anywhere')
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

export const coveragePy: Program = {
  name: 'coverage report',
  aliases: ['coverage xml', 'coverage html', 'coverage json'],
  kind: 'coverage',
  configs: [config],
}

const NEVER_RUNS =
  /no ?cover|TYPE_CHECKING|__main__|overload|abstract|NotImplemented|Protocol|assert_never|\\\.\{3\}|\\\.\\\.|^\.\.\.$/
