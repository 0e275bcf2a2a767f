import { findLoosenings } from '../config/compare.js'
import type { Config } from '../config/config.js'
import type { ConfigPair } from '../config/load.js'
import { once } from '../memo.js'
import type { Evidence } from '../rule/evidence.js'
import type { ChangeContext } from '../rule/rule.js'
import type { Change } from '../snapshot/change.js'
import { folderOf, joinPath } from '../text/paths.js'

/** A change, with one of the configs that judge it. */
export interface ConfiguredChange {
  change: Change
  config: Config
  /** The config is the base's and the change edits it, so that its globs name files by their old paths. */
  isOutdated: boolean
  configChange: ChangeContext['config']
  evidence?: Evidence
}

/** The base's config first. */
export function underEachConfig(
  change: Change,
  configs: ConfigPair,
  evidence?: Evidence,
): [ConfiguredChange, ...ConfiguredChange[]] {
  const { before, after, asInstalled, upgrades } = configs
  const configChange: ChangeContext['config'] = {
    before: before.file,
    after: after.file,
    localPlugins: before.sources.flatMap(({ path, content }) =>
      (content.plugins ?? []).flatMap(
        (name) => (path !== undefined && name.startsWith('.') && joinPath(folderOf(path), name)) || [],
      ),
    ),
    loosenings: once(() => findLoosenings({ before: asInstalled, after }, change)),
    upgrades,
    presetLoosenings: once(() => findLoosenings({ before, after: asInstalled }, change)),
  }
  const byBase = { change, config: before, isOutdated: before !== after, configChange, evidence }
  return before === after ? [byBase] : [byBase, { change, config: after, isOutdated: false, configChange, evidence }]
}
