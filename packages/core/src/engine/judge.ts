import { describeLoosening, findLoosenings } from '../config/compare.js'
import type { Config } from '../config/config.js'
import { type ConfigPair, loadConfig, loadConfigPair, type Setup } from '../config/load.js'
import { once } from '../memo.js'
import type { ChangeContext, Rule } from '../rule/rule.js'
import { type Change, compareSnapshots } from '../snapshot/change.js'
import type { ListedSnapshot } from '../snapshot/listed-snapshot.js'
import { folderOf, joinPath } from '../text/paths.js'
import { compareText, inWords } from '../text/quote.js'
import { type Finding, type Skipped, unite } from './finding.js'
import { findIntroduced, type Trial } from './introduced.js'
import { Policy } from './policy.js'
import { findStanding } from './standing.js'
import { unreadable } from './unreadable.js'

export interface JudgeOptions extends Setup {
  /** Runs only some of the rules. */
  only?(rule: Rule): boolean
}

export interface Verdict {
  findings: Finding[]
  skipped: Skipped[]
  /** What a reader should know about the run, in sentences. */
  notes: string[]
  head: ListedSnapshot
  /** The config that judged. */
  config: Config
  /** Undefined when everything that stands was judged. */
  change?: Change
}

/** Everything that stands in a snapshot, by the config found there. */
export function judgeSnapshot(snapshot: ListedSnapshot, options: JudgeOptions): Verdict {
  const config = loadConfig(snapshot, options)
  const findings = findStanding(snapshot, rulesOf(config, options), new Policy(config, snapshot))
  return { findings: unite(findings), skipped: skippedIn(snapshot, config), notes: [], head: snapshot, config }
}

/** What `head` introduces over `base`, by the base's config and, where the change edits that, by the new one too. */
export function judgeChange(base: ListedSnapshot, head: ListedSnapshot, options: JudgeOptions): Verdict {
  const configs = loadConfigPair(base, head, options)
  const change = compareSnapshots(base, head)
  const trials = trialsOf(change, configs)
  const isEmpty = change.files.length === 0 && change.removedPaths.length === 0
  const findings = isEmpty ? [] : trials.flatMap((trial) => findIntroduced(trial, rulesOf(trial.config, options)))

  const loosenings = trials[0].configChange.loosenings().map(describeLoosening)
  const notes =
    loosenings.length > 0
      ? [
          `This change's config is looser than the one that judged it: ${inWords(loosenings)}. It applies once it is merged.`,
        ]
      : []
  if (configs.repaired)
    notes.push("The base's config is broken, so the defaults and the repaired config judged this change.")
  return {
    findings: unite(findings),
    skipped: skippedIn(head, configs.before),
    notes,
    head,
    config: configs.before,
    change,
  }
}

/** The base's config first. */
export function trialsOf(change: Change, configs: ConfigPair): [Trial, ...Trial[]] {
  const { before, after } = configs
  const configChange: ChangeContext['config'] = {
    before: before.file,
    after: after.file,
    localPlugins: before.sources.flatMap(({ path, content }) =>
      (content.plugins ?? []).flatMap(
        (name) => (path !== undefined && name.startsWith('.') && joinPath(folderOf(path), name)) || [],
      ),
    ),
    loosenings: once(() => findLoosenings(configs, change)),
  }
  const byBase = { change, config: before, isOutdated: before !== after, configChange }
  return before === after ? [byBase] : [byBase, { change, config: after, isOutdated: false, configChange }]
}

function rulesOf(config: Config, { only }: JudgeOptions): Rule[] {
  const rules = config.rules.filter((rule) => config.enables(rule) && (only?.(rule) ?? true))
  return rules.toSorted((a, b) => Number(a === unreadable) - Number(b === unreadable))
}

function skippedIn({ failures }: ListedSnapshot, config: Config): Skipped[] {
  const skipped = [...failures].filter(([file]) => config.covers(file)).map(([file, { reason }]) => ({ file, reason }))
  return skipped.sort((a, b) => compareText(a.file, b.file))
}
