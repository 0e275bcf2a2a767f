import { readFileSync } from 'node:fs'
import { setImmediate } from 'node:timers/promises'
import { excerpt, Refusal } from '@jidoka/core'
import {
  type Config,
  CONFIG_NAME,
  decodeText,
  findCommit,
  findConfigFile,
  isRefusal,
  isShallow,
  judgeChange,
  type JudgeOptions,
  type ListedSnapshot,
  loadConfig,
  type Location,
  messageOf,
  type ReportedFinding,
  Repository,
  requireCommit,
  setupOf,
  toReported,
} from '@jidoka/core/engine'
import { plugins } from '@jidoka/preset'
import { defineCommand, wholeNumber } from '../command.js'
import { knownRules } from '../known-rules.js'
import { clearProgress, showProgress } from '../progress.js'
import { type Replayed, replayJson, replayText } from '../report/replay.js'
import { requireKnownRules, RULE_FLAG, ruleFilter } from '../rule-filter.js'
import { print, printJson } from '../terminal.js'
import { tuneForShortRuns } from '../tune.js'

interface Commit {
  commit: string
  parent: string | undefined
  date: string
  subject: string
}

interface Comparison {
  present: Config
  proposed: Config
}

const COMMITS_AT_ONCE = 100

export const replayCommand = defineCommand({
  name: 'replay',
  summary: 'Show which past commits would have been blocked',
  details:
    'Judges each commit against its parent, by the config that it had. Merge commits are passed over.\nExits 0 whatever it finds.',
  flags: {
    last: { type: 'string', value: 'N', description: 'How many commits to judge (default 100)' },
    head: { type: 'string', value: 'REV', description: 'Start from this commit instead of HEAD' },
    skip: { type: 'string', value: 'N', description: 'Pass over the newest N commits first' },
    config: {
      type: 'string',
      value: 'FILE',
      description: 'Judge every commit by this config, and show what changes against the one in HEAD',
    },
    ...RULE_FLAG,
    format: { type: 'string', value: 'NAME', description: 'text (default), or json with every finding' },
  },
  async run({ last = '100', skip = '0', head = 'HEAD', config, rule, format = 'text' }) {
    const range = [`--max-count=${wholeNumber('--last', last, 1)}`, `--skip=${wholeNumber('--skip', skip)}`]
    if (format !== 'text' && format !== 'json') throw new Refusal('The format of a replay is text or json.')
    tuneForShortRuns()
    const repository = new Repository(process.cwd())
    const commits = listCommits(repository.requireGit(), head, range)
    const configs = config === undefined ? undefined : configsToCompare(repository, config, head)
    if (rule) requireKnownRules(rule, configs?.proposed.rules ?? knownRules(rule))

    const [report, write] = format === 'json' ? [replayJson, printJson] : [replayText, print]
    const replayed: Replayed[] = []
    let hasReader = true
    process.stdout.once('error', () => (hasReader = false))
    for (const entry of replay(commits, { ...setupOf(repository, plugins), only: ruleFilter(rule) }, configs)) {
      const text = report.entry(entry, replayed.push(entry) - 1)
      if (text === '') continue
      clearProgress()
      write(text)
      // A pipe is written between tasks, and its reader may have left.
      await setImmediate()
      if (!hasReader) return 0
    }
    clearProgress()
    return write(report.end(replayed))
  },
})

function listCommits(location: Location, head: string, range: readonly string[]): Commit[] {
  const log = location.git.text([
    'log',
    '--no-merges',
    '--no-show-signature',
    '--format=%H%x00%P%x00%cI%x00%s',
    ...range,
    requireCommit(location, head),
    '--',
  ])
  const commits = log
    .split('\n')
    .filter(Boolean)
    .map((line) => {
      const [commit = '', parent, date = '', subject = ''] = line.split('\0')
      return { commit, parent: parent || undefined, date, subject }
    })
  // The oldest commit of a shallow clone only seems to add everything.
  return commits.filter(({ parent }) => parent !== undefined || !isShallow(location))
}

/** A file as the project's config, with the config of the last commit to compare it with. */
function configsToCompare(repository: Repository, file: string, head: string): Comparison {
  const location = repository.requireGit()
  const setup = setupOf(repository, plugins)
  const last = repository.commit(findCommit(location, 'HEAD') ?? requireCommit(location, head))
  const tree = repository.top === undefined ? last : repository.workingTree()
  const path = findConfigFile(tree, setup.folder) ?? CONFIG_NAME
  const present = loadConfig(last, setup)
  try {
    return { present, proposed: loadConfig(tree.with({ [path]: decodeText(readFileSync(file)) }), setup) }
  } catch (error) {
    throw new Refusal(`Could not use ${excerpt(file, 200)} as ${path}: ${messageOf(error)}`, { cause: error })
  }
}

function* replay(commits: readonly Commit[], options: JudgeOptions, configs?: Comparison): Generator<Replayed> {
  let repository = new Repository(process.cwd())
  let base: ListedSnapshot | undefined
  for (const [index, { commit, parent, date, subject }] of commits.entries()) {
    showProgress(index, commits.length, 'Replaying')
    // Most facts of old commits are never needed again, so none go to the disk and those in memory are dropped in time.
    if ((index + 1) % COMMITS_AT_ONCE === 0) [repository, base] = [new Repository(process.cwd()), undefined]
    try {
      const head = repository.commit(commit, base)
      const start = (base = repository.commit(parent, head))
      // A quoted word would keep the whole text of its file alive.
      const findingsBy = (config?: Config): ReportedFinding[] =>
        structuredClone(judgeChange(start, head, { ...options, config, now: new Date(date) }).findings.map(toReported))
      yield {
        commit,
        subject,
        findings: findingsBy(configs?.proposed),
        present: configs && findingsBy(configs.present),
      }
    } catch (error) {
      if (!isRefusal(error)) throw error
      yield { commit, subject, findings: [], present: configs && [], refusal: error.message }
    }
  }
}
