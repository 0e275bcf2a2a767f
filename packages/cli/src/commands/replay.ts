import { Refusal } from '@jidoka/core'
import {
  isRefusal,
  isShallow,
  judgeChange,
  type JudgeOptions,
  type ListedSnapshot,
  type Location,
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
    ...RULE_FLAG,
    format: { type: 'string', value: 'NAME', description: 'text (default), or json with every finding' },
  },
  run({ last = '100', skip = '0', head = 'HEAD', rule, format = 'text' }) {
    const range = [`--max-count=${wholeNumber('--last', last, 1)}`, `--skip=${wholeNumber('--skip', skip)}`]
    if (format !== 'text' && format !== 'json') throw new Refusal('The format of a replay is text or json.')
    if (rule) requireKnownRules(rule, knownRules(rule))
    tuneForShortRuns()
    const repository = new Repository(process.cwd())
    const commits = listCommits(repository.requireGit(), head, range)
    const replayed = replay(commits, { ...setupOf(repository, plugins), only: ruleFilter(rule) })
    return format === 'json' ? printJson(replayJson(replayed)) : print(replayText(replayed))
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

function replay(commits: readonly Commit[], options: JudgeOptions): Replayed[] {
  let repository: Repository
  let base: ListedSnapshot | undefined
  const replayed = commits.map(({ commit, parent, date, subject }, index): Replayed => {
    showProgress(index, commits.length, 'Replaying')
    // Most facts of old commits are never needed again, so none go to the disk and those in memory are dropped in time.
    if (index % COMMITS_AT_ONCE === 0) [repository, base] = [new Repository(process.cwd()), undefined]
    try {
      const head = repository.commit(commit, base)
      base = repository.commit(parent, head)
      const { findings } = judgeChange(base, head, { ...options, now: new Date(date) })
      // A quoted word would keep the whole text of its file alive.
      return { commit, subject, findings: structuredClone(findings.map(toReported)) }
    } catch (error) {
      if (!isRefusal(error)) throw error
      return { commit, subject, findings: [], refusal: error.message }
    }
  })
  clearProgress()
  return replayed
}
