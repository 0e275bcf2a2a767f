import type { Snapshot } from '@jidoka/core'
import type { loadConfig } from '@jidoka/core/engine'
import type { Subject } from '@jidoka/layers/graph'

export function subjectOf(snapshot: Snapshot, config: ReturnType<typeof loadConfig>): Subject {
  return {
    snapshot,
    root: config.root,
    settings: (settings) => config.settings(settings),
    optionsOf: (rule, path) => config.optionsOf(rule, path),
    judges: (path) => config.covers(path),
  }
}
