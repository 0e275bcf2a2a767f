// Reads the events of `go test -json`.
import { folderOf, groupBy, joinPath } from '@jidoka/core'
import { type GoTest, lineOf, selectedBy, textOf, writtenIn } from './go-tests.js'
import type { Job, RunnerReport, TestResult } from './runner.js'

interface Event {
  readonly Action: string
  readonly Package?: string
  readonly Test?: string
  readonly Output?: string
  /** Of a build event. */
  readonly ImportPath?: string
  readonly FailedBuild?: string
}

interface Run {
  readonly name: string
  /** Its last event other than output. */
  state: string
  output: string
}

/** How often the tests behind a panic get a new process. */
const MAX_RESTARTS = 4
const CRASH = /^(?:panic|fatal error): .*/m
const FRAME = /^ *(?:=== [A-Z]+ |--- [A-Z]+: ).*\n?/gm
const PLACE = /^ *\S+\.go:\d+: ?/gm
const STATUSES: Readonly<Record<string, TestResult['status']>> = { pass: 'passed', fail: 'failed', skip: 'skipped' }

export function goReport(report: string, job: Job): RunnerReport {
  const events = report.split('\n').flatMap((line) => (line.startsWith('{') ? (JSON.parse(line) as Event) : []))
  const module = /^module\s+"?([^\s"]+)/m.exec(textOf(job, 'go.mod'))?.[1] ?? ''
  const byPackage = groupBy(events, (event) => event.Package)
  const [results, unloaded, unreached]: [TestResult[], [string, string][], GoTest[]] = [[], [], []]
  for (const [folder, selected] of selectedBy(job)) {
    // A package that cannot even be listed goes by the argument that named it.
    const own = byPackage.get(joinPath(module, folder)) ?? byPackage.get(`./${folder}`) ?? []
    const [runs, end] = [runsIn(own), own.findLast(({ Test, Action }) => !Test && Action in STATUSES)]
    if (end === undefined) continue
    if (end.Action === 'fail' && runs.length === 0) {
      const built = events.filter(({ ImportPath }) => ImportPath !== undefined && ImportPath === end.FailedBuild)
      const cause = causeIn(outputOf(built.length > 0 ? built : own))
      for (const file of job.files) if (folderOf(file) === folder && cause) unloaded.push([file, cause])
      continue
    }
    const hasCrashed =
      end.Action === 'fail' && !own.some(({ Test, Output }) => !Test && /^(?:FAIL|PASS)\n/.test(Output ?? ''))
    const written = writtenIn(job).filter(({ file }) => folderOf(file) === folder)
    const found = resultsOf(runs, hasCrashed ? outputOf(own) : undefined, written)
    const absent = selected.filter(({ name }) => !runs.some((run) => run.name === name && run.state in STATUSES))
    const left = absent.filter(
      ({ name }) => !found.some(({ titles, status }) => titles[0] === name && status === 'failed'),
    )
    // A test that is run again is reported then.
    results.push(...found.filter(({ titles }) => !left.some(({ name }) => name === titles[0])))
    results.push(...idleIn(folder, job))
    if (hasCrashed) unreached.push(...left)
    // A build tag, a flag or TestMain kept them out.
    else if (!job.bail)
      for (const { file, name, line } of left.filter((test) => written.includes(test)))
        results.push({ file, titles: [name], line, status: 'skipped' })
  }
  return afterCrash({ results, unloaded }, unreached, job)
}

/** A file of helpers or benchmarks did load. One of Ginkgo's specs holds tests that the report does not tell apart. */
function idleIn(folder: string, job: Job): TestResult[] {
  return job.files
    .filter((file) => folderOf(file) === folder && !writtenIn(job).some((test) => test.file === file))
    .filter((file) => !textOf(job, file).includes('/ginkgo'))
    .map((file) => ({ file, titles: [], status: 'skipped' }))
}

function afterCrash(report: RunnerReport, unreached: readonly GoTest[], job: Job): RunnerReport {
  if (unreached.length === 0 || job.bail) return report
  const [step, files] = [(job.step ?? 0) + 1, [...new Set(unreached.map(({ file }) => file))]]
  // With a -run of the project's, the tests cannot be chosen.
  if (step > MAX_RESTARTS || job.flags.some((flag) => /^--?run\b/.test(flag))) {
    const cut = files.map((file) => [file, 'a test ended the process before the rest had run'] as const)
    return { ...report, unloaded: [...report.unloaded, ...cut] }
  }
  return { ...report, next: { ...job, step, files, only: unreached.map(({ name }) => [name]) } }
}

const outputOf = (events: readonly Event[]): string => events.map(({ Output }) => Output ?? '').join('')

/** Before Go 1.24 the compiler's errors are not in the report, and the log has to tell. */
const causeIn = (output: string): string | undefined =>
  (CRASH.exec(output) ?? /^\S+\.go:\d+.*/m.exec(output) ?? /^(?!#|FAIL\b|exit status)\S.*/m.exec(output))?.[0]

/** The one that was active last comes last. */
function runsIn(events: readonly Event[]): (Run & { readonly last: number })[] {
  const runs = new Map<string, Run & { last: number }>()
  for (const [at, { Test: name, Action, Output }] of events.entries()) {
    if (name === undefined) continue
    const run = runs.get(name) ?? { name, state: 'run', output: '', last: at }
    runs.set(name, run)
    if (Action === 'output') run.output += Output ?? ''
    // With -cpu a test runs several times, and one failure counts.
    else if (run.state !== 'fail' && /^(?:run|pause|cont|pass|fail|skip)$/.test(Action)) run.state = Action
    if (Action === 'run' || Action === 'cont' || Action === 'fail') run.last = at
  }
  return [...runs.values()].sort((a, b) => a.last - b.last)
}

/** A panic in a test's own goroutine fails that test first. Anything else ends the process while the test is running. */
function culpritAmong(runs: readonly Run[], output: string): Run | undefined {
  const state = /^panic: .*\[recovered/m.test(output) ? /^fail$/ : /^(?:run|cont)$/
  const suspects = runs.filter((run) => state.test(run.state))
  return suspects.findLast(({ name }) => !suspects.some((other) => other.name.startsWith(`${name}/`)))
}

/** `crash` is all that the process printed, if it did not come to its end. */
function resultsOf(runs: readonly Run[], crash: string | undefined, written: readonly GoTest[]): TestResult[] {
  const culprit = crash === undefined ? undefined : culpritAmong(runs, crash)
  const failed = runs.filter((run) => run.state === 'fail' || run === culprit)
  return runs.flatMap((run): TestResult | [] => {
    const titles = run.name.split('/')
    const test =
      written.find(({ name, isMethod }) => isMethod && name === titles[1]) ??
      written.find(({ name, isMethod }) => !isMethod && name === titles[0])
    const status = run === culprit ? 'failed' : STATUSES[run.state]
    if (test === undefined || status === undefined) return []
    const result = { file: test.file, titles, line: lineOf(test, titles.slice(1)), status }
    if (status !== 'failed') return result
    const [said = ''] = run.output.replace(FRAME, '').split(CRASH, 1)
    const panic = run === culprit ? CRASH.exec(crash ?? '') : undefined
    if (panic) {
      const message = panic[0].replace(/ \[recovered.*/, '')
      return { ...result, failure: { message, isAssertion: false, trace: said + panic.input.slice(panic.index) } }
    }
    // Its subtests say why it failed.
    if (said.trim() === '' && failed.some(({ name }) => name.startsWith(`${run.name}/`))) return []
    const message = messageIn(said) || (run === culprit ? 'the test ended the process' : 'the test failed')
    return {
      ...result,
      failure: { message, isAssertion: run !== culprit && !/test panicked: /.test(said), trace: said },
    }
  })
}

/** testify wraps its message in a table. */
function messageIn(output: string): string {
  const text = /^[ \t]*Error:([^]*?)(?:^[ \t]*(?:Diff|Test):|$(?![^]))/m.exec(output)?.[1] ?? output.replace(PLACE, '')
  return text.replace(/\s+/g, ' ').trim()
}
