import { compareText, count, printable } from '@jidoka/core'
import { findCommit, isShallow, loadConfig, Policy, type Repository, setupOf } from '@jidoka/core/engine'
import { fileGraphOf, layersSetting } from '@jidoka/layers/graph'
import { plugins } from '@jidoka/preset'
import { repositoryName } from '../gate-log.js'
import { subjectOf } from '../graph-subject.js'
import { activityOf } from './activity.js'
import { workIn } from './branches.js'
import { Census, type Count, mayCount } from './census.js'
import type { RepositoryOverview } from './data.js'
import { Modules } from './modules.js'
import { countPast, statesAt } from './past.js'
import { momentsOf } from './points.js'
import { type Log, readOwnLog } from './read-log.js'

export interface SurveyOptions {
  points: number
  /** At how many of the points every rule runs. The default depends on the size of the repository. */
  full?: number
  days: number
  /** The runs of this repository that CI saved. */
  saved: Log
  now: Date
  onProgress(done: number, total: number): void
}

/** By default, the points at which every rule runs hold about this much code and text together. */
const BYTES_JUDGED_IN_FULL = 24 * 1024 * 1024
const FEWEST_FULL_POINTS = 3

/** All that the report says about one repository. */
export function survey(repository: Repository, options: SurveyOptions): RepositoryOverview {
  const { now, days, saved } = options
  const location = repository.requireGit()
  const commit = findCommit(location, 'HEAD')
  const isBare = repository.top === undefined
  const present = isBare ? repository.commit(commit) : repository.workingTree()
  // Like any run on a commit, that on a bare repository executes none of the plugins that the commit names.
  const config = loadConfig(present, setupOf(repository, plugins), () => !isBare)
  const { covers } = new Policy(config, present)
  const moments = commit === undefined ? [] : momentsOf(location.git, commit, options.points, days)

  options.onProgress(0, Math.max(1, moments.length))
  const states = statesAt(repository, moments)
  const census = new Census(config)
  const today = census.take(present, now, true)
  const graph = fileGraphOf({ ...subjectOf(present, config), judges: covers })
  const bytes = present
    .sizes(present.files.filter(covers).filter(mayCount))
    .reduce<number>((sum, size = 0) => sum + size, 1)
  const affordable = Math.floor(BYTES_JUDGED_IN_FULL / bytes)
  const { full = Math.max(FEWEST_FULL_POINTS, affordable), onProgress } = options
  const { points, middle } = countPast(repository, census, states, { full, root: config.root, onProgress })
  const { work, notes } = workIn(location, repository.env, now)
  const log = readOwnLog(location)

  const modules = new Modules(graph)
  const filesOf = ({ findings }: Count): string[] => findings.map(({ file }) => file)
  modules.count('files', present.files.filter(covers))
  modules.count('findings', filesOf(today))
  if (middle) modules.count('findingsBefore', filesOf(middle))
  const branches = work.map(({ paths, ...branch }) => ({
    ...branch,
    modules: [...new Set(paths.filter(covers).map((path) => modules.indexOf(path)))],
  }))
  const unread = [...present.failures.keys()].filter(covers).length
  if (unread > 0) notes.push(`${count(unread, 'file')} could not be analysed. \`jidoka check --all\` lists them.`)
  if (isShallow(location)) notes.push('This clone is shallow, so the trends go back only as far as it does.')

  return {
    name: printable(repositoryName(location)),
    branch: printable(location.git.attempt(['branch', '--show-current']) ?? '') || undefined,
    commit,
    layers: config.settings(layersSetting).map(({ name }) => name),
    imports: modules.imports(),
    modules: modules.list.map((module) =>
      middle ? { ...module, findingsBefore: module.findingsBefore ?? 0 } : module,
    ),
    branches: branches.filter((branch) => branch.modules.length > 0),
    findings: today.findings.map(({ rule, severity, file, line, message, why, fix, fingerprint }) => {
      return {
        rule,
        severity,
        file: printable(file),
        line,
        message,
        why,
        fix,
        fingerprint,
        module: modules.indexOf(file),
      }
    }),
    documents: today.documents
      .map((document) => ({ ...document, file: printable(document.file) }))
      .sort((a, b) => b.words * a.budget - a.words * b.budget || compareText(a.file, b.file)),
    history: [...points, { commit, ...today.point, at: (moments[0]?.at ?? now).toISOString() }],
    comparedWith: middle?.commit,
    gate: activityOf([...log.runs, ...saved.runs], now.getTime() - days * 86_400_000),
    notes: [...notes, ...log.notes, ...saved.notes].map(printable),
  }
}
