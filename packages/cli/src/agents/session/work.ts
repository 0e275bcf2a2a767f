import {
  isRefusal,
  branchPointOf,
  type Config,
  type Finding,
  isEnforced,
  judgeChange,
  type ListedSnapshot,
  loadConfig,
  readWaivers,
  type ReportOnly,
  type Repository,
  type Setup,
  setupOf,
  type Waiver,
} from '@jidoka/core/engine'
import { hookSettings, plugins } from '@jidoka/preset'
import type { EvidenceFor } from '@jidoka/prove/run'
import { baselineOf } from './baseline.js'
import { hashOf, type Session } from './store.js'

/** What a hook needs of a finding. */
export type Order = Pick<
  Finding,
  'severity' | 'review' | 'rule' | 'file' | 'line' | 'message' | 'why' | 'fix' | 'fingerprint'
> & {
  /** The report-only stage lets it pass. */
  isOnlyReported?: boolean
}

/** What an agent has done so far, judged. */
export interface Work {
  findings: Order[]
  waivers: Waiver[]
  /** How often a stop is blocked. */
  rounds: number
  /** Undefined before the first commit, where there is no start. */
  baseline: string | undefined
  tree: ListedSnapshot
  reportOnly?: ReportOnly
}

export const UNUSABLE_CONFIG = 'hook/config'

/** The two sides of an agent's work, and how to load their config. */
export function sidesOfWork(
  repository: Repository,
  { start, folder = repository.folder }: Session,
): Pick<Work, 'baseline' | 'tree'> & { base: ListedSnapshot; setup: Setup } {
  const baseline = (start && baselineOf(repository, start)) ?? branchPointOf(repository, {}).commit
  const tree = repository.workingTree()
  return { baseline, tree, base: repository.commit(baseline, tree), setup: { ...setupOf(repository, plugins), folder } }
}

export function judgeWork(repository: Repository, session: Session, evidenceFor?: EvidenceFor): Work {
  const { baseline, tree, base, setup } = sidesOfWork(repository, session)
  const workOf = (findings: Order[], waivers: Waiver[], config: Config): Work => {
    return { findings, waivers, rounds: config.settings(hookSettings).rounds, baseline, tree }
  }
  try {
    const verdict = judgeChange(base, tree, { ...setup, evidenceFor })
    const orders = verdict.findings.map((finding) => ({ ...finding, isOnlyReported: !isEnforced(finding, verdict) }))
    return { ...workOf(orders, verdict.addedWaivers, verdict.config), reportOnly: verdict.reportOnly }
  } catch (error) {
    // What was broken at the start is not the agent's doing: this throws again.
    const config = loadConfig(base, setup)
    readWaivers(base, config.root)
    const fault = faultIn(tree, setup, config)
    if (fault === undefined) throw error
    return workOf([brokenConfig(fault, config)], [], config)
  }
}

function faultIn(tree: ListedSnapshot, setup: Setup, { sources }: Config): string | undefined {
  const trusted = new Set(sources.flatMap(({ content }) => content.plugins ?? []))
  try {
    readWaivers(tree, loadConfig(tree, setup, (name) => trusted.has(name)).root)
    return undefined
  } catch (error) {
    if (isRefusal(error)) return error.message
    throw error
  }
}

function brokenConfig(message: string, { file = 'jidoka.json' }: Config): Order {
  return {
    severity: 'error',
    rule: UNUSABLE_CONFIG,
    file,
    line: 1,
    message,
    why: "Nothing can be checked while jidoka's own files cannot be read, and at the start they could.",
    fix: 'Undo or correct the edit that broke it.',
    fingerprint: hashOf(message),
  }
}
