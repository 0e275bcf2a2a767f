import { statSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { count, excerpt, inWords, printable, Refusal } from '@jidoka/core'
import { isRefusal, messageOf, realPathOf, Repository } from '@jidoka/core/engine'
import { defineCommand, wholeNumber } from '../command.js'
import { type GateRun, repositoryName } from '../gate-log.js'
import type { Overview, RepositoryOverview } from '../overview/data.js'
import { htmlOf } from '../overview/html.js'
import { readSavedLogs } from '../overview/read-log.js'
import { survey } from '../overview/survey.js'
import { showProgress } from '../progress.js'
import { print, printJson, printToStderr } from '../terminal.js'
import { tuneForShortRuns } from '../tune.js'
import { VERSION } from '../version.js'
import { writeAtomically } from '../write.js'

const MOST_POINTS = 1000
/** Without a terminal, a line of progress comes this often. */
const SECONDS_PER_LINE = 10

export const reportCommand = defineCommand({
  name: 'report',
  operands: '[REPOSITORY...]',
  summary: 'Write a page with the architecture, trends and what the gate did',
  details: 'The page is one HTML file that needs no network. Exits 0 whatever it finds.',
  flags: {
    output: {
      type: 'string',
      value: 'FILE',
      description: 'Where to write (default: jidoka/report.html in the git directory, and stdout for JSON)',
    },
    format: { type: 'string', value: 'NAME', description: 'html (default) or json' },
    points: { type: 'string', value: 'N', description: 'The most points of history (default 50)' },
    full: {
      type: 'string',
      value: 'N',
      description: 'Run every rule at this many points (default: by size, 3 or more)',
    },
    days: { type: 'string', value: 'N', description: 'How far back to look (default 90)' },
    log: { type: 'string', value: 'PATH', multiple: true, description: 'Add a log that CI saved, or a folder of them' },
  },
  run({ output, format = 'html', points = '50', full, days = '90', log = [] }, folders) {
    if (format !== 'html' && format !== 'json') throw new Refusal('The format of a report is html or json.')
    const limits = {
      points: wholeNumber('--points', points, 1),
      full: full === undefined ? undefined : wholeNumber('--full', full, 1),
      days: wholeNumber('--days', days, 1),
    }
    if (limits.points > MOST_POINTS) throw new Refusal(`--points takes at most ${MOST_POINTS}.`)
    if (output !== undefined && statSync(resolve(output), { throwIfNoEntry: false })?.isFile() === false)
      throw new Refusal(`--output takes a file, and ${excerpt(output || '""', 200)} is none.`)
    const places = folders.length > 0 ? folders : ['.']
    const locations = places.map((folder) => open(folder).requireGit())
    const names = locations.map(repositoryName)
    const saved = readSavedLogs(log)
    const isOf = (name: string | undefined, run: GateRun): boolean => names.length === 1 || run.repository === name
    warnOfUnclaimed(saved.runs.filter((run) => !names.some((name) => isOf(name, run))))

    tuneForShortRuns()
    const now = new Date()
    const repositories = places.map((folder, index) => {
      const runs = saved.runs.filter((run) => isOf(names[index], run))
      const onProgress = progressOf(printable(names[index] ?? ''))
      const make = (): RepositoryOverview =>
        survey(open(folder), { ...limits, now, saved: { ...saved, runs }, onProgress })
      return places.length === 1 ? make() : naming(folder, make)
    })
    const overview: Overview = { version: 1, jidoka: VERSION, createdAt: now.toISOString(), repositories }

    const content = format === 'html' ? htmlOf(overview) : `${JSON.stringify(overview, null, 2)}\n`
    if (format === 'json' && output === undefined) return printJson(content)
    // In the working tree, the next check would find it.
    const file = resolve(output ?? join(locations[0]?.commonDir ?? '', 'jidoka', 'report.html'))
    try {
      writeAtomically(realPathOf(file), content)
    } catch (error) {
      throw new Refusal(`Could not write the report: ${messageOf(error)}. Name another file with --output.`)
    }
    return print(`Wrote ${printable(file)}\n`)
  },
})

/** Without the cache, which old versions of files would swell, so that every hook got slower. */
function open(folder: string): Repository {
  const isFolder = statSync(folder, { throwIfNoEntry: false })?.isDirectory()
  const repository = isFolder ? new Repository(resolve(folder)) : undefined
  if (repository?.location) return repository
  throw new Refusal(`${folder === '.' ? 'This folder' : excerpt(folder, 200)} is not a git repository, or in one.`)
}

function naming<Result>(folder: string, work: () => Result): Result {
  try {
    return work()
  } catch (error) {
    throw isRefusal(error) ? new Refusal(`In ${excerpt(folder, 200)}: ${error.message}`, { cause: error }) : error
  }
}

function warnOfUnclaimed(runs: readonly GateRun[]): void {
  if (runs.length === 0) return
  const names = [...new Set(runs.map(({ repository = 'no name' }) => excerpt(repository)))]
  printToStderr(`Left out ${count(runs.length, 'logged run')} of other repositories: ${inWords(names)}.\n`)
}

function progressOf(name: string): (done: number, total: number) => void {
  let shownAt = process.uptime()
  return (done, total) => {
    showProgress(done, total, `points of ${name}`)
    if (process.stderr.isTTY || done >= total || process.uptime() - shownAt < SECONDS_PER_LINE) return
    shownAt = process.uptime()
    printToStderr(`${done}/${total} points of ${name}\n`)
  }
}
