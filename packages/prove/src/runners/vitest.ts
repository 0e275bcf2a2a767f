import { binOf, failingScript, packageHomeOf, patternFor, scriptRunnerOf } from './javascript.js'
import { readJestReport } from './jest-report.js'
import { keepFlags, type Runner } from './runner.js'

const isConfig = (path: string): boolean => /(?:^|\/)vitest(?:\.[\w-]+)?\.(?:config|workspace)\.\w+$/.test(path)

export const vitest: Runner = {
  name: 'Vitest',
  homeOf: (path, snapshot) =>
    scriptRunnerOf(path, snapshot) === 'vitest' ? packageHomeOf(path, snapshot, isConfig) : undefined,
  isConfig: (path) => isConfig(path) || /(?:^|\/)\.?vitest[./]setup|(?:^|\/)setup-?(?:Tests|vitest)\./.test(path),

  flagsOf: ({ program, args }) =>
    program === 'vitest'
      ? keepFlags(
          args,
          /^(?:-u|--(?:update|globals|dom|no-file-parallelism|no-isolate))$/,
          /^(?:-c|--(?:config|environment|retry|exclude|pool|mode|testTimeout))$/,
        )
      : undefined,

  start: (job) => ({
    program: process.execPath,
    args: [
      binOf('vitest', job),
      'run',
      ...job.files.map((file) => `./${file}`),
      ...job.flags,
      '--reporter=json',
      `--outputFile=${job.report}`,
      '--includeTaskLocation',
      '--coverage.enabled=false',
      '--typecheck.enabled=false',
      '--passWithNoTests',
      ...(job.bail ? ['--bail=1'] : []),
      ...(job.only ? [`--testNamePattern=(${patternFor(job.only.map((titles) => titles.at(-1) ?? ''))})$`] : []),
    ],
  }),

  read: readJestReport,
  failingTest: (path) => failingScript(path, "import { test } from 'vitest'"),
}
