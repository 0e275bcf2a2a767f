// For a program that judges many states of a repository by one config, and keeps what holds from one to the next.
import type { Config } from '../config/config.js'
import { isRefusal } from '../errors.js'
import type { Rule } from '../rule/rule.js'
import type { ListedSnapshot } from '../snapshot/listed-snapshot.js'
import { Ledger } from '../waivers/ledger.js'
import { readWaiver, waiverFiles } from '../waivers/waiver.js'
import { onePerConcern } from './concerns.js'
import { type Finding, unite } from './finding.js'
import type { Policy } from './policy.js'
import { selectFiles, standingFindings, workFor } from './standing.js'

/** What stands in some files, before waivers. A rule on the whole snapshot reports on any file. */
export function standingIn(
  snapshot: ListedSnapshot,
  paths: readonly string[],
  rules: readonly Rule[],
  policy: Policy,
): Finding[] {
  const assignments = rules.map((rule) => ({ rule, files: selectFiles(rule, paths, policy) }))
  snapshot.prepare(workFor(assignments).flat())
  return assignments.flatMap((each) => standingFindings(each, policy.context(each.rule, snapshot), policy))
}

/** Those of the findings that `check --all` would have reported at that time. */
export function reportedAt(
  now: Date,
  findings: readonly Finding[],
  snapshot: ListedSnapshot,
  config: Config,
): Finding[] {
  return onePerConcern(new Ledger(snapshot, config.root, { now }).apply(unite(findings)), config.rules).findings
}

/** Nobody can repair a waiver in a past commit, so there it is passed over. */
export function withoutBrokenWaivers(snapshot: ListedSnapshot, root: string): ListedSnapshot {
  const broken = waiverFiles(snapshot, root).filter((path) => {
    try {
      return !readWaiver(snapshot, path)
    } catch (error) {
      if (isRefusal(error)) return true
      throw error
    }
  })
  return snapshot.withEntries(new Map(broken.map((path) => [path, undefined])))
}
