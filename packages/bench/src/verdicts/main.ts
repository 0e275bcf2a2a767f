// Judges pinned public commits, and prints the findings gained and lost against those on record.
import { execFile } from 'node:child_process'
import { existsSync, writeFileSync } from 'node:fs'
import { availableParallelism } from 'node:os'
import { join, resolve } from 'node:path'
import { fileURLToPath } from 'node:url'
import { parseArgs } from 'node:util'
import { difference, scoresOf } from './compare.js'
import {
  type Commit,
  COMMIT_COLUMNS,
  type Finding,
  FINDING_COLUMNS,
  lineOf,
  readTable,
  writeFindings,
} from './tables.js'

interface Reported extends Pick<Finding, 'rule' | 'fingerprint' | 'file'> {
  severity: string
  review?: string
  message: string
}

const USAGE = `Usage: npm run verdicts -- CLONES [--rule PREFIX] [--only WORD]... [--update] [--cli PATH] [--json FILE]
CLONES holds a clone of each repository as OWNER+NAME. --only names a repository, commit, split, label or subject.`

const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    rule: { type: 'string' },
    only: { type: 'string', multiple: true, default: [] },
    update: { type: 'boolean' },
    cli: { type: 'string', default: fileURLToPath(new URL('../../../cli/bin/jidoka.js', import.meta.url)) },
    json: { type: 'string' },
  },
})
const given = (path: string): string => resolve(process.env.INIT_CWD ?? '.', path)

function refuse(message: string): never {
  console.error(message)
  process.exit(2)
}

function cloneOf({ repository }: Commit): string {
  const folder = join(given(positionals[0] ?? refuse(USAGE)), repository.replace('/', '+'))
  return (
    [join(folder, 'repo'), folder].find(existsSync) ??
    refuse(`Run: git clone --bare https://github.com/${repository} ${folder}`)
  )
}

function judge(pinned: Commit): Promise<(Finding & { message: string })[]> {
  const { repository, commit } = pinned
  const scope = ['--base', `${commit}^`, '--head', commit, ...(flags.rule ? ['--rule', flags.rule] : [])]
  const args = [given(flags.cli), 'check', ...scope, '--no-cache', '--format', 'json']
  return new Promise((done) => {
    execFile(process.execPath, args, { cwd: cloneOf(pinned), maxBuffer: Infinity }, (_, stdout, stderr) => {
      const refusal = { severity: 'refused', rule: flags.rule ?? '', fingerprint: '', file: '', message: stderr }
      const findings: Reported[] = stdout ? (JSON.parse(stdout) as { findings: Reported[] }).findings : [refusal]
      done(findings.map((finding) => ({ ...finding, repository, commit, outcome: finding.review ?? finding.severity })))
    })
  })
}

const commits = readTable('commits.tsv', COMMIT_COLUMNS).filter((pinned) =>
  flags.only.every((words) => words.split(',').some((word) => Object.values(pinned).includes(word))),
)
if (commits.length === 0) refuse(`No pinned commit matches.\n${USAGE}`)
commits.forEach(cloneOf)

const queue = [...new Map(commits.map((pinned) => [pinned.commit, pinned])).values()]
const found: Awaited<ReturnType<typeof judge>> = []
await Promise.all(
  Array.from({ length: availableParallelism() }, async () => {
    for (let pinned; (pinned = queue.shift());) found.push(...(await judge(pinned)))
  }),
)

const judged = new Set(commits.map(({ commit }) => commit))
const isJudged = ({ commit, rule }: Finding): boolean => judged.has(commit) && rule.startsWith(flags.rule ?? '')
const recorded = readTable('findings.tsv', FINDING_COLUMNS)
const { lost, gained } = difference(recorded.filter(isJudged), found)
const lines = [
  ...lost.map((one) => `${lineOf(one)}\tLOST`),
  ...gained.map((one) => `${lineOf(one)}\tGAINED\t${one.message}`),
]
const totals = `${gained.length} findings gained and ${lost.length} lost, in ${judged.size} commits.`
console.log([...lines.sort(), ...scoresOf(commits, found, flags.rule), totals].join('\n'))
if (flags.json) writeFileSync(given(flags.json), JSON.stringify(found))
if (flags.update) writeFindings([...recorded.filter((finding) => !isJudged(finding)), ...found])
process.exitCode = flags.update || lines.length === 0 ? 0 : 1
