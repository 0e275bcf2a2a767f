// Jest's JSON report, which Vitest writes too.
import { relative, sep } from 'node:path'
import type { Job, RunnerReport, TestResult } from './runner.js'

interface FileResult {
  name: string
  status: string
  message?: string
  assertionResults: {
    ancestorTitles: string[]
    title: string
    status: string
    location?: { line: number } | null
    failureMessages?: string[] | null
  }[]
}

const ASSERTION = /^(?:\w*Assert\w*|Error: (?:expect|Snapshot|promise (?:resolved|rejected))|assert\.|TestingLibrary)/

export function readJestReport(report: string, { cwd }: Job): RunnerReport {
  const { testResults } = JSON.parse(report) as { testResults: FileResult[] }
  const fileOf = ({ name }: FileResult): string => relative(cwd, name).replaceAll(sep, '/')
  // A file also fails with no failed test when a hook throws.
  const isBroken = ({ status, assertionResults }: FileResult): boolean =>
    status === 'failed' && assertionResults.every((one) => one.status !== 'failed')
  const results = testResults
    .filter((file) => !isBroken(file))
    .flatMap((file) =>
      file.assertionResults.map(({ ancestorTitles, title, status, location, failureMessages }): TestResult => {
        const trace = failureMessages?.[0] ?? ''
        const message = trace.split(/\n +at /, 1)[0]?.replace(/^\w*Error: | \/\/ .*/g, '') ?? ''
        return {
          file: fileOf(file),
          titles: [...ancestorTitles, title].filter(Boolean),
          line: location?.line,
          status: status === 'passed' || status === 'failed' ? status : 'skipped',
          failure: status === 'failed' ? { message, isAssertion: ASSERTION.test(trace), trace } : undefined,
        }
      }),
    )
  const unloaded = testResults.filter(isBroken).map((file) => [fileOf(file), file.message || 'a hook failed'] as const)
  return { results, unloaded }
}
