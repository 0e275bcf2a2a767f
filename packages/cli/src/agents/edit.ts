import { resolve } from 'node:path'
import { count, isWithin, type Snapshot } from '@jidoka/core'
import { describeStage, isRefusal, type Repository, type Setup, setupOf } from '@jidoka/core/engine'
import { plugins } from '@jidoka/preset'
import { isScript, parseScript } from '@jidoka/syntax/javascript'
import { isMarkdown, parseMarkdown } from '@jidoka/syntax/markdown'
import { HONEST_WAY_OUT } from '../report/agent.js'
import { tally } from '../report/summary.js'
import { repositoryPath } from '../repository-path.js'
import type { Answer } from './adapters.js'
import type { EventAt } from './event.js'
import { fittingOrders } from './orders.js'
import type { Session } from './session/store.js'
import { judgeWork, UNUSABLE_CONFIG } from './session/work.js'

export type AfterEdit = (tree: Snapshot, setup: Setup) => void

/** The edited files' findings that the agent has not been given yet. */
export function onEdit(
  { files, cwd = '.' }: EventAt<'edit'>,
  repository: Repository,
  session: Session,
  afterEdit?: AfterEdit,
): Answer {
  const paths = files.length > 0 ? files.flatMap((file) => pathIn(repository, resolve(cwd, file)) ?? []) : ['']
  session.pause = undefined
  session.hasUnjudgedWork = session.start === undefined
  if (paths.length === 0) return {}

  const { findings, tree, reportOnly } = judgeWork(repository, session)
  afterEdit?.(tree, setupOf(repository, plugins))
  const edited = paths.map((path) => tree.realPath(path) ?? path)
  const known = new Set([...session.given, ...session.handedOver])
  const fresh = findings.filter(
    ({ rule, file, fingerprint }) =>
      !known.has(fingerprint) && (rule === UNUSABLE_CONFIG || edited.some((path) => isWithin(path, file))),
  )
  if (fresh.length === 0) return {}

  const { text, shown } = fittingOrders(fresh)
  session.given.push(...shown.map(({ fingerprint }) => fingerprint))
  const left = shown.length < fresh.length ? ` ${count(fresh.length - shown.length, 'more finding')} did not fit.` : ''
  const force = reportOnly ? describeStage(reportOnly) : 'An error that remains will block the end of the turn.'
  return {
    context: `jidoka found ${tally(fresh)} after this edit. ${force}${left}\n\n${text}\n\n${HONEST_WAY_OUT}`,
  }
}

/** Loading a parser takes some milliseconds, which can pass while git looks at the working tree. */
export function loadParsersFor(files: readonly string[]): void {
  if (files.some(isScript)) parseScript({ text: '', extension: '.ts' })
  if (files.some(isMarkdown)) parseMarkdown({ text: '', extension: '.md' })
}

/** Undefined for a file outside the repository. */
function pathIn(repository: Repository, file: string): string | undefined {
  try {
    return repositoryPath(repository, file)
  } catch (error) {
    if (isRefusal(error)) return undefined
    throw error
  }
}
