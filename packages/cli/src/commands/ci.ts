import { appendFileSync, mkdirSync, writeFileSync } from 'node:fs'
import { dirname } from 'node:path'
import { excerpt, Refusal } from '@jidoka/core'
import { messageOf } from '@jidoka/core/engine'
import { postDigest } from '../ci/comment/post.js'
import { isOnGitHub } from '../ci/github.js'
import { judgeInCi } from '../ci/judge.js'
import { defineCommand } from '../command.js'
import { saveCiRun } from '../gate-log.js'
import { CACHE_FLAG, openRepository } from '../open-repository.js'
import { SECONDS_FLAG, secondsOf } from '../proving.js'
import { markdownReport } from '../report/digest.js'
import { exitCodeOf, FORMAT_FLAG, printReport, type Reporter, reporterFor } from '../report/index.js'
import { SCOPE_FLAGS } from '../scope.js'

export const ciCommand = defineCommand({
  name: 'ci',
  summary: 'Judge a change in CI',
  details:
    'Finds the base on GitHub Actions and GitLab CI; elsewhere pass --base.\nNew waivers and required reviews need approval.',
  flags: {
    base: SCOPE_FLAGS.base,
    approve: {
      type: 'string',
      value: 'DIGEST',
      multiple: true,
      description: 'Approve the new waivers and required reviews with this digest',
    },
    install: {
      type: 'boolean',
      description: "Install the base's dependencies outside the checkout, if the config names plugins or presets",
    },
    comment: { type: 'boolean', description: 'Keep the digest in one comment on the pull or merge request' },
    prove: { type: 'boolean', description: 'Run the tests too, as `jidoka prove` does. Give that job no secrets' },
    ...SECONDS_FLAG,
    ...CACHE_FLAG,
    ...FORMAT_FLAG,
    report: {
      type: 'string',
      value: 'FORMAT=FILE',
      multiple: true,
      description: 'Also write a report to a file, such as sarif=jidoka.sarif',
    },
    log: { type: 'string', value: 'FILE', description: 'Add what this run did to a file, for `jidoka report --log`' },
  },
  async run({ base, approve, install, comment, prove, seconds, format, report = [], log, 'no-cache': noCache }) {
    const { env } = process
    const onGitHub = isOnGitHub(env)
    const reporter = reporterFor(format ?? (onGitHub ? 'github' : 'text'))
    const files = report.map(parseReportFlag)
    if (seconds !== undefined && !prove) throw new Refusal('--seconds is the time budget of --prove. Pass that too.')
    if (comment && prove)
      throw new Refusal(
        "--prove runs the change's code, which must not get a token that writes. Pass --report json=FILE instead of --comment, and run `jidoka comment FILE` in another job.",
      )
    const proving = prove ? { seconds: secondsOf(seconds) } : undefined
    const repository = openRepository(process.cwd(), { cache: !noCache && !prove })
    const result = await judgeInCi(repository, { base, approve, install, proving })

    printReport(reporter, result)
    for (const [file, fileReporter] of files) save(file, fileReporter(result), writeFileSync)
    if (log !== undefined) saveCiRun(log, repository.requireGit(), result, env)
    const summary = onGitHub && env.GITHUB_STEP_SUMMARY ? markdownReport(result) : ''
    if (summary !== '') save(env.GITHUB_STEP_SUMMARY ?? '', `\n${summary}`, appendFileSync)
    if (comment) await postDigest(result.config.root, 'gate', (maxBytes) => markdownReport(result, maxBytes))
    return exitCodeOf(result)
  },
})

function parseReportFlag(value: string): [file: string, reporter: Reporter] {
  const [, format, file] = /^(\w+)=(.+)$/s.exec(value) ?? []
  if (file === undefined)
    throw new Refusal(`--report takes FORMAT=FILE, such as sarif=jidoka.sarif, not "${excerpt(value)}".`)
  return [file, reporterFor(format)]
}

function save(file: string, content: string, write: (file: string, content: string) => void): void {
  try {
    mkdirSync(dirname(file), { recursive: true })
    write(file, content)
  } catch (error) {
    throw new Refusal(`Could not write the report: ${messageOf(error)}. Name a file that can be written.`)
  }
}
