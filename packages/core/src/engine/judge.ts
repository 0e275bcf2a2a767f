import { describeLoosening } from '../config/compare.js'
import type { Config } from '../config/config.js'
import { ALWAYS_LOADED, fixedPair, loadConfig, loadConfigPair, type Setup } from '../config/load.js'
import type { Evidence } from '../rule/evidence.js'
import type { Rule } from '../rule/rule.js'
import { type Change, compareSnapshots } from '../snapshot/change.js'
import type { ListedSnapshot } from '../snapshot/listed-snapshot.js'
import { compareText, inWords } from '../text/quote.js'
import { type AfterWaivers, Ledger, type LedgerOptions } from '../waivers/ledger.js'
import type { Waiver } from '../waivers/waiver.js'
import { onePerConcern } from './concerns.js'
import { underEachConfig } from './configured-change.js'
import { type Finding, type Skipped, unite } from './finding.js'
import { findIntroduced } from './introduced.js'
import { Policy } from './policy.js'
import { recallStanding } from './recall.js'
import { describeStage, type ReportOnly, stageOf } from './report-only.js'
import { findStanding } from './standing.js'
import { finish, type Steps } from './steps.js'
import { unreadable } from './unreadable.js'

const SMALL_CHANGE = 100

export interface JudgeOptions extends Setup, LedgerOptions {
  /** Runs only some of the rules. */
  only?(rule: Rule): boolean
  /** Where everything that stands is judged: which of the config's own plugins may be run. By default, all. */
  mayLoad?(name: string): boolean
  /** Judges a change by this config, in place of those that its two sides hold. */
  config?: Config
  /** Called for each change that is judged, with the base's config. */
  evidenceFor?(change: Change, config: Config): Evidence | undefined
}

export interface Verdict extends AfterWaivers {
  skipped: Skipped[]
  /** What a reader should know about the run, in sentences. */
  notes: string[]
  /** The waivers that the change adds, whether or not they waive anything. */
  addedWaivers: Waiver[]
  head: ListedSnapshot
  /** The config that judged. */
  config: Config
  /** Undefined when everything that stands was judged. */
  change?: Change
  /** Set while that stage is on. See `isEnforced`. */
  reportOnly?: ReportOnly
}

/** Everything that stands in a snapshot, by the config found there. */
export function judgeSnapshot(head: ListedSnapshot, options: JudgeOptions): Verdict {
  return finish(judgingSnapshot(head, options))
}

export function* judgingSnapshot(head: ListedSnapshot, options: JudgeOptions): Steps<Verdict> {
  const config = loadConfig(head, options, options.mayLoad)
  const ledger = new Ledger(head, config.root, options)
  const [rules, policy] = [rulesOf(config, options), new Policy(config, head)]
  // The cache knows the version of the running program, but not that of a plugin which the config loads.
  const builtIn = new Set([...ALWAYS_LOADED, ...options.plugins].flatMap((plugin) => plugin.rules))
  const [own, others] = [rules.filter((rule) => builtIn.has(rule)), rules.filter((rule) => !builtIn.has(rule))]
  const afterWaivers = ledger.apply(
    unite([...(yield* recallStanding(head, own, policy)), ...(yield* findStanding(head, others, policy))]),
  )
  return {
    ...onePerConcern(afterWaivers, config.rules),
    skipped: skippedIn(head, config),
    ...withStage(expiryNotes(ledger, afterWaivers), stageOf([config], options.now)),
    addedWaivers: [],
    head,
    config,
  }
}

/** What `head` introduces over `base`, by the base's config and, where the change edits that, by the new one too. */
export function judgeChange(base: ListedSnapshot, head: ListedSnapshot, options: JudgeOptions): Verdict {
  return finish(judgingChange(base, head, options))
}

export function* judgingChange(base: ListedSnapshot, head: ListedSnapshot, options: JudgeOptions): Steps<Verdict> {
  const configs = options.config ? fixedPair(options.config) : loadConfigPair(base, head, options)
  const { before: config } = configs
  const change = compareSnapshots(base, head)
  // One git call for all of a small change, instead of one for each rule.
  if (change.files.length <= SMALL_CHANGE) base.preload(change.files.flatMap(({ before }) => before ?? []))
  const ledger = new Ledger(head, config.root, { merged: () => base, ...options })
  const isEmpty = change.files.length === 0 && change.removedPaths.length === 0
  const runs = underEachConfig(change, configs, isEmpty ? undefined : options.evidenceFor?.(change, config))
  const found: Finding[][] = []
  for (const run of isEmpty ? [] : runs) found.push(yield* findIntroduced(run, rulesOf(run.config, options)))
  const [byBase = [], byHead = []] = found

  // Once a person has waived what the change does to the config, its own config is the one that applies.
  const guards = new Set(config.rules.filter(({ guardsConfig }) => guardsConfig).map(({ id }) => id))
  const onConfig = byBase.filter(({ rule }) => guards.has(rule))
  const { findings: open, waived } = ledger.apply(onConfig)
  const isAdopted = runs.length > 1 && waived.length > 0 && open.every(({ severity }) => severity === 'warning')
  const afterWaivers = ledger.apply(unite([...(isAdopted ? onConfig : byBase), ...byHead]))

  const loosenings = isAdopted ? [] : runs[0].configChange.loosenings().map(describeLoosening)
  const notes = expiryNotes(ledger, afterWaivers)
  if (loosenings.length > 0)
    notes.push(`This change's config is looser than the one that judged it: ${inWords(loosenings)}.`)
  if (configs.repaired)
    notes.push("The base's config is broken, so the defaults and the repaired config judged this change.")
  return {
    ...onePerConcern(afterWaivers, config.rules),
    skipped: skippedIn(head, config),
    ...withStage(notes, stageOf([config, configs.after], options.now)),
    addedWaivers: ledger.added,
    head,
    config,
    change,
  }
}

function withStage(notes: string[], reportOnly: ReportOnly | undefined): Pick<Verdict, 'notes' | 'reportOnly'> {
  return reportOnly ? { notes: [...notes, describeStage(reportOnly)], reportOnly } : { notes }
}

function expiryNotes({ expired }: Ledger, { findings }: AfterWaivers): string[] {
  const open = new Set(findings.map(({ fingerprint }) => fingerprint))
  return expired
    .filter(({ finding }) => finding !== 'everything' && open.has(finding.fingerprint))
    .map(({ path, expires }) => `The waiver ${path} expired on ${expires?.slice(0, 10)} and no longer counts.`)
}

function rulesOf(config: Config, { only }: JudgeOptions): Rule[] {
  const rules = config.rules.filter((rule) => config.enables(rule) && (only?.(rule) ?? true))
  return rules.toSorted((a, b) => Number(a === unreadable) - Number(b === unreadable))
}

function skippedIn({ failures }: ListedSnapshot, config: Config): Skipped[] {
  const skipped = [...failures].filter(([file]) => config.covers(file)).map(([file, { reason }]) => ({ file, reason }))
  return skipped.sort((a, b) => compareText(a.file, b.file))
}
