import { nameOf, withoutExtension } from '@jidoka/core'
import { readJUnit, type TestCase } from './junit.js'
import { failingPythonTest, interpreterFor, pythonEnv, pythonHomeOf, pythonRunnerOf } from './python.js'
import { keepFlags, type Runner } from './runner.js'

const ASSERTION = /^(?:assert\b|AssertionError|Failed\b)/

export const pytest: Runner = {
  name: 'pytest',
  homeOf: (path, snapshot) => (pythonRunnerOf(path, snapshot) === 'pytest' ? pythonHomeOf(path, snapshot) : undefined),
  isConfig: (path) => /^(?:conftest\.py|pytest\.ini|tox\.ini|setup\.cfg|pyproject\.toml)$/.test(nameOf(path)),
  settingsIn: (path, text) =>
    path.endsWith('.py')
      ? text
      : text
          .split(/^(?=\[)/m)
          .filter((section) => /^\[(?:tool[.:])?pytest/.test(section))
          .join(''),

  flagsOf: ({ program, args }) =>
    /^py\.?test$/.test(program)
      ? keepFlags(args, /^--(?:snapshot-update|force-regen)$/, /^(?:-[kpWo]|--(?:deselect|reruns))$/)
      : undefined,

  start: (job) => ({
    program: interpreterFor(job),
    args: [
      ...['-m', 'pytest', ...job.flags, '--rootdir=.', '--continue-on-collection-errors', '--tb=short'],
      // Only this older family gives each test's file and line.
      ...[`--junitxml=${job.report}`, '-o', 'junit_family=xunit1'],
      `--maxfail=${Number(job.bail)}`,
      ...(job.only ? ['-k', [...new Set(job.only.map(functionOf))].join(' or ')] : []),
      ...job.files.map((file) => `./${file}`),
    ],
    env: pythonEnv(job),
  }),

  read(report, { files }) {
    const cases = readJUnit(report).flatMap((one) => {
      const file = files.find((path) => `${one.classname || one.name}.`.startsWith(`${moduleOf(path)}.`))
      return file === undefined ? [] : { ...one, home: file }
    })
    const isModule = ({ classname }: TestCase): boolean => classname === ''
    return {
      results: cases
        .filter((one) => !isModule(one))
        .map(({ home, file, classname, name, line, status, failure }) => ({
          file: home,
          titles: [...classname.slice(moduleOf(home).length + 1).split('.'), name].filter(Boolean),
          line: line !== undefined && file === home ? line + 1 : undefined,
          status,
          failure: failure && { ...failure, isAssertion: failure.isAssertion && ASSERTION.test(failure.message) },
        })),
      unloaded: cases
        .filter(isModule)
        .map(({ home, failure }) => [
          home,
          failure ? (/^E +(.*)/m.exec(failure.trace)?.[1] ?? failure.message) : 'it is skipped as a whole',
        ]),
    }
  },

  failingTest: failingPythonTest,
}

const moduleOf = (path: string): string => withoutExtension(path).replaceAll('/', '.')

/** Without the row of a parametrised test. */
const functionOf = (titles: readonly string[]): string => titles.at(-1)?.split('[', 1)[0] ?? ''
