// Judges pinned public commits with and without test runs, and times those runs beside a plain one and beside Stryker.
import { spawnSync } from 'node:child_process'
import { appendFileSync, existsSync, readFileSync } from 'node:fs'
import { resolve } from 'node:path'
import { fileURLToPath } from 'node:url'
import { parseArgs } from 'node:util'
import { shellWord } from '@jidoka/core'
import { type Commit, COMMIT_COLUMNS, readTable } from '../verdicts/tables.js'
import { type Measured, type Stop, summaryOf } from './summary.js'

const USAGE = `Usage: npm run proofs -- RESULTS [--clone DIR --repository OWNER/NAME] [--seconds N] [--only COMMIT]...
                        [--ordinary N --test 'COMMAND {files}' [--stryker PROGRAM]]
Measures the labelled commits, or with --ordinary the first N others that run tests, in a clone whose dependencies are
installed. It adds them to the file RESULTS, and sums that up. --ordinary checks commits out, so use a spare clone.`

const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    ...{ clone: { type: 'string' }, repository: { type: 'string' }, seconds: { type: 'string', default: '300' } },
    ...{ ordinary: { type: 'string' }, test: { type: 'string' }, stryker: { type: 'string' } },
    only: { type: 'string', multiple: true },
    cli: { type: 'string', default: fileURLToPath(new URL('../../../cli/bin/jidoka.js', import.meta.url)) },
  },
})
const given = (path: string): string => resolve(process.env.INIT_CWD ?? '.', path)
if (
  positionals[0] === undefined ||
  Boolean(flags.clone) !== Boolean(flags.repository) ||
  (flags.ordinary && !flags.test)
) {
  console.error(USAGE)
  process.exit(2)
}
const results = given(positionals[0])

function timed(
  program: string,
  ...args: string[]
): { seconds: number; status: number | null; stdout: string; stderr: string } {
  const startedAt = performance.now()
  const run = spawnSync(program, args, { cwd: given(flags.clone ?? ''), encoding: 'utf8', maxBuffer: Infinity })
  return { ...run, seconds: (performance.now() - startedAt) / 1000 }
}

interface Report {
  findings: { severity: string; review?: string; rule: string; cell?: string; message: string }[]
  proof?: { runs: number; files: string[]; gaps: string[] }
}

function judge(
  commit: string,
  ...command: string[]
): Partial<Report> & { seconds: number; stop: Stop; refusal?: string } {
  const scope = ['--base', `${commit}^`, '--head', commit, '--rule', 'tests/', '--rule', 'proof/']
  const { seconds, stdout, stderr } = timed(
    process.execPath,
    given(flags.cli),
    ...command,
    ...scope,
    '--no-cache',
    '--format',
    'json',
  )
  const report = stdout === '' ? undefined : (JSON.parse(stdout) as Report)
  const has = (level: string): boolean =>
    report?.findings.some(({ severity, review }) => (review ?? severity) === level) ?? false
  return {
    ...report,
    seconds,
    stop: has('error') ? 'error' : has('required') ? 'required' : 'none',
    refusal: report ? undefined : stderr,
  }
}

/** Its second run, on the changed source files, after a first one on the base has filled its incremental file. */
function timeStryker(program: string, commit: string): number | undefined {
  const changed = timed('git', 'diff', '--name-only', '--diff-filter=M', `${commit}^`, commit).stdout.split('\n')
  const source = changed.filter((path) => /^(?:src|lib)\/.*\.[jt]sx?$/.test(path) && !/\.(?:test|spec|d)\./.test(path))
  const args = [
    'run',
    '--testRunner',
    'vitest',
    '--incremental',
    '--incrementalFile',
    `${results}.${commit}.stryker`,
    '--mutate',
    source.join(),
  ]
  const runs = (source.length > 0 ? [`${commit}^`, commit] : []).map((revision) => {
    timed('git', 'checkout', '--quiet', '--detach', revision)
    return timed(program, ...args, '--reporters', 'dots')
  })
  return runs.every(({ status }) => status === 0) ? runs[1]?.seconds : undefined
}

function measure(pinned: Commit): Measured {
  const { commit } = pinned
  const [read, proved] = [judge(commit, 'check'), judge(commit, 'prove', '--seconds', flags.seconds)]
  const files = proved.proof?.runs ? proved.proof.files : []
  if (!flags.test || files.length === 0) return { ...pinned, read, proved }
  timed('git', 'checkout', '--quiet', '--detach', commit)
  const command = flags.test.replace('{files}', () => files.map(shellWord).join(' '))
  const { seconds: oneRun, status } = timed('sh', '-c', command)
  // A run that fails may have ended early.
  if (status !== 0) return { ...pinned, read, proved }
  return {
    ...pinned,
    read,
    proved,
    oneRun,
    stryker: flags.stryker ? timeStryker(given(flags.stryker), commit) : undefined,
  }
}

const commits = readTable('commits.tsv', COMMIT_COLUMNS).filter(
  ({ repository, label, commit, subject }) =>
    repository === flags.repository &&
    subject !== 'config' &&
    (label === 'ordinary') === Boolean(flags.ordinary) &&
    (flags.only?.includes(commit) ?? true),
)
let wanted = Number(flags.ordinary ?? Infinity)
for (const pinned of commits) {
  if (wanted === 0) break
  const measured = measure(pinned)
  if (measured.oneRun !== undefined) wanted -= 1
  appendFileSync(results, `${JSON.stringify(measured)}\n`)
  const { read, proved } = measured
  console.log(
    [pinned.commit, pinned.label, read.stop, proved.refusal ? 'refused' : proved.stop, proved.seconds.toFixed(1)].join(
      '\t',
    ),
  )
}
const lines = existsSync(results) ? readFileSync(results, 'utf8').split('\n').filter(Boolean) : []
console.log(summaryOf(lines.map((line) => JSON.parse(line) as Measured)).join('\n'))
