import type { Context, Rule } from '@jidoka/core'
import { loadConfig, Policy, type Repository, setupOf } from '@jidoka/core/engine'
import pairs from '@jidoka/doc-pairs'
import { plugins } from '@jidoka/preset'

/** The working tree, as the rules on pairs see it. */
export function pairContext(repository: Repository): Context {
  const tree = repository.workingTree()
  const config = loadConfig(tree, setupOf(repository, plugins))
  const context = new Policy(config, tree).context(pairs.rules[0] as Rule, tree)
  return { ...context, judges: (path) => config.covers(path) }
}
