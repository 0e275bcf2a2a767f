// Reads what libtest prints. Its JSON needs a nightly compiler or RUSTC_BOOTSTRAP, which changes how crates build.
import { resolve } from 'node:path'
import { type Module, type Part, textOf } from './cargo-targets.js'
import type { Job, TestResult } from './runner.js'

type Status = TestResult['status']

/** With one thread, a test's name is printed before it runs. Its child processes may print before its result. */
const STARTED = /^test (.+?)(?: - (?:should panic|compile fail|compile))? \.\.\. (.*)/gm
const PANIC = /^thread '.*panicked at (.+):(\d+):\d+:\n([^]*?)(?=^note: |^stack backtrace:|^\n|$(?![^]))/gm
const CHECK = /\b(?:\w*assert\w*|panic|unreachable)!/

function statusesIn(output: string): [name: string, status: Status][] {
  const listed = [...output.matchAll(/^failures:\n((?: {4}.+\n)+)\ntest result: /gm)]
  const failed = new Set(listed.flatMap(([, names = '']) => names.split('\n').map((name) => name.trim())))
  // What failed tests printed comes after the results, and may look like them.
  const progress = output.replace(/^failures:\n[^]*?^test result: /gm, 'test result: ')
  const started = [...progress.matchAll(STARTED)]
  return started.map(({ 1: name = '', 2: rest = '', index }, at) => {
    const hasEndedProcess = at === started.length - 1 && !progress.includes('\ntest result: ', index)
    const hasFailed = failed.has(name) || rest.endsWith('FAILED') || hasEndedProcess
    return [name, hasFailed ? 'failed' : rest.startsWith('ignored') ? 'skipped' : 'passed']
  })
}

function failureOf(name: string, output: string, job: Job): TestResult['failure'] {
  const [, rest] = output.split(`\n---- ${name} stdout ----\n`)
  const [trace = ''] = rest?.split(/^---- .+ stdout ----$|^failures:$/m, 1) ?? []
  const unmet = /^note: (test did not panic as expected|panic did not contain expected string)/m.exec(trace)?.[1]
  const [, file, line, said] = [...trace.matchAll(PANIC)].at(-1) ?? []
  const message =
    unmet ?? said ?? /^(?:Error|error\b).*/m.exec(trace)?.[0] ?? (trace.trim() || 'the test ended the process')
  // An assertion with a message of its own does not say what it is.
  const code = file === undefined ? '' : (textOf(resolve(job.cwd, file)).split('\n')[Number(line) - 1] ?? '')
  const isAssertion = unmet !== undefined || message.startsWith('assertion') || CHECK.test(code)
  return { message: message.replace(/\s+/g, ' ').trim(), isAssertion, trace }
}

const isUnder = (name: string, path: string): boolean => path === '' || `${name}::`.startsWith(`${path}::`)

export function testResults(output: string, { modules, files }: Part, job: Job): TestResult[] {
  const innermost = modules.toSorted((a, b) => b.path.length - a.path.length)
  const fileOf = (module: Module): string | undefined => files.find((file) => resolve(job.cwd, file) === module.file)
  const statuses = statusesIn(output)
  // A `cfg` or a flag kept them out.
  const absent = modules
    .flatMap(({ tests }) => (job.only || !/^test result: /m.test(output) ? [] : tests))
    .filter((test) => !statuses.some(([name]) => isUnder(name, test.name)))
  return [...statuses, ...absent.map(({ name }) => [name, 'skipped'] as const)].flatMap(([name, status]) => {
    // Files for different systems may stand for the same module.
    const around = innermost.filter(({ path }) => isUnder(name.replace(/(?:^|::)[^:]*$/, ''), path.join('::')))
    const testIn = ({ tests }: Module): Module['tests'][number] | undefined =>
      tests.find((test) => isUnder(name, test.name))
    const module = around.find(testIn) ?? around[0]
    const file = module && fileOf(module)
    if (module === undefined || file === undefined) return []
    const titles = name.split('::').slice(module.path.length)
    return {
      file,
      titles,
      line: testIn(module)?.line,
      status,
      failure: status === 'failed' ? failureOf(name, output, job) : undefined,
    }
  })
}

/** rustdoc names an example like `src/lib.rs - Cart::total (line 12)`. */
export function exampleResults(output: string, { files, owner }: Part, job: Job): TestResult[] {
  const results = statusesIn(output).flatMap(([name, status]) => {
    const [, written = '', item = '', line] = /^(.+?) - (.*?) ?\(line (\d+)\)/.exec(name) ?? []
    const paths = [resolve(job.cwd, written), resolve(owner.manifest_path, '..', written)]
    const file = files.find((one) => paths.includes(resolve(job.cwd, one)))
    if (file === undefined) return []
    const isInner = /^\s*\/\/!/.test(textOf(resolve(job.cwd, file)).split('\n')[Number(line) - 1] ?? '')
    const titles = [`example of ${(!isInner && /\b(\w+)(?:<[^:]*>)?$/.exec(item)?.[1]) || 'the module'}`]
    return {
      file,
      titles,
      line: Number(line),
      status,
      failure: status === 'failed' ? failureOf(name, output, job) : undefined,
    }
  })
  return results.sort((a, b) => a.line - b.line)
}
