import { relative, sep } from 'node:path'
import { failingScript, packageHomeOf, patternFor, scriptRunnerOf } from './javascript.js'
import { keepFlags, type Runner, type RunnerReport, type TestResult } from './runner.js'

/** node:test has no JSON reporter, so this one writes its events, one to a line. */
const REPORTER = `import { inspect } from 'node:util'
const show = (value) => inspect(value, { breakLength: Infinity, compact: true })
const wordsOf = (cause) =>
  cause?.generatedMessage && /^(deep)?(strict)?Equal$|^==$/i.test(cause.operator)
    ? 'got ' + show(cause.actual) + ', expected ' + show(cause.expected)
    : typeof cause?.message === 'string' ? cause.message : show(cause)
export default async function* (events) {
  for await (const { type, data: { name, nesting, file, line, skip, todo, message, details } } of events) {
    const { failureType, cause = details?.error } = details?.error ?? {}
    const error = failureType && { failureType, name: cause?.name, message: wordsOf(cause), stack: cause?.stack }
    const isOff = (skip ?? false) !== false || (todo ?? false) !== false
    yield JSON.stringify({ type, name, nesting, file, line, isOff, message, isSuite: details?.type === 'suite', error }) + '\\n'
  }
}`

interface TestEvent {
  type: string
  name: string
  nesting: number
  file?: string
  line?: number
  isOff: boolean
  isSuite: boolean
  message?: string
  error?: { failureType: string; name?: string; message: string; stack?: string }
}

export const nodeTest: Runner = {
  name: 'node:test',
  homeOf: (path, snapshot) =>
    scriptRunnerOf(path, snapshot) === 'node:test' ? packageHomeOf(path, snapshot, () => false) : undefined,
  isConfig: (path) => /(?:^|\/)\.borp\.ya?ml$/.test(path),

  flagsOf({ program, args }) {
    if (program === 'borp') return []
    if (!/^(?:node|tsx)$/.test(program) || !args.includes('--test')) return undefined
    const kept = keepFlags(
      args,
      /^--(?:experimental-(?!test-coverage)|expose-gc|enable-source-maps|test-(?:only|update-snapshots|force-exit))/,
      /^(?:-r|-C|--(?:import|require|loader|conditions|test-(?:name-pattern|skip-pattern|timeout)))$/,
    )
    return program === 'tsx' ? ['--import=tsx', ...kept] : kept
  },

  start: ({ files, only, flags, report }) => ({
    program: process.execPath,
    args: [
      ...flags,
      '--test',
      `--test-reporter=data:text/javascript,${encodeURIComponent(REPORTER)}`,
      `--test-reporter-destination=${report}`,
      // A test runs only if those around it do.
      ...(only ? [`--test-name-pattern=^(${patternFor(only.flat())})$`] : []),
      ...files.map((file) => `./${file}`),
    ],
  }),

  read(report, { cwd, files }): RunnerReport {
    const [results, unloaded]: [TestResult[], [string, string][]] = [[], []]
    const [titles, printed] = [[] as string[], new Map<string, string>()]
    let file = files[0] ?? ''
    for (const text of report.split('\n').slice(0, -1)) {
      const event = JSON.parse(text) as TestEvent
      const { type, name, nesting, line, error } = event
      // A test that a helper declares names the helper's file.
      const named = event.file && relative(cwd, event.file).replaceAll(sep, '/')
      if (named && files.includes(named)) file = named
      if (type === 'test:stderr') printed.set(file, `${printed.get(file) ?? ''}${event.message}`.slice(0, 4000))
      if (type === 'test:start') titles.splice(nesting, Infinity, name)
      if ((type !== 'test:pass' && type !== 'test:fail') || event.isSuite) continue
      if (nesting === 0 && (name === event.file || name.replace(/^\.\//, '') === file)) {
        if (error) unloaded.push([file, /^\w*Error\b.*/m.exec(printed.get(file) ?? '')?.[0] ?? error.message])
        continue
      }
      const fails = error !== undefined && !event.isOff && error.failureType !== 'subtestsFailed'
      results.push({
        file,
        titles: [...titles.slice(0, nesting), name],
        line: named === file ? line : undefined,
        status: event.isOff ? 'skipped' : fails ? 'failed' : 'passed',
        failure: fails
          ? { message: error.message, isAssertion: /Assert/.test(error.name ?? ''), trace: error.stack ?? '' }
          : undefined,
      })
    }
    return { results, unloaded }
  },

  failingTest: (path) => failingScript(path, "const { test } = process.getBuiltinModule('node:test')"),
}
