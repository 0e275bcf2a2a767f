import { binOf, failingScript, packageHomeOf, patternFor, scriptRunnerOf } from './javascript.js'
import { readJestReport } from './jest-report.js'
import { keepFlags, type Runner } from './runner.js'

const isConfig = (path: string): boolean => /(?:^|\/)jest(?:\.[\w-]+)?\.config\.\w+$/.test(path)

export const jest: Runner = {
  name: 'Jest',
  homeOf: (path, snapshot) =>
    scriptRunnerOf(path, snapshot) === 'jest' ? packageHomeOf(path, snapshot, isConfig) : undefined,
  isConfig: (path) => isConfig(path) || /(?:^|\/)jest[.-]setup|(?:^|\/)setup-?(?:Tests|jest)\./.test(path),

  flagsOf: ({ program, args }) =>
    program === 'jest'
      ? keepFlags(args, /^(?:-u|--updateSnapshot)$/, /^(?:-c|--(?:config|env|testEnvironment|testTimeout))$/)
      : undefined,

  start: (job) => ({
    program: process.execPath,
    args: [
      // Test scripts pass this to Node itself. It only matters to a project of ES modules.
      '--experimental-vm-modules',
      binOf('jest', job),
      ...job.flags,
      '--json',
      `--outputFile=${job.report}`,
      '--testLocationInResults',
      '--coverage=false',
      '--no-watchman',
      '--runInBand',
      '--forceExit',
      '--passWithNoTests',
      ...(job.only ? [`--testNamePattern=(${patternFor(job.only.map((titles) => titles.at(-1) ?? ''))})$`] : []),
      '--runTestsByPath',
      ...job.files.map((file) => `./${file}`),
    ],
  }),

  read: readJestReport,
  failingTest: (path) => failingScript(path, ''),
}
